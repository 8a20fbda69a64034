"""Fitted exponents, and the words for them. Each comes with the range of x that it was fitted over."""

from dataclasses import dataclass

import numpy as np

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.scenario.queries import FigureRequest

_IN_FULL_FROM, _IN_FULL_BELOW = 9.9e-5, 9.9e4
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _in_full(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def _as_power(value: float) -> str:
    mantissa, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"


@dataclass(frozen=True)
class Fit:
    """The exponent of a power law, and the least and greatest x among its points."""

    slope: Estimate
    first: float
    last: float

    def in_words(self) -> str:
        """The exponent and its interval, with a third decimal if two would hide the interval."""
        value, low, high = self.slope
        decimals = 3 if high - low < 0.01 else 2
        words = f"{value:.{decimals}f}"
        if np.isfinite(low) and np.isfinite(high):
            words += f" [{low:.{decimals}f}, {high:.{decimals}f}]"
        return words.replace("-", "−")

    def range_in_words(self, x: str) -> str:
        written = _in_full if self.first > _IN_FULL_FROM and self.last < _IN_FULL_BELOW else _as_power
        return f"{x} from {written(self.first)} to {written(self.last)}"


def fit_of(request: FigureRequest, curve: Curve) -> Fit | None:
    """The power law of a curve, or of its ridge, over the request's range.

    There is none through too few points, nor by default through a curve that turns.
    """
    part = curve.within(*request.fit) if isinstance(request.fit, tuple) else curve
    if part is None:
        return None
    if request.kind in ("ridge", "heatmap"):
        slope, y = part.ridge_slope(), part.best[0]
    elif part.turns and not request.fit:
        return None
    else:
        slope, y = part.slope(), part.y.value
    if not np.isfinite(slope.value):
        return None
    x = part.x[fits.fittable(part.x, y)]
    return Fit(slope, x.min(), x.max())
