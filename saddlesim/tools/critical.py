"""Finds the critical points of a landscape, so that a run can start on one of its saddles."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from saddlesim.arrays import Array
from saddlesim.compiler.blame import blamed
from saddlesim.compiler.passes import corners
from saddlesim.components.iterate import Iterate
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import require_dense
from saddlesim.components.point import gaps, is_differentiable, least_of_all_sides
from saddlesim.engine.compiled import CompiledFunction
from saddlesim.errors import InputError

_ITERATIONS = 300
_MOST_ENTRIES = 10**8  # of all the tries' Hessians
# The first line is relative to curvatures, and the others to the search's radius.
_NULL_CURVATURE, _NULL_SLOPE, _SIDES_AGREE, _ROUNDING = 1e-7, 1e-10, 1e-5, 1e-13
_SAME_PLACE, _ZERO_COORDINATE, _FARTHEST = 1e-5, 1e-12, 3
_WALK = np.geomspace(1e-3, 2 * _FARTHEST, 32)


@dataclass
class _Points:
    """Each array has one entry for each point. `slope` is the gradient's norm, or infinite outside the domain."""

    x: np.ndarray
    f: np.ndarray
    gradient: np.ndarray
    hessian: np.ndarray
    slope: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> _Points:
        return _Points(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def __setitem__(self, chosen: np.ndarray, others: _Points) -> None:
        for field in fields(self):
            getattr(self, field.name)[chosen] = getattr(others, field.name)


def _derivatives(landscape: Landscape, x: Array) -> list[object]:
    here = Iterate(landscape, None, None, x)
    return [here.f, here.gradient, here.hessian]


def _kind(eigenvalues: np.ndarray) -> str:
    """From those of one Hessian, or of those on all sides of a corner."""
    if np.isnan(eigenvalues).any():
        return "corner"
    if eigenvalues.min() < 0 < eigenvalues.max():
        return "saddle"
    if eigenvalues.all():
        return "minimum" if eigenvalues.min() > 0 else "maximum"
    return "degenerate"


class _Search:
    def __init__(self, landscape: Landscape, radius: float, tries: int, seed: int) -> None:
        self._landscape, self._radius = landscape, radius
        self._function = CompiledFunction(_derivatives, [landscape], landscape.d, components=[landscape])
        self._centre = landscape.project(landscape.default_start() if landscape.start is None else landscape.start)
        # The starts thin out away from the centre, and the first is the centre itself.
        reach = radius * np.sqrt(np.linspace(0, 1, tries))[:, None]
        offsets = reach * np.random.default_rng(seed).uniform(-1, 1, (tries, landscape.d))
        starts = self._at(landscape.project(self._centre + offsets))
        self._starts = starts[np.isfinite(starts.slope)]
        self._usual_curvature = min(1.0, np.abs(self._starts.hessian).max(initial=0))

    def _at(self, x: np.ndarray) -> _Points:
        f, gradient, hessian = self._function(x, strict=False)
        slope = np.linalg.norm(gradient, axis=1)
        is_inside = np.isfinite(f + slope + hessian.sum(axis=(1, 2)))
        return _Points(x, f, gradient, hessian, np.where(is_inside, slope, np.inf))

    def _descend(self) -> _Points:
        """Levenberg and Marquardt's method on |grad f|^2, which finds saddles as readily as minima."""
        best = self._starts
        damping, moving = np.full(len(best.x), 1e-2), np.arange(len(best.x))
        for _ in range(_ITERATIONS):
            now = best[moving]
            values, vectors = np.linalg.eigh(now.hessian)
            gains = values / (values**2 + (damping[moving] * now.slope + 1e-300)[:, None])
            steps = np.einsum("nij,nj,nkj,nk->ni", vectors, gains, vectors, now.gradient, optimize=True)
            trial = self._at(self._landscape.project(now.x - steps))
            better = trial.slope < now.slope
            best[moving[better]] = trial[better]
            damping[moving] *= np.where(better, 0.3, 8.0)
            moving = moving[(damping[moving] < 1e12) & (best.slope[moving] > 0)]
            if not len(moving):
                break
        return best

    def _negligible(self, spectra: np.ndarray, share: float) -> np.ndarray:
        """A share of each point's curvature, or else the rounding in a far stiffer direction."""
        largest = np.abs(spectra).max(axis=-1, initial=0)
        scale = np.clip(largest, 1e-4 * self._usual_curvature, self._usual_curvature)
        return np.maximum(share * scale, _ROUNDING * largest)

    def _rounded(self, spectra: np.ndarray) -> np.ndarray:
        return np.where(np.abs(spectra) < self._negligible(spectra, _NULL_CURVATURE)[..., None], 0.0, spectra)

    def _is_flat(self, slopes: np.ndarray, spectra: np.ndarray) -> np.ndarray:
        return slopes <= self._negligible(spectra, _NULL_SLOPE) * self._radius

    def _is_on_a_tail(self, x: np.ndarray, hessian: np.ndarray) -> bool:
        """Far out on exp(-x^2) the gradient is too small to tell from 0, but only going one way, or every way.

        At a true critical point the slope returns on both sides, or on neither along a line of such points.
        """
        spectrum, vectors = np.linalg.eigh(hessian)
        ways = vectors.T[self._rounded(spectrum) == 0]
        stays_flat = np.empty((len(ways), 2), bool)
        for k, side in np.ndindex(stays_flat.shape):
            walk = x + (-1) ** side * self._radius * _WALK[:, None] * ways[k]
            stays_flat[k, side] = self._is_flat(self._at(walk).slope, spectrum).all()
        is_one_sided = np.any(stays_flat[:, 0] != stays_flat[:, 1])
        return bool(is_one_sided or (len(ways) == len(x) and stays_flat.all()))

    def _spectra_around(self, x: np.ndarray) -> np.ndarray:
        """The Hessian's eigenvalues as one row, or as a row for each side if these differ. NaN at a kink or a jump."""
        here, probes = self._at(x[None]), self._at(corners.probe(x, corners.offsets(len(x))))
        found = gaps(here.f, here.gradient, probes.f, probes.gradient)
        if not (is_differentiable(here.f[0], here.gradient[0], *found) and np.isfinite(probes.slope).all()):
            return np.full((1, len(x)), np.nan)
        own, around = np.linalg.eigvalsh(here.hessian), np.linalg.eigvalsh(probes.hessian)
        if np.isnan(least_of_all_sides(around[:, 0])):
            return np.full((1, len(x)), np.nan)
        sides = around[-corners.DIRECTIONS :]
        agree = np.abs(sides - own).max() <= _SIDES_AGREE * max(np.abs(own).max(), self._usual_curvature)
        return self._rounded(own if agree else sides)

    def _distinct(self, points: _Points) -> list[int]:
        """Those that are critical, without repeats, by their indices."""
        spectra = self._rounded(np.linalg.eigvalsh(points.hessian))
        is_singular = np.count_nonzero(spectra, axis=1) < self._landscape.d
        offsets = points.x - self._centre
        is_near = np.abs(offsets).max(axis=1, initial=0) <= _FARTHEST * self._radius
        candidates = np.flatnonzero(self._is_flat(points.slope, spectra) & is_near)
        kept: list[int] = []
        for k in candidates[np.argsort(np.linalg.norm(offsets[candidates], axis=1))]:
            is_same = np.abs(points.x[kept] - points.x[k]).max(axis=1) < _SAME_PLACE * self._radius
            # Where the Hessian is singular there may be a whole ring of such points, and one stands for all.
            is_alike = np.isclose(points.f[kept], points.f[k], atol=1e-9) & is_singular[kept] & is_singular[k]
            if not (is_same | is_alike).any() and not self._is_on_a_tail(points.x[k], points.hessian[k]):
                kept.append(k)
        return kept

    def table(self) -> pd.DataFrame:
        points = self._descend()
        points.x[np.abs(points.x) < _ZERO_COORDINATE * self._radius] = 0.0
        rows = []
        for k in sorted(self._distinct(points), key=lambda k: (-round(points.f[k], 9), *points.x[k].round(6))):
            spectra = self._spectra_around(points.x[k])
            lowest_side = spectra[np.argmin(spectra[:, 0])]
            rows.append((_kind(spectra), points.f[k], points.x[k].tolist(), lowest_side.tolist()))
        return pd.DataFrame(rows, columns=["kind", "f", "x", "eigenvalues"])


def search(landscape: Landscape, radius: float, tries: int, seed: int) -> pd.DataFrame:
    """`critical_points`, for a landscape that is already resolved."""
    require_dense(landscape.d, "the search")
    if not (0 < radius < np.inf and 1 <= tries * landscape.d**2 <= _MOST_ENTRIES):
        raise InputError("radius must be positive, and tries between 1 and 1e8 / d^2")
    with np.errstate(all="ignore"), blamed():
        return _Search(landscape, radius, tries, seed).table()


def critical_points(
    landscape: Landscape, radius: float = 2.0, tries: int = 500, seed: int = 0, **variables: float | str
) -> pd.DataFrame:
    """The critical points that a search finds, highest first. A search can miss some: for many, raise `tries`.

    Parameters
    ----------
    landscape
        The function.
    radius, tries, seed
        The search starts from `tries` random points within `radius` of the landscape's own start.
    **variables
        Values for any sweep variables in the landscape's parameters.

    Returns
    -------
    DataFrame
        `kind`, `f`, `x` and the Hessian's `eigenvalues`. A "saddle" has eigenvalues of both signs. A point
        is "degenerate" if a zero among them leaves its kind open, and a "corner" if its derivatives could not
        be computed.
        Where the Hessian differs between the sides of a point, all sides decide the kind, and the
        eigenvalues are those of the side that curves down most.

    Examples
    --------
    >>> import saddlesim as ss
    >>> ss.critical_points(ss.Formula("x1^2 + (x2^2 - 1)^2"))["kind"].tolist()
    ['saddle', 'minimum', 'minimum']
    """
    with blamed():
        return search(landscape.resolve(variables), radius, tries, seed)
