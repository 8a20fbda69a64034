"""Trigonometric functions on lanes, within 4 ulp of NumPy."""

from math import inf, pi

from saddlesim.lanes.annotations import RealOperand, Reals
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.instructions import (
    absolute,
    any_lane,
    as_bits,
    as_real,
    copysign,
    exact_fma,
    fma,
    horner,
    libm_cos,
    libm_sin,
    maximum,
    sqrt,
    where,
)
from saddlesim.lanes.series import ATAN, COS, SIN

HALF_PI = (pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33)  # their sum, to 160 bits
ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the lowest bits
LARGE = 1e9  # beyond it, reduction needs more digits of pi


@inline
def near_zero(a: Reals) -> tuple[Reals, Reals]:
    """sin(a) and cos(a) for |a| <= pi / 4."""
    z = a * a
    return fma(a * z, horner(z, SIN), a), fma(z, horner(z, COS), 1.0)


@routine
def _by_libm(x: Reals) -> tuple[Reals, Reals]:
    return libm_sin(x), libm_cos(x)


@routine
def _sin_cos(x: Reals) -> tuple[Reals, Reals]:
    shifted = fma(x, 2 / pi, ROUNDER)
    k, quadrant = ROUNDER - shifted, as_bits(shifted)
    s, c = near_zero(exact_fma(k, HALF_PI[2], exact_fma(k, HALF_PI[1], exact_fma(k, HALF_PI[0], x))))
    odd = (quadrant << 63) < 0
    sine = as_real(as_bits(where(odd, c, s)) ^ ((quadrant & 2) << 62))
    cosine = as_real(as_bits(where(odd, s, c)) ^ (((quadrant + 1) & 2) << 62))
    large = absolute(x) > LARGE
    if any_lane(large):
        exact_sine, exact_cosine = _by_libm(x)
        sine, cosine = where(large, exact_sine, sine), where(large, exact_cosine, cosine)
    return where(x == 0.0, x, sine), cosine


@inline
def sin(x: Reals) -> Reals:
    return _sin_cos(x)[0]


@inline
def cos(x: Reals) -> Reals:
    return _sin_cos(x)[1]


@inline
def tan(x: Reals) -> Reals:
    sine, cosine = _sin_cos(x)
    return sine / cosine


@inline
def _angle(y: Reals, x: RealOperand) -> Reals:
    """atan(y / x) for y, x >= 0, as the nearest of 0, atan(1/2), pi / 4 and pi / 2 and a small rest."""
    small, half, whole = y <= 7 / 16 * x, y <= 11 / 16 * x, y <= 39 / 16 * x
    above = where(small, y, where(half, 2.0 * y - x, where(whole, y - x, -x)))
    u = above / where(small, x, where(half, 2.0 * x + y, where(whole, x + y, y)))
    nearest = where(small, 0.0, where(half, 0.4636476090008061, where(whole, pi / 4, pi / 2)))
    return nearest + fma(u * u * u, horner(u * u, ATAN), u)


@inline
def arctan(x: Reals) -> Reals:
    return copysign(_angle(absolute(x), 1.0), x)


@inline
def arcsin(x: Reals) -> Reals:
    return copysign(_angle(absolute(x), sqrt(exact_fma(-x, x, 1.0))), x)


@inline
def arccos(x: Reals) -> Reals:
    angle = _angle(sqrt(exact_fma(-x, x, 1.0)), absolute(x))
    return where(x < 0.0, pi - angle, angle)


@inline
def arctan2(y: Reals, x: Reals) -> Reals:
    rise, run = absolute(y), absolute(x)
    larger = maximum(rise, run)
    # Infinities and zeros become directions, and the rest are scaled so that no sum overflows.
    scale = where(larger > 2.0**500, 2.0**-4, where(larger < 2.0**-500, 2.0**500, 1.0))
    rise = where(larger == inf, where(rise == inf, 1.0, 0.0), rise * scale)
    run = where(larger == inf, where(run == inf, 1.0, 0.0), where(larger == 0.0, 1.0, run * scale))
    angle = _angle(rise, run)
    return copysign(where(as_bits(x) < 0, pi - angle, angle), y)
