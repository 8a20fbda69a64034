"""Polynomial coefficients: Taylor series, shortened by Chebyshev economisation in exact arithmetic."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial


def _chebyshev(degree: int, low: Fraction, high: Fraction) -> list[Fraction]:
    """The coefficients of the Chebyshev polynomial of an interval."""
    slope, offset = 2 / (high - low), -(high + low) / (high - low)
    previous, current = [Fraction(1)], [offset, slope]
    for _ in range(degree - 1):
        zero = [Fraction(0)]
        terms = zip(current + zero, zero + current, previous + 2 * zero, strict=True)
        previous, current = current, [2 * (offset * a + slope * b) - c for a, b, c in terms]
    return current


def _economised(term: Callable[[int], Fraction], count: int, low: str, high: str, spare: int = 4) -> tuple[float, ...]:
    series = [term(k) for k in range(count + spare)]
    while len(series) > count:
        chebyshev = _chebyshev(len(series) - 1, Fraction(low), Fraction(high))
        share = series[-1] / chebyshev[-1]
        series = [a - share * b for a, b in zip(series, chebyshev, strict=True)][:-1]
    return tuple(map(float, series))


# exp(r) = 1 + r + r^2 EXP(r), for |r| <= log(2) / 2
EXP = _economised(lambda k: Fraction(1, factorial(k + 2)), 11, "-0.347", "0.347")
# 2 atanh(s) = 2s + s^3 ATANH(s^2) = 2s + 2s^3 / 3 + s^5 ATANH_TAIL(s^2), for |s| <= 3 - sqrt(8)
ATANH = _economised(lambda k: Fraction(2, 2 * k + 3), 7, "0", "0.0295")
ATANH_TAIL = _economised(lambda k: Fraction(2, 2 * k + 5), 8, "0", "0.0295")
# sin(a) = a + a^3 SIN(a^2) and cos(a) = 1 + a^2 COS(a^2), for |a| <= pi / 4
SIN = _economised(lambda k: Fraction(-((-1) ** k), factorial(2 * k + 3)), 6, "0", "0.617")
COS = _economised(lambda k: Fraction(-((-1) ** k), factorial(2 * k + 2)), 7, "0", "0.617")
# atan(u) = u + u^3 ATAN(u^2), for |u| <= 7 / 16
ATAN = _economised(lambda k: Fraction(-((-1) ** k), 2 * k + 3), 12, "0", "0.1915", spare=12)
# erf(x) = 2 / sqrt(pi) x ERF(x^2), for |x| <= 1 / 2
ERF = _economised(lambda k: Fraction((-1) ** k, factorial(k) * (2 * k + 1)), 10, "0", "0.25")

# For normal draws, in float32. -2 log(1 + t) = t MINUS_TWO_LOG(t), for sqrt(1/2) <= 1 + t <= sqrt(2)
MINUS_TWO_LOG = _economised(lambda k: Fraction(-2 * (-1) ** k, k + 1), 8, "-0.293", "0.4143", spare=14)
# sin(a) = a WIDE_SIN(a^2) and cos(a) = WIDE_COS(a^2), for |a| <= pi / 2
WIDE_SIN = _economised(lambda k: Fraction((-1) ** k, factorial(2 * k + 1)), 5, "0", "2.468")
WIDE_COS = _economised(lambda k: Fraction((-1) ** k, factorial(2 * k)), 5, "0", "2.468")
