"""Tests a point that is said to be a landscape's minimiser, by looking for lower ones around it."""

from typing import TYPE_CHECKING

import numpy as np

from saddlesim.arrays import Array
from saddlesim.compiler.passes.corners import directions
from saddlesim.errors import InputError
from saddlesim.limits import MAX_DENSE_D

if TYPE_CHECKING:
    from saddlesim.components.landscape import Landscape

# Relative to max(1, |x|). The least leaves room for a minimiser that is typed to four digits.
_DISTANCES = (1e-3, 1e-2, 1e-1, 1.0)
_ROUNDING = 1e-10


def _ways_down(landscape: "Landscape", x: Array) -> list[Array]:
    """The directions in which f is most likely to fall: against the gradient, Newton's, and the least curved."""
    gradient = np.asarray(landscape.gradient(x.copy()), float)
    ways = [gradient]
    if landscape.d <= MAX_DENSE_D:
        hessian = np.asarray(landscape.hessian_at(x.copy()), float)
        hessian = np.diag(hessian) if hessian.ndim == 1 else hessian
        if np.isfinite(hessian).all():
            ways += [np.linalg.pinv(hessian, hermitian=True) @ gradient, np.linalg.eigh(hessian)[1][:, 0]]
    ways = [way / np.abs(way).max() for way in ways if np.isfinite(way).all() and way.any()]
    return [*ways, *(-way for way in ways)]


def check_minimiser(landscape: "Landscape", x: Array) -> None:
    """Refuse a point that is no local minimum, or that lies above the start. No test can find every lower point."""

    def f(point: Array) -> float:
        return float(landscape.checked("value", landscape.value(point.copy()), ()))

    with np.errstate(all="ignore"):
        least = f(x)
        if not np.isfinite(least):
            raise InputError(f"f is {least} there")
        # The probes' directions cover corners, where the derivatives say little.
        ways = [*_ways_down(landscape, x), *directions(landscape.d)]
        scale = max(1.0, np.abs(x).max())
        others = [x + distance * scale * way for distance in _DISTANCES for way in ways]
        others.append(landscape.default_start() if landscape.start is None else landscape.start)
        others = [landscape.project(np.asarray(point, float)) for point in others]
        # A step that the box has cut short may end within the typed digits.
        others = [point for point in others if np.abs(point - x).max() >= 0.2 * _DISTANCES[0] * scale]
        values = np.array([f(point) for point in others])
    values[np.isnan(values)] = np.inf
    if len(values) and values.min() < least - _ROUNDING * abs(least):
        lower = np.array2string(others[values.argmin()], precision=6, separator=", ", threshold=10)
        raise InputError(
            f"f is {least:.10g} there, but {values.min():.10g} at {lower}; give a true minimum, "
            "to four digits or more (critical_points finds them), or leave it out"
        )
