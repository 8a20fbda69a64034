"""What the QR iterations for eigenvalues and for singular values share.

Both work on a diagonal and an off-diagonal, whose entry i couples i with i + 1, of a matrix scaled to about 1.
In each sweep every lane works on a block of its own. Outside that it turns by exactly zero, so its neighbours can
change nothing but the sign of a zero. No step reads such a sign, and the results add 0.0 to clear it.
"""

from saddlesim.lanes.annotations import Bits, Mask, Pointer, Reals
from saddlesim.lanes.compact import compact_routine
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.indexing import take
from saddlesim.lanes.instructions import absolute, any_lane, as_bits, fma, full_boolean, full_integer, sqrt, where

SWEEPS_FOR_EACH_VALUE = 30  # about two are needed
_NEGLIGIBLE = 2.0**-200  # the fourth power of anything larger is a normal number
_LEAST_SQUARE = 2.0**-1000


@compact_routine
def last_block(diagonal: Pointer, off: Pointer, reach: int, tolerance: float) -> tuple[Bits, Bits, int]:
    """Zero the negligible entries of `off[:reach]`, and find each lane's last stretch `off[start:end]` of others.

    The tolerance is relative to the two diagonal entries beside each, so that small values keep their digits.
    It returns start, end, and the greatest end of any lane. A lane that has converged has the end 0.
    """
    start, end, furthest = full_integer(off, 0), full_integer(off, 0), 0
    was_coupled = full_boolean(off, False)
    for i in range(reach):
        bound = fma(tolerance * tolerance, absolute(diagonal[i] * diagonal[i + 1]), _NEGLIGIBLE**2)
        coupled = off[i] * off[i] > bound
        off[i] = where(coupled, off[i], 0.0)
        start, end = where(coupled & ~was_coupled, i, start), where(coupled, i + 1, end)
        was_coupled = coupled
        if any_lane(coupled):
            furthest = i + 1
    return start, end, furthest


@compact_routine
def last_corner(diagonal: Pointer, off: Pointer, end: Bits, reach: int) -> tuple[Reals, Reals, Reals]:
    """The last two diagonal entries of each lane's block, with the entry that couples them in between."""
    above, coupling, last = diagonal[0], off[0], diagonal[1]
    for i in range(1, reach):
        here = end == i + 1
        above, last = where(here, diagonal[i], above), where(here, diagonal[i + 1], last)
        coupling = where(here, off[i], coupling)
    return above, coupling, last


@inline
def rotation(a: Reals, b: Reals, wanted: Mask) -> tuple[Reals, Reals, Reals]:
    """The cosine and sine that take (a, b) to (r, 0), and r. Where it is not wanted, they are 1, 0 and a."""
    square = fma(a, a, b * b)
    turns, length = wanted & (square > _LEAST_SQUARE), sqrt(square)
    inverse = 1.0 / length
    return where(turns, a * inverse, 1.0), where(turns, b * inverse, 0.0), where(turns, length, a)


@inline
def rotate_columns(columns: Pointer, i: int, length: int, cos: Reals, sin: Reals) -> None:
    """Turn columns i and i + 1 of a matrix that is stored by columns."""
    first, second = columns + i * length, columns + (i + 1) * length
    for k in range(length):
        a, b = first[k], second[k]
        first[k], second[k] = fma(sin, b, cos * a), fma(-sin, a, cos * b)


@compact_routine
def copy_in_order(
    out: Pointer, stride: int, apart: int, columns: Pointer, length: int, order: Pointer, count: int
) -> None:
    """Copy the columns that `order` names into vectors that start `apart` rows from each other."""
    for j in range(count):
        first = as_bits(order[j]) * length
        for i in range(length):
            out[j * apart + i * stride] = take(columns + i, first) + 0.0
