"""The error function and its complement on lanes."""

import math

from saddlesim.lanes.annotations import Reals
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.exponential import exp
from saddlesim.lanes.instructions import absolute, any_lane, copysign, exact_fma, fma, full, horner, minimum, where
from saddlesim.lanes.series import ERF

_SERIES_REACH = 0.5
_UNDERFLOW = 28.0  # erfc is 0 from here on
_STEP = 0.5  # of the trapezoidal rule, whose error is about exp(-(pi / step)^2)
_NODES = tuple(((n * _STEP) ** 2, 2 * math.exp(-((n * _STEP) ** 2))) for n in range(13, 0, -1))  # t^2, and a weight
_SLOPE_AT_ZERO = 2 / math.sqrt(math.pi)


@inline
def _by_series(x: Reals) -> Reals:
    return x * (_SLOPE_AT_ZERO * horner(x * x, ERF))


@routine
def _tail(size: Reals) -> Reals:
    """erfc(x) = x exp(-x^2) / pi times the integral of exp(-t^2) / (t^2 + x^2), here by the trapezoidal rule."""
    x = minimum(size, _UNDERFLOW)
    square, total = x * x, full(x, 0.0)
    for node, weight in _NODES:
        total += weight / (node + square)
    scaled = (_STEP / math.pi) * fma(x, total, 1.0 / x)
    scaled = fma(exact_fma(-x, x, square), scaled, scaled)  # exp would magnify the rounding of the square
    # While the poles at t = ix and -ix lie near the real axis, the rule is off by their residues.
    residues = where(x < math.pi / _STEP, 2.0 / (exp((2 * math.pi / _STEP) * x) - 1.0), 0.0)
    return scaled * exp(-square) - residues


@routine
def erf(x: Reals) -> Reals:
    is_near = absolute(x) < _SERIES_REACH
    if not any_lane(~is_near):
        return _by_series(x)
    return where(is_near, _by_series(x), copysign(1.0 - _tail(absolute(x)), x))


@routine
def erfc(x: Reals) -> Reals:
    tail = _tail(absolute(x))
    return where(absolute(x) < _SERIES_REACH, 1.0 - _by_series(x), where(x < 0.0, 2.0 - tail, tail))
