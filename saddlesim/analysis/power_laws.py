"""The power laws of a figure. Its legend, its caption and the tables of slopes all take them from here."""

from dataclasses import dataclass

import numpy as np

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.analysis.defaults import are_decay_rates
from saddlesim.analysis.samples import is_per_run
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables


@dataclass(frozen=True)
class Fit:
    """The exponent of a power law through some points of a curve."""

    slope: Estimate
    curve: Curve  # the part that lies in the range to fit over
    used: np.ndarray  # a flag for each of its points; one that is zero or was not reached is left out

    @property
    def x_range(self) -> tuple[float, float]:
        x = self.curve.x[self.used]
        return x.min(), x.max()


def fits_the_ridge(request: FigureRequest) -> bool:
    """Whether the power law is that of the best value of `over`, and not that of y."""
    return request.kind in ("ridge", "heatmap")


def asks_for_fit(tables: Tables, request: FigureRequest) -> bool:
    """Whether a figure's curves get power laws. By default, x must be exact and not an estimate."""
    if request.fit is False or not request.x:
        return False
    if fits_the_ridge(request) or request.kind == "exponents":
        return True
    if request.kind != "scaling" or "linear" in (request.x_scale, request.y_scale):
        return False
    return bool(request.fit) or not is_per_run(tables, request.x)


def _needs_a_linear_axis(request: FigureRequest, curve: Curve) -> bool:
    """Whether a curve has values of zero or less, on an axis whose scale was not chosen. A time may be zero."""
    in_x = request.x_scale is None and (curve.x <= 0).any()
    in_y = request.y_scale is None and curve.answers.y not in curve.answers.tables.times and (curve.y.value <= 0).any()
    return bool(in_x or in_y)


def _has_decay_axis(request: FigureRequest, curve: Curve) -> bool:
    """Whether an axis spreads out rates near 1. A power law would be in 1 minus such a rate, and not in the rate."""
    if request.x_scale is None and are_decay_rates(curve.x):
        return True
    if not fits_the_ridge(request) or request.y_scale is not None:
        return False
    return are_decay_rates(curve.answers.numbers(request.tuned[0], curve.positions))


def is_left_unfitted_for_turning(request: FigureRequest, curve: Curve) -> bool:
    """A curve that falls and rises is fitted only if `fit` asks for it."""
    return not request.fit and not fits_the_ridge(request) and curve.turns


def fit_of(request: FigureRequest, curve: Curve) -> Fit | None:
    """The power law of one curve of a figure that `asks_for_fit`, or None if it has none."""
    part = curve.within(*request.fit) if isinstance(request.fit, tuple) else curve
    if part is None or is_left_unfitted_for_turning(request, part):
        return None
    if not request.fit and _has_decay_axis(request, part):
        return None
    if fits_the_ridge(request):
        slope, y = part.ridge_slope(), part.best[0]
    elif not request.fit and _needs_a_linear_axis(request, part):
        return None
    else:
        slope, y = part.slope(), part.y.value
    return Fit(slope, part, fits.fittable(part.x, y)) if np.isfinite(slope.value) else None
