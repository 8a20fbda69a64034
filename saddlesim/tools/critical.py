"""Finds the critical points of a landscape, so that a run can start on one of its saddles."""

from typing import Any

import numpy as np
import pandas as pd

from saddlesim.components.blame import blamed
from saddlesim.components.iterate import Iterate
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import require_dense
from saddlesim.engine.mapping import Mapping
from saddlesim.errors import InputError

_ITERATIONS = 300


def _derivatives(landscape: Landscape, x: Any) -> list[Any]:
    here = Iterate(landscape, None, None, x)
    return [here.f, here.gradient, here.hessian]


def _descend(landscape: Landscape, x: np.ndarray) -> tuple[np.ndarray, ...]:
    """Levenberg and Marquardt's method on |grad f|^2, which finds saddles as readily as minima."""
    derivatives = Mapping(_derivatives, [landscape], landscape.d, 1 if landscape.costly else 4)

    def at(x: np.ndarray) -> list[np.ndarray]:
        f, g, H = derivatives(x)
        size = np.linalg.norm(g, axis=1)
        return [x, f, g, H, np.where(np.isfinite(f + size + H.sum(axis=(1, 2))), size, np.inf)]

    best = at(x)
    best = [part[np.isfinite(best[-1])] for part in best]
    damping, moving = np.full(len(best[0]), 1e-2), np.arange(len(best[0]))
    for _ in range(_ITERATIONS):
        x, _, g, H, size = (part[moving] for part in best)
        values, vectors = np.linalg.eigh(H)
        gains = values / (values**2 + (damping[moving] * size + 1e-300)[:, None])
        trial = at(landscape.project(x - np.einsum("nij,nj,nkj,nk->ni", vectors, gains, vectors, g, optimize=True)))
        better = trial[-1] < size
        for part, new in zip(best, trial, strict=True):
            part[moving[better]] = new[better]
        damping[moving] *= np.where(better, 0.3, 8.0)
        moving = moving[(damping[moving] < 1e12) & (best[-1][moving] > 0)]
        if not len(moving):
            break
    return tuple(best)


def _kind(spectrum: np.ndarray) -> str:
    if spectrum[0] < 0:
        return "maximum" if spectrum[-1] < 0 else "saddle"
    return "minimum" if spectrum[0] > 0 else "degenerate"


def search(landscape: Landscape, radius: float, tries: int, seed: int) -> pd.DataFrame:
    require_dense(landscape.d, "the search")
    if not (0 < radius < np.inf and 1 <= tries * landscape.d**2 <= 10**8):
        raise InputError("radius must be positive, and tries between 1 and 1e8 / d^2")
    centre = landscape.project(landscape.default_start() if landscape.start is None else landscape.start)
    random = np.random.default_rng(seed)
    offsets = radius * random.uniform(-1, 1, (tries, landscape.d)) * np.linspace(0, 1, tries)[:, None] ** 0.5
    with np.errstate(all="ignore"), blamed():
        x, f, _, H, size = _descend(landscape, landscape.project(centre + offsets))
    spectra = np.linalg.eigvalsh(H)
    scale = np.maximum(np.abs(spectra).max(axis=1, initial=0), 1e-4)
    spectra[np.abs(spectra) < 1e-7 * scale[:, None]] = 0
    found = np.flatnonzero((size <= 1e-10 * scale * radius) & (np.abs(x - centre).max(axis=1, initial=0) <= 3 * radius))
    kept: list[int] = []
    for k in found[np.argsort(np.linalg.norm(x[found] - centre, axis=1))]:
        same = np.abs(x[kept] - x[k]).max(axis=1) < 1e-5 * radius
        # Where the Hessian is singular there may be a whole ring of such points, and one stands for all.
        alike = np.isclose(f[kept], f[k], atol=1e-9) & ((spectra[kept] == 0).any(axis=1) & (spectra[k] == 0).any())
        if not (same | alike).any():
            kept.append(k)
    x = np.where(np.abs(x) < 1e-12 * radius, 0.0, x)
    rows = [
        (_kind(spectra[k]), f[k], x[k].tolist(), spectra[k].tolist())
        for k in sorted(kept, key=lambda k: (-round(f[k], 9), *x[k].round(6)))
    ]
    return pd.DataFrame(rows, columns=["kind", "f", "x", "eigenvalues"])


def critical_points(
    landscape: Landscape, radius: float = 2.0, tries: int = 500, seed: int = 0, **variables: Any
) -> pd.DataFrame:
    """The critical points found from starts within `radius` of the landscape's own, highest first.

    Each has its kind, f, x and the Hessian's eigenvalues. A search can miss points: for many, raise
    `tries`. `variables` give values to any sweep variables in the landscape's parameters.
    """
    with blamed():
        return search(landscape.resolve(variables), radius, tries, seed)
