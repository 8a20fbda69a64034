"""Exponentials, logarithms, powers and hyperbolic functions on lanes, within 4 ulp of NumPy."""

from math import inf, nan

from saddlesim.lanes.annotations import RealOperand, Reals
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.instructions import (
    absolute,
    as_bits,
    as_real,
    copysign,
    exact_fma,
    floor,
    fma,
    full,
    horner,
    maximum,
    minimum,
    rint,
    sqrt,
    where,
)
from saddlesim.lanes.series import ATANH, ATANH_TAIL, EXP

ONE = 0x3FF0000000000000
ROOT_HALF = 0x3FE6A09E667F3BCD
# log(2) in two parts. The first is short, so its product with an exponent is exact.
LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
LN2 = 0.6931471805599453
_SQUARE_IS_ALL = 2.0**28  # from here on, x^2 + 1 rounds to x^2
TWO_THIRDS_LOW = 2.0**-53 / 3  # what rounding takes from 2 / 3


@inline
def _two_to(k: Reals) -> Reals:
    return as_real(as_bits(k + (2.0**52 + 1023.0)) << 52)


@inline
def _reduce_moderate(x: Reals, low: RealOperand) -> tuple[Reals, Reals]:
    """k and p with exp(x + low) = 2^k (1 + p), for |x| <= 750."""
    k = rint(x * 1.4426950408889634)
    r = fma(k, -LN2_HIGH, x) + fma(k, -LN2_LOW, low)
    return k, fma(r * r, horner(r, EXP), r)


@inline
def _reduce(x: Reals, low: RealOperand) -> tuple[Reals, Reals]:
    """The same for any x. Beyond those bounds the exponential is 0 or infinite anyway."""
    return _reduce_moderate(where(x > 750.0, 750.0, where(x < -750.0, -750.0, x)), low)


@inline
def _scale(x: Reals, k: Reals) -> Reals:
    """x 2^k, in two halves so that neither overflows before the product does."""
    half = floor(k * 0.5)
    return x * _two_to(half) * _two_to(k - half)


@inline
def exp(x: Reals) -> Reals:
    k, p = _reduce(x, 0.0)
    return _scale(1.0 + p, k)


@inline
def expm1(x: Reals) -> Reals:
    k, p = _reduce(x, 0.0)
    power = _two_to(k)
    return where(absolute(k) > 56.0, _scale(1.0 + p, k) - 1.0, copysign(fma(power, p, power - 1.0), x))


@inline
def split(x: Reals) -> tuple[Reals, Reals]:
    """k and m with x = 2^k m and sqrt(1/2) <= m < sqrt(2), for a positive normal x."""
    bits = as_bits(x) + (ONE - ROOT_HALF)
    k = as_real((bits >> 52) | 0x4330000000000000) - (2.0**52 + 1023.0)
    return k, as_real((bits & 0xFFFFFFFFFFFFF) + ROOT_HALF)


@inline
def _split_any(x: Reals) -> tuple[Reals, Reals]:
    subnormal = x < 2.0**-1022
    k, m = split(x * where(subnormal, 2.0**54, 1.0))
    return k - where(subnormal, 54.0, 0.0), m


@inline
def log(x: Reals) -> Reals:
    k, m = _split_any(x)
    f = m - 1.0
    s = f / (m + 1.0)
    z = s * s
    result = fma(k, LN2_HIGH, f + fma(s, fma(z, horner(z, ATANH), -f), k * LN2_LOW))
    return where((x > 0.0) & (x < inf), result, where(x == 0.0, -inf, where(x < 0.0, nan, x)))


@inline
def log1p(x: Reals) -> Reals:
    u = 1.0 + x
    lost = where((u > 0.0) & (u < inf), (x - (u - 1.0)) / u, 0.0)
    return copysign(log(u) + lost, x)


@inline
def _long_log(x: Reals) -> tuple[Reals, Reals]:
    """log(x) as the sum of two floats: a power multiplies its error by up to 745."""
    k, m = _split_any(x)
    f, above = m - 1.0, m + 1.0
    inverse = 1.0 / above
    s = f * inverse
    s_low = exact_fma(-s, f, fma(-2.0, s, f)) * inverse
    z = s * s
    cube = z * s
    cube_low = fma(exact_fma(s, s, -z), s, exact_fma(z, s, -cube))
    third = cube * (2 / 3)
    third_low = fma(cube_low, 2 / 3, fma(cube, TWO_THIRDS_LOW, exact_fma(cube, 2 / 3, -third)))
    low = fma(cube * z, horner(z, ATANH_TAIL), fma(2.0 * s_low, fma(z, 1.0 + z, 1.0), third_low))
    first = fma(k, LN2_HIGH, 2.0 * s)
    second = first + third
    low += (fma(k, LN2_HIGH, -first) + 2.0 * s) + ((first - second) + third) + k * LN2_LOW
    high = second + low
    return high, (second - high) + low


@inline
def _scaled_log(x: Reals, high_factor: float, low_factor: float) -> Reals:
    """log(x) times a number in two parts, so nearly exactly that the logarithm of a power of the base is whole."""
    high, low = _long_log(x)
    result = exact_fma(high, high_factor, fma(low, high_factor, high * low_factor))
    return where((x > 0.0) & (x < inf), result, where(x == 0.0, -inf, where(x < 0.0, nan, x)))


@inline
def log2(x: Reals) -> Reals:
    return _scaled_log(x, 1.4426950408889634, 2.0355273740931033e-17)


@inline
def log10(x: Reals) -> Reals:
    return _scaled_log(x, 0.4342944819032518, 1.098319650216765e-17)


@inline
def logaddexp(a: Reals, b: Reals) -> Reals:
    gap = where(a == b, 0.0, absolute(a - b))  # two equal infinities have no gap
    return maximum(a, b) + log1p(exp(-gap))


@inline
def power(base: Reals, exponent: Reals) -> Reals:
    x, y = full(base + exponent, base), full(base + exponent, exponent)
    size = absolute(x)
    high, low = _long_log(size)
    high = where(size == 0.0, -inf, where(size < inf, high, size))
    product = y * high
    k, p = _reduce(product, where(absolute(product) < 750.0, fma(y, low, exact_fma(y, high, -product)), 0.0))
    result = where((y == 0.0) | ((size == 1.0) & (y == y)) | (x == 1.0), 1.0, _scale(1.0 + p, k))
    whole = floor(y) == y
    result = where(whole & (floor(y * 0.5) != y * 0.5), copysign(result, x), result)
    return where((x < 0.0) & (x > -inf) & ~whole, nan, result)


@inline
def logaddexp2(a: Reals, b: Reals) -> Reals:
    gap = where(a == b, 0.0, absolute(a - b))
    return maximum(a, b) + log1p(power(full(gap, 2.0), -gap)) / LN2


@inline
def tanh(x: Reals) -> Reals:
    size = absolute(x)
    k, p = _reduce_moderate(2.0 * where(size > 20.0, 20.0, size), 0.0)
    scale = _two_to(k)
    grown = fma(scale, p, scale - 1.0)
    return copysign(grown / (grown + 2.0), x)


@inline
def cosh(x: Reals) -> Reals:
    k, p = _reduce(absolute(x), 0.0)
    half = _scale(1.0 + p, k - 1.0)
    return half + 0.25 / half


@inline
def sinh(x: Reals) -> Reals:
    size = absolute(x)
    grown = expm1(size)
    return copysign(where(size > 20.0, cosh(x), 0.5 * (grown + grown / (grown + 1.0))), x)


@inline
def arcsinh(x: Reals) -> Reals:
    size = absolute(x)
    is_large, square = size > _SQUARE_IS_ALL, size * size
    logarithm = log1p(size + square / (1.0 + sqrt(1.0 + square)))
    return copysign(where(is_large, log(size) + LN2, logarithm), x)


@inline
def arccosh(x: Reals) -> Reals:
    above = x - 1.0
    near = where(above < 0.0, nan, log1p(above + sqrt(above * (above + 2.0))))
    return where(x > _SQUARE_IS_ALL, log(x) + LN2, near)


@inline
def cbrt(x: Reals) -> Reals:
    """One step of Newton's method mends the error of 1 / 3, and makes the root of a cube exact."""
    is_tiny = absolute(x) < 2.0**-900  # the residual would be subnormal
    size = absolute(x) * where(is_tiny, 2.0**300, 1.0)
    root = power(size, full(x, 1 / 3))
    square = root * root
    residual = exact_fma(-square, root, size) - exact_fma(root, root, -square) * root
    correction = residual / (3.0 * square)
    root = where(absolute(correction) < root, root + correction, root)
    return copysign(root * where(is_tiny, 2.0**-100, 1.0), x)


@inline
def hypot(a: Reals, b: Reals) -> Reals:
    """Scaled by a power of two, so that no square overflows or vanishes."""
    larger, smaller = maximum(absolute(a), absolute(b)), minimum(absolute(a), absolute(b))
    scale = where(larger > 2.0**500, 2.0**-600, where(larger < 2.0**-500, 2.0**600, 1.0))
    larger, smaller = larger * scale, smaller * scale
    return where((absolute(a) == inf) | (absolute(b) == inf), inf, sqrt(fma(larger, larger, smaller * smaller)) / scale)
