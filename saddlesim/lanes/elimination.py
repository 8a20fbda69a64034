"""Gaussian elimination on lanes: linear systems, determinants and Cholesky's factor.

Each takes a stack of `count` matrices, stored row by row. Every entry is finished by one inner product (Crout's
order), which stores far less than updating the whole matrix for each pivot.
"""

from math import log as plain_log
from math import nan

from saddlesim.lanes.annotations import Bits, Mask, Pointer, Reals
from saddlesim.lanes.compact import compact_routine
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.exponential import log
from saddlesim.lanes.indexing import put, take
from saddlesim.lanes.instructions import absolute, any_lane, copysign, fma, full, full_integer, sqrt, to_real, where
from saddlesim.lanes.scaling import clipped_exponent, exponent_of, two_to_the

_LOG_2 = plain_log(2)
_LARGE = 1e290  # a product beyond it, or below its inverse, may have overflowed or underflowed
_FEW_ROWS = 8  # among so few, exchanging whole vectors under a mask is faster than going lane by lane


@inline
def _minus_product(total: Reals, row: Pointer, column: Pointer, stride: int, length: int) -> Reals:
    for k in range(length):
        total = fma(-row[k], column[k * stride], total)
    return total


@inline
def _exchange_rows(top: Pointer, offset: Bits, rows: int, stride: int, columns: int) -> None:
    """Exchange a row with the one that lies `offset` further on, which differs between lanes."""
    if rows > _FEW_ROWS:
        for j in range(columns):
            lower = take(top + j, offset)
            put(top + j, offset, top[j])
            top[j] = lower
        return
    for i in range(1, rows):
        row, chosen = top + i * stride, offset == i * stride
        for j in range(columns):
            top[j], row[j] = where(chosen, row[j], top[j]), where(chosen, top[j], row[j])


@compact_routine
def _factorise(lu: Pointer, stride: int, d: int, columns: int) -> Reals:
    """LU with partial pivoting, in place. It returns the permutation's sign.

    Columns past d only follow the exchanges of rows.
    """
    sign = full(lu, 1.0)
    for k in range(d):
        top, column = lu + k * stride, lu + k
        largest, offset = full(lu, -1.0), full_integer(lu, 0)
        for i in range(k, d):
            entry = _minus_product(column[i * stride], lu + i * stride, column, stride, k)
            column[i * stride] = entry
            is_larger = absolute(entry) > largest
            largest, offset = where(is_larger, absolute(entry), largest), where(is_larger, (i - k) * stride, offset)
        if any_lane(offset != 0):
            _exchange_rows(top, offset, d - k, stride, columns)
            sign = where(offset != 0, -sign, sign)
        for j in range(k + 1, d):
            top[j] = _minus_product(top[j], top, lu + j, stride, k)
        # Under a zero pivot the column is zero already. A true division lets equal rows cancel exactly.
        pivot = where(top[k] == 0.0, 1.0, top[k])
        for i in range(k + 1, d):
            column[i * stride] /= pivot
    return sign


@inline
def _eliminate_pair(
    row: Pointer, first: Pointer, second: Pointer, stride: int, i: int, begin: int, end: int
) -> tuple[Reals, Reals]:
    """Entry i of two columns, less a row's product with entries `begin:end`. Taking two halves the reads of LU."""
    one, other = first[i * stride], second[i * stride]
    for k in range(begin, end):
        factor = -row[k]
        one, other = fma(factor, first[k * stride], one), fma(factor, second[k * stride], other)
    return one, other


@compact_routine
def solve(out: Pointer, work: Pointer, matrices: Pointer, sides: Pointer, count: int, d: int, columns: int) -> None:
    """X with A X = B, or NaN if A is singular. `work` has d (d + columns + 1) rows."""
    stride = (d + columns) | 1  # with an odd stride, a column's entries do not compete for the same lines of the cache
    for index in range(count):
        matrix, side, solution = matrices + index * d * d, sides + index * d * columns, out + index * d * columns
        for i in range(d):
            for j in range(d):
                work[i * stride + j] = matrix[i * d + j]
            for j in range(columns):
                work[i * stride + d + j] = side[i * columns + j]
        _factorise(work, stride, d, d + columns)
        singular = work[0] == 0.0
        for i in range(1, d):
            singular |= work[i * stride + i] == 0.0
        for i in range(d):
            work[i * stride + i] = where(singular, nan, 1.0 / work[i * stride + i])
        for j in range(0, columns, 2):
            partner = min(j + 1, columns - 1)  # a last column on its own is solved twice
            first, second = work + (d + j), work + (d + partner)
            for i in range(1, d):
                first[i * stride], second[i * stride] = _eliminate_pair(
                    work + i * stride, first, second, stride, i, 0, i
                )
            for i in range(d - 1, -1, -1):
                row = work + i * stride
                one, other = _eliminate_pair(row, first, second, stride, i, i + 1, d)
                first[i * stride] = solution[i * columns + j] = row[i] * one
                second[i * stride] = solution[i * columns + partner] = row[i] * other


@compact_routine
def _scaled_determinant(work: Pointer, matrix: Pointer, d: int) -> tuple[Reals, Bits]:
    """The determinant as a factor and a power of two, since the pivots' product may overflow on the way."""
    stride = d | 1
    for i in range(d):
        for j in range(d):
            work[i * stride + j] = matrix[i * d + j]
    factor, exponent = _factorise(work, stride, d, d), full_integer(work, 0)
    for i in range(d):
        pivot = work[i * stride + i]
        own = clipped_exponent(exponent_of(pivot))
        factor, exponent = factor * (pivot * two_to_the(0 - own)), exponent + own
        carry = where(absolute(factor) >= 2.0, 1, 0)
        factor, exponent = factor * two_to_the(0 - carry), exponent + carry
    return factor, exponent


@compact_routine
def determinant(out: Pointer, work: Pointer, matrices: Pointer, count: int, d: int) -> None:
    """`work` has d (d + 1) rows."""
    for index in range(count):
        factor, exponent = _scaled_determinant(work, matrices + index * d * d, d)
        most = clipped_exponent(exponent)
        out[index] = factor * two_to_the(most) * two_to_the(clipped_exponent(exponent - most))


@inline
def _cycled(column: Pointer, by_second: Mask, by_third: Mask) -> tuple[Reals, Reals, Reals]:
    """A column of a 3 by 3 matrix, from its first, second or third entry on."""
    a, b, c = column[0], column[3], column[6]
    a, b, c = where(by_second, b, a), where(by_second, c, b), where(by_second, a, c)
    return where(by_third, c, a), where(by_third, a, b), where(by_third, b, c)


@inline
def determinant_3(out: Pointer, work: Pointer, matrices: Pointer, count: int) -> None:
    """As `determinant` for d = 3, in registers. Expanding by minors would lose digits near rank one."""
    for index in range(count):
        matrix = matrices + 9 * index
        first, second, third = absolute(matrix[0]), absolute(matrix[3]), absolute(matrix[6])
        by_third = (third > first) & (third > second)
        by_second = (second > first) & ~by_third
        # Taking the rows in cyclic order from the pivot's keeps the sign.
        a, d, g = _cycled(matrix, by_second, by_third)
        b, e, h = _cycled(matrix + 1, by_second, by_third)
        c, f, i = _cycled(matrix + 2, by_second, by_third)
        pivot = where(a == 0.0, -1.0, -a)
        d, g = d / pivot, g / pivot
        minor = fma(d, b, e) * fma(g, c, i) - fma(d, c, f) * fma(g, b, h)
        out[index] = a * minor
        in_range = (absolute(minor) > 1 / _LARGE) & (absolute(minor) < _LARGE)
        if any_lane(~in_range):
            determinant(out + index, work, matrix, 1, 3)
            out[index] = where(in_range, a * minor, out[index])


@compact_routine
def log_determinant(out: Pointer, work: Pointer, matrices: Pointer, count: int, d: int) -> None:
    """The sign, and then the logarithm of the absolute value. `work` has d (d + 1) rows."""
    for index in range(count):
        factor, exponent = _scaled_determinant(work, matrices + index * d * d, d)
        out[2 * index] = where(factor == 0.0, 0.0, where(factor == factor, copysign(1.0, factor), nan))
        out[2 * index + 1] = fma(to_real(exponent), _LOG_2, log(absolute(factor)))


@compact_routine
def cholesky(out: Pointer, matrices: Pointer, count: int, d: int) -> None:
    """L with L L' = A, from A's lower triangle. Unless A is positive definite, L is NaN from some row on."""
    for index in range(count):
        matrix, lower = matrices + index * d * d, out + index * d * d
        for j in range(d):
            top = lower + j * d
            pivot = _minus_product(matrix[j * d + j], top, top, 1, j)
            top[j] = where(pivot > 0.0, sqrt(pivot), nan)
            inverse = 1.0 / top[j]
            for i in range(j + 1, d):
                lower[i * d + j] = inverse * _minus_product(matrix[i * d + j], lower + i * d, top, 1, j)
                top[i] = 0.0
