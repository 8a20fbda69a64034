"""Eigenvalues and eigenvectors of symmetric matrices on lanes.

Reflections make the matrix tridiagonal, and implicit QR sweeps with Wilkinson's shift make that diagonal.
"""

from math import inf, nan

from saddlesim.lanes.annotations import Bits, Mask, Pointer
from saddlesim.lanes.compact import compact_routine
from saddlesim.lanes.datatypes import routine
from saddlesim.lanes.householder import multiply_out, tridiagonalise
from saddlesim.lanes.indexing import argsort
from saddlesim.lanes.instructions import absolute, fma, full, full_integer, maximum, sqrt, where
from saddlesim.lanes.rotations import (
    SWEEPS_FOR_EACH_VALUE,
    copy_in_order,
    last_block,
    last_corner,
    rotate_columns,
    rotation,
)
from saddlesim.lanes.scaling import normaliser

_TOLERANCE = 2.0**-53


@compact_routine
def _sweep(diagonal: Pointer, off: Pointer, start: Bits, end: Bits, reach: int, vectors: Pointer, length: int) -> None:
    """One QR step on each lane's block, which chases a bulge from its top to its bottom."""
    above, coupling, last = last_corner(diagonal, off, end, reach)
    half_gap, square = 0.5 * (above - last), coupling * coupling
    radius = sqrt(fma(half_gap, half_gap, square))
    shift = last - square / (half_gap + where(half_gap < 0.0, -radius, radius))
    kept, bulge = full(off, 0.0), full(off, 0.0)
    for i in range(reach):
        begins, inside = start == i, (start <= i) & (end > i)
        a, b, c = diagonal[i], off[i], diagonal[i + 1]
        cos, sin, joined = rotation(where(begins, a - shift, kept), where(begins, b, bulge), inside)
        if i > 0:
            off[i - 1] = where(inside & ~begins, joined, off[i - 1])
        mixed = fma(sin, c - a, 2.0 * b * cos)
        diagonal[i], diagonal[i + 1] = fma(sin, mixed, a), fma(-sin, mixed, c)
        kept, bulge = fma(cos, mixed, -b), sin * off[i + 1]
        off[i], off[i + 1] = kept, cos * off[i + 1]
        rotate_columns(vectors, i, length, cos, sin)


@compact_routine
def _diagonalise(diagonal: Pointer, off: Pointer, d: int, vectors: Pointer, length: int) -> Mask:
    """It returns whether each lane has converged."""
    reach, end = d - 1, full_integer(off, 0)
    for _ in range(SWEEPS_FOR_EACH_VALUE * d):
        start, end, reach = last_block(diagonal, off, reach, _TOLERANCE)
        if reach == 0:
            break
        _sweep(diagonal, off, start, end, reach, vectors, length)
    return end == 0


@compact_routine
def eigh(out: Pointer, work: Pointer, matrices: Pointer, count: int, d: int, length: int) -> None:
    """From each lower triangle: a row of ascending eigenvalues, and `length` rows with the eigenvectors as columns.

    `length` is d or 0, and `work` has d (d + length + 3) rows. A matrix that is not finite has NaN for eigenvalues.
    """
    diagonal, off, order = work, work + d, work + 2 * d
    reduced, vectors, rest = work + 3 * d, work + d * (d + 3), d - 1
    for index in range(count):
        matrix, values = matrices + index * d * d, out + index * (length + 1) * d
        largest = full(work, 0.0)
        for i in range(d):
            for j in range(i + 1):
                largest = maximum(largest, absolute(matrix[i * d + j]))
        scale = normaliser(largest)
        # Without its first row, the matrix is a column beside a smaller symmetric matrix.
        for i in range(1, d):
            for j in range(i + 1):
                reduced[j * rest + i - 1] = matrix[i * d + j] * scale
        tridiagonalise(reduced, off, order, rest)
        diagonal[0], off[rest] = matrix[0] * scale, 0.0
        for i in range(1, d):
            diagonal[i] = reduced[i * rest + i - 1]
        if length:
            multiply_out(vectors, d, d, reduced, 1, d, 1, rest)
        succeeded = _diagonalise(diagonal, off, d, vectors, length) & (largest < inf)
        argsort(order, values, diagonal, 1, d)
        unscale = where(succeeded, 1.0 / scale, nan)
        for i in range(d):
            values[i] = values[i] * unscale + 0.0
        copy_in_order(values + d, d, 1, vectors, length, order, d)


@routine
def eigh_2(out: Pointer, matrices: Pointer, count: int, length: int) -> None:
    """As `eigh` for d = 2, where one of Jacobi's rotations is enough."""
    for index in range(count):
        matrix, values = matrices + 4 * index, out + 2 * index * (length + 1)
        a, b, c = matrix[0], matrix[2], matrix[3]
        ratio = (0.5 * c - 0.5 * a) / b
        root = sqrt(fma(ratio, ratio, 1.0))
        tan = where(b == 0.0, 0.0, 1.0 / (ratio + where(ratio < 0.0, -root, root)))
        first, second = fma(-tan, b, a), fma(tan, b, c)
        swapped, finite = second < first, (absolute(a) < inf) & (absolute(b) < inf) & (absolute(c) < inf)
        values[0] = where(finite, where(swapped, second, first), nan)
        values[1] = where(finite, where(swapped, first, second), nan)
        if length:
            cos = 1.0 / sqrt(fma(tan, tan, 1.0))
            sin = cos * tan
            values[2], values[3] = where(swapped, sin, cos), where(swapped, cos, sin)
            values[4], values[5] = where(swapped, cos, -sin), where(swapped, -sin, cos)
