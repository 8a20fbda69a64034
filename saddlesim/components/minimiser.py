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
_NEAR, _FAR = (1e-3, 1e-2, 1e-1), (0.5, 1.0, 2.0, 4.0)
_ROUNDING, _TYPED_DIGITS = 1e-10, 1e-5


def is_clearly_lower(f: float, least: float) -> bool:
    """By more than a minimiser's missing digits explain: another minimum may be equally low."""
    return f < least - _TYPED_DIGITS * (1 + abs(least))


def _ways_down(landscape: Landscape, x: Array) -> list[Array]:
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


def check_minimiser(landscape: Landscape, x: Array) -> None:
    """Refuse a point that is no local minimum, or that lies above the start. No test can find every lower point."""

    def f(point: Array) -> float:
        return float(landscape.checked("value", landscape.value(point.copy()), ()))

    with np.errstate(all="ignore"):
        least = f(x)
        if not np.isfinite(least):
            raise InputError(f"f is {least} there")
        # At a corner the derivatives say little, so all the probes' directions are tried.
        ways = [*_ways_down(landscape, x), *directions(landscape.d)[: None if landscape.on_corner(x) else 2]]
        scale = max(1.0, np.abs(x).max())
        near, far = ([x + distance * scale * way for distance in each for way in ways] for each in (_NEAR, _FAR))
        far += [-x, np.asarray(landscape.default_start() if landscape.start is None else landscape.start, float)]
        for k, point in enumerate(map(landscape.project, near + far)):
            # A step that the box has cut short may end within the typed digits.
            has_moved = np.abs(point - x).max() >= 0.2 * _NEAR[0] * scale
            value = f(point)
            is_lower = value < least - _ROUNDING * abs(least) if k < len(near) else is_clearly_lower(value, least)
            if has_moved and is_lower:
                shown = np.array2string(point, precision=6, separator=", ", threshold=10)
                raise InputError(
                    f"f is {least:.10g} there, but {value:.10g} at {shown}; give a true minimum, "
                    "to four digits or more (critical_points finds them), or leave it out"
                )
