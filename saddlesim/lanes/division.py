"""Remainders and floored quotients of reals on lanes, exactly as NumPy has them."""

from math import inf

from saddlesim.lanes.annotations import Reals
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.instructions import absolute, any_lane, copysign, exact_fma, floor, libm_fmod, trunc, where


@routine
def _by_libm(a: Reals, b: Reals) -> Reals:
    return libm_fmod(a, b)


@inline
def fmod(a: Reals, b: Reals) -> Reals:
    """The exact rest, with the sign of a."""
    size, divisor = absolute(a), absolute(b)
    quotient = trunc(size / divisor)
    rest = exact_fma(-quotient, divisor, size)
    rest = copysign(where(rest < 0.0, rest + divisor, rest), a)  # the quotient may have been rounded up
    is_hard = (quotient > 2.0**52) | (divisor == inf)
    if any_lane(is_hard):
        rest = where(is_hard, _by_libm(a, b), rest)
    return rest


@inline
def remainder(a: Reals, b: Reals) -> Reals:
    """The rest with the sign of b."""
    rest = fmod(a, b)
    return where(rest == 0.0, copysign(0.0, b), where((rest < 0.0) ^ (b < 0.0), rest + b, rest))


@inline
def floor_divide(a: Reals, b: Reals) -> Reals:
    """The quotient that goes with `remainder`, which is not always floor(a / b): 1 // 0.1 is 9."""
    rest = fmod(a, b)
    quotient = (a - rest) / b - where((rest != 0.0) & ((rest < 0.0) ^ (b < 0.0)), 1.0, 0.0)
    whole = floor(quotient)
    whole = where(quotient - whole > 0.5, whole + 1.0, whole)
    return where(b == 0.0, a / b, where(quotient == 0.0, copysign(0.0, a / b), whole))
