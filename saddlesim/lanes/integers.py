"""Arithmetic on lanes of int64, with NumPy's results also where the processor's are undefined."""

from saddlesim.lanes.annotations import Bits, Reals
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.instructions import (
    absolute,
    any_lane,
    full_integer,
    unguarded_quotient,
    unguarded_right_shift,
    unguarded_to_integer,
    where,
)


@inline
def to_integer(x: Reals) -> Bits:
    """Towards zero. What does not fit becomes the least integer."""
    return unguarded_to_integer(where(absolute(x) < 2.0**63, x, -(2.0**63)))


@routine
def _quotient(a: Bits, b: Bits) -> Bits:
    """Towards zero, and 0 where b is."""
    quotient = unguarded_quotient(a, where((b == 0) | (b == -1), 1, b))
    return where(b == 0, 0, where(b == -1, 0 - a, quotient))


@inline
def integer_fmod(a: Bits, b: Bits) -> Bits:
    return where(b == 0, 0, a - _quotient(a, b) * b)


@inline
def integer_floor_divide(a: Bits, b: Bits) -> Bits:
    quotient = _quotient(a, b)
    return quotient - where((b != 0) & (quotient * b != a) & ((a ^ b) < 0), 1, 0)


@inline
def integer_remainder(a: Bits, b: Bits) -> Bits:
    return where(b == 0, 0, a - integer_floor_divide(a, b) * b)


@routine
def integer_power(base: Bits, exponent: Bits) -> Bits:
    """By repeated squaring. NumPy refuses a negative exponent, which counts as 0 here."""
    result, left = full_integer(base, 1), where(exponent < 0, 0, exponent)
    while any_lane(left > 0):
        result = where((left & 1) != 0, result * base, result)
        base, left = base * base, left >> 1
    return result


@inline
def left_shift(a: Bits, count: Bits) -> Bits:
    return where((count >= 0) & (count < 64), a << (count & 63), 0)


@inline
def right_shift(a: Bits, count: Bits) -> Bits:
    return unguarded_right_shift(a, where((count >= 0) & (count < 64), count, 63))
