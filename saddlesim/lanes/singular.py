"""The singular value decomposition on lanes.

Reflections make the matrix bidiagonal, and implicit QR sweeps make that diagonal.
"""

from math import inf, nan
from typing import NamedTuple

from saddlesim.lanes.annotations import Bits, Mask, Pointer, Reals
from saddlesim.lanes.compact import compact_routine
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.householder import make_reflector, multiply_out, reflect
from saddlesim.lanes.indexing import argsort
from saddlesim.lanes.instructions import (
    absolute,
    any_lane,
    fma,
    full,
    full_boolean,
    full_integer,
    maximum,
    sqrt,
    where,
)
from saddlesim.lanes.rotations import (
    SWEEPS_FOR_EACH_VALUE,
    copy_in_order,
    last_block,
    last_corner,
    rotate_columns,
    rotation,
)
from saddlesim.lanes.scaling import normaliser

_TOLERANCE = 2.0**-50  # above the rounding of a shift, or the sweeps would stall among equal values
_NEARLY_SINGULAR = 2.0**-26  # a block's least diagonal entry, over its largest entry


class _Factors(NamedTuple):
    """A bidiagonal matrix between two orthogonal ones, whose columns have the length 0 if they are not wanted."""

    diagonal: Pointer
    off: Pointer
    left: Pointer
    left_length: int
    right: Pointer
    right_length: int


@inline
def _lesser_singular_value(a: Reals, b: Reals, c: Reals) -> Reals:
    """Of [[a, b], [0, c]]."""
    total, gap = absolute(a) + absolute(c), absolute(a) - absolute(c)
    return 2.0 * absolute(a * c) / (sqrt(fma(total, total, b * b)) + sqrt(fma(gap, gap, b * b)))


@compact_routine
def _shifted_sweep(factors: _Factors, start: Bits, end: Bits, reach: int) -> None:
    diagonal, off, left, left_length, right, right_length = factors
    above, coupling, last = last_corner(diagonal, off, end, reach)
    shift = _lesser_singular_value(above, coupling, last)
    kept, bulge = full(off, 0.0), full(off, 0.0)
    for i in range(reach):
        begins, inside = start == i, (start <= i) & (end > i)
        a, b, c = diagonal[i], off[i], diagonal[i + 1]
        kept, bulge = where(begins, (a - shift) * (a + shift), kept), where(begins, a * b, bulge)
        cos, sin, joined = rotation(kept, bulge, inside)
        if i > 0:
            off[i - 1] = where(inside & ~begins, joined, off[i - 1])
        a, b, bulge, c = fma(sin, b, cos * a), fma(-sin, a, cos * b), sin * c, cos * c
        rotate_columns(right, i, right_length, cos, sin)
        cos, sin, diagonal[i] = rotation(a, bulge, inside)
        kept, diagonal[i + 1], bulge = fma(sin, c, cos * b), fma(-sin, b, cos * c), sin * off[i + 1]
        off[i], off[i + 1] = kept, cos * off[i + 1]
        rotate_columns(left, i, left_length, cos, sin)


@compact_routine
def _unshifted_sweep(factors: _Factors, start: Bits, end: Bits, reach: int) -> None:
    """It never subtracts, so it keeps tiny values accurate. It also splits off a zero, which a shift cannot."""
    diagonal, off, left, left_length, right, right_length = factors
    right_cos, left_cos, left_sin = full(off, 1.0), full(off, 1.0), full(off, 0.0)
    was_inside = full_boolean(off, False)
    for i in range(reach + 1):
        inside = (start <= i) & (end > i)
        right_cos, right_sin, joined = rotation(right_cos * diagonal[i], off[i], inside)
        if i > 0:
            off[i - 1] = where(was_inside, left_sin * joined, off[i - 1])
        left_cos, left_sin, diagonal[i] = rotation(left_cos * joined, right_sin * diagonal[min(i + 1, reach)], inside)
        if any_lane(inside):
            rotate_columns(right, i, right_length, right_cos, right_sin)
            rotate_columns(left, i, left_length, left_cos, left_sin)
        was_inside = inside


@inline
def _is_nearly_singular(diagonal: Pointer, off: Pointer, start: Bits, end: Bits, reach: int) -> Mask:
    least, largest = full(off, inf), full(off, 0.0)
    for i in range(reach + 1):
        inside, size = (start <= i) & (end >= i), absolute(diagonal[i])
        least = where(inside & (size < least), size, least)
        size += absolute(off[i])
        largest = where(inside & (size > largest), size, largest)
    return least < _NEARLY_SINGULAR * largest


@compact_routine
def _diagonalise(factors: _Factors, n: int) -> Mask:
    """It returns whether each lane has converged."""
    diagonal, off = factors.diagonal, factors.off
    reach, end = n - 1, full_integer(off, 0)
    for _ in range(SWEEPS_FOR_EACH_VALUE * n):
        start, end, reach = last_block(diagonal, off, reach, _TOLERANCE)
        if reach == 0:
            break
        unshifted = (end > 0) & _is_nearly_singular(diagonal, off, start, end, reach)
        if any_lane(unshifted):
            _unshifted_sweep(factors, start, where(unshifted, end, 0), reach)
        if any_lane((end > 0) & ~unshifted):
            _shifted_sweep(factors, start, where(unshifted, 0, end), reach)
    return end == 0


@compact_routine
def _bidiagonalise(a: Pointer, stride: int, m: int, n: int, diagonal: Pointer, off: Pointer) -> None:
    """The reflectors take the places of the columns and rows that they clear."""
    off[n - 1] = 0.0
    for k in range(n):
        column = a + k * (stride + 1)
        row = column + stride
        diagonal[k] = make_reflector(column, 1, m - k)
        if k < n - 1:
            reflect(column, 1, m - k, row, 1, stride, n - k - 1)
            off[k] = make_reflector(row, stride, n - k - 1)
            reflect(row, stride, n - k - 1, row + 1, stride, 1, m - k - 1)


@compact_routine
def svd(
    s: Pointer, u: Pointer, vh: Pointer, work: Pointer, matrices: Pointer, count: int, m: int, n: int, columns: int
) -> None:
    """For each m by n matrix with m >= n: the singular values in descending order, so many `columns` of U, and V'.

    With no columns, only the values are written. They are NaN if the matrix is not finite.
    `work` has n (m + n + 4) + m `columns` rows.
    """
    stride = m | 1  # with an odd stride, a row's entries do not compete for the same lines of the cache
    diagonal, off, order, reduced = work, work + n, work + 2 * n, work + 3 * n
    right = reduced + n * stride
    left = right + n * n
    factors = _Factors(diagonal, off, left, m if columns else 0, right, n if columns else 0)
    for index in range(count):
        matrix, values = matrices + index * m * n, s + index * n
        largest = full(work, 0.0)
        for i in range(m * n):
            largest = maximum(largest, absolute(matrix[i]))
        scale = normaliser(largest)
        for i in range(m):
            for j in range(n):
                reduced[j * stride + i] = matrix[i * n + j] * scale
        _bidiagonalise(reduced, stride, m, n, diagonal, off)
        if columns:
            multiply_out(left, m, columns, reduced, 1, stride + 1, 0, n)
            multiply_out(right, n, n, reduced + stride, stride, stride + 1, 1, n - 1)
        succeeded = _diagonalise(factors, n) & (largest < inf)

        for j in range(n):
            sign = where(diagonal[j] < 0.0, -1.0, 1.0)
            for i in range(factors.right_length):
                right[j * n + i] *= sign
            diagonal[j] = -absolute(diagonal[j])  # so that the largest sorts first
        argsort(order, values, diagonal, 1, n)
        unscale = where(succeeded, -1.0 / scale, nan)
        for j in range(n):
            values[j] *= unscale
        if columns:
            own_u = u + index * m * columns
            copy_in_order(vh + index * n * n, 1, n, right, n, order, n)
            copy_in_order(own_u, columns, 1, left, m, order, n)
            for j in range(n, columns):
                for i in range(m):
                    own_u[i * columns + j] = left[j * m + i]
