"""f, the gradient norm and lambda_min at many points."""

from functools import cache, partial

import numpy as np

from saddlesim.arrays import Array
from saddlesim.compiler.frontend.conversions import is_varying
from saddlesim.compiler.passes import corners
from saddlesim.components.landscape import Landscape
from saddlesim.components.point import Point, gaps, is_differentiable, least_of_all_sides
from saddlesim.components.rotation import Frame
from saddlesim.engine.compiled import CompiledFunction
from saddlesim.limits import MAX_DENSE_D

Turned = tuple[Landscape, Array | None]  # a landscape and its rotation


def _answers(with_curvature: bool, turned: Turned, x: Array) -> list[object]:
    landscape, rotation = turned
    point = Point(landscape, Frame(rotation).turned_back(x))
    curvature: object = np.nan
    if with_curvature:
        curvature = np.min(point.hessian) if landscape.separable else point.hessian
    # Only a landscape with corners needs the whole gradient, to compare it with the probes'.
    gradient = point.gradient if is_varying(point.on_corner) else np.zeros(0)
    return [point.f, np.sqrt(point.gradient @ point.gradient), curvature, point.on_corner, gradient]


def _least_eigenvalues(curvatures: np.ndarray) -> np.ndarray:
    """From Hessians, or from the least eigenvalues themselves. It is NaN where they are not finite."""
    finite = np.isfinite(curvatures).reshape(len(curvatures), -1).all(axis=1)
    least = np.full(len(curvatures), np.nan)
    least[finite] = curvatures[finite] if curvatures.ndim == 1 else np.linalg.eigvalsh(curvatures[finite])[:, 0]
    return least


class Survey:
    """On a corner, lambda_min is the least over all sides.

    Where f or the gradient jumps, or a side is outside the domain, it is NaN, and the gradient norm is the
    slope of the steepest side.
    """

    def __init__(self, landscapes: list[Turned]) -> None:
        self._landscapes, self._example = landscapes, landscapes[0][0]
        self._functions = cache(self._compiled)

    def _compiled(self, with_curvature: bool) -> CompiledFunction[Turned]:
        answers = partial(_answers, with_curvature)
        return CompiledFunction(answers, self._landscapes, self._example.d, components=[self._example])

    def function(self, curvature: bool) -> CompiledFunction[Turned]:
        """A diagonal Hessian costs so little that one kernel serves both kinds of request."""
        return self._functions((curvature or self._example.separable) and self._example.d <= MAX_DENSE_D)

    def _on_corners(self, function: CompiledFunction[Turned], cells: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The gradient norm and lambda_min at some corners."""
        f, grad_norm, _, _, gradient = function(x, cells, strict=False)
        probes = corners.probe(x[:, None, :], corners.offsets(x.shape[1]))
        count, sides, d = probes.shape
        probe_f, slopes, curvatures, _, probe_gradient = function(
            probes.reshape(-1, d), cells.repeat(sides), strict=False
        )
        found = gaps(f[:, None], gradient[:, None], probe_f.reshape(count, sides), probe_gradient.reshape(probes.shape))
        differentiable = is_differentiable(f, gradient, *found)
        steepest = np.fmax.reduce(
            slopes.reshape(count, -1, corners.DIRECTIONS)[:, corners.DISTANCES.index(corners.NEAR)], axis=1
        )
        least = least_of_all_sides(_least_eigenvalues(curvatures).reshape(count, sides))
        grad_norm = np.where(differentiable, grad_norm, np.maximum(grad_norm, steepest))
        return np.column_stack([grad_norm, np.where(differentiable, least, np.nan)])

    def measure(self, cells: np.ndarray, x: np.ndarray, *, curvature: bool = False) -> np.ndarray:
        """For each row of x: f, the gradient norm and lambda_min, which may be NaN without `curvature`."""
        function = self.function(curvature)
        found, on_corner = np.empty((len(x), 3)), np.empty(len(x), bool)
        for chunk in function.chunks(len(x)):
            f, grad_norm, curvatures, on_corner[chunk], _ = function(x[chunk], cells[chunk], strict=False)
            found[chunk] = np.column_stack([f, grad_norm, _least_eigenvalues(curvatures)])
        if on_corner.any():
            # Many runs may sit on one corner, as all do at a start there.
            keys = [(cells[k], x[k].tobytes()) for k in np.flatnonzero(on_corner)]
            examples = dict(zip(keys, np.flatnonzero(on_corner), strict=True))
            distinct = np.array(list(examples.values()))
            for chunk in function.chunks(len(distinct), points_each=len(corners.DISTANCES) * corners.DIRECTIONS):
                with np.errstate(all="ignore"):
                    found[distinct[chunk], 1:] = self._on_corners(function, cells[distinct[chunk]], x[distinct[chunk]])
            found[on_corner] = found[[examples[key] for key in keys]]
        return found
