"""Matrix products and the test for semidefiniteness, on lanes. Matrices are stored row by row."""

from saddlesim.lanes.annotations import Mask, Pointer, Reals
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.instructions import absolute, fma, full, maximum, where


@inline
def matmul(
    out: Pointer,
    a: Pointer,
    a_matrix: int,
    a_row: int,
    a_column: int,
    b: Pointer,
    b_matrix: int,
    b_row: int,
    b_column: int,
    count: int,
    rows: int,
    inner: int,
    columns: int,
) -> None:
    """The products of two stacks of `count` matrices, each stack given with its strides."""
    for n in range(count):
        left, right, product = a + n * a_matrix, b + n * b_matrix, out + n * rows * columns
        for i in range(rows):
            for j in range(columns):
                total = full(out, 0.0)
                for k in range(inner):
                    total = fma(left[i * a_row + k * a_column], right[k * b_row + j * b_column], total)
                product[i * columns + j] = total


@routine
def _eliminate(work: Pointer, matrix: Pointer, shift: Reals, d: int, witness: Pointer) -> Mask:
    """Whether matrix + shift I is semidefinite, by LDL'. If not, `witness` gets the failing column."""
    for i in range(d):
        for j in range(i + 1):
            work[i * d + j] = matrix[i * d + j]
        work[i * d + i] += shift
    passing = shift == shift
    for k in range(d):
        pivot = work[k * d + k]
        usable, empty = passing & (pivot > 0.0), pivot == 0.0
        inverse = where(usable, 1.0 / pivot, 0.0)
        for i in range(d - 1, k, -1):
            empty &= work[i * d + k] == 0.0
            factor = -work[i * d + k] * inverse
            for j in range(k + 1, i + 1):
                work[i * d + j] = fma(factor, work[j * d + k], work[i * d + j])
            work[i * d + k] = factor
        failing = passing & ~(usable | empty)
        witness[k] = where(failing, 1.0, 0.0)
        passing &= ~failing
    return passing


@routine
def eigenvalues_at_least(witness: Pointer, work: Pointer, matrix: Pointer, bound: Reals, d: int) -> Mask:
    """Whether no eigenvalue of a symmetric matrix is below `bound`.

    Where one is, `witness` gets a direction v with v'Hv <= bound v'v. `work` has d (d + 1) rows.
    """
    v = work + d * d
    passing = _eliminate(work, matrix, -bound, d, v)
    largest = full(work, 1.0)
    for k in range(d - 1, -1, -1):
        for i in range(k + 1, d):
            v[k] = fma(work[i * d + k], v[i], v[k])
        largest = maximum(largest, absolute(v[k]))
    for k in range(d):
        witness[k] = where(passing, witness[k], v[k] / largest)
    return passing
