"""The moments and the tails of very many normal draws, as a kernel makes them."""

import numpy as np
from scipy import stats

from saddlesim.arrays import Array
from saddlesim.compiler.streams import Stream, as_integers
from saddlesim.engine.compiled import CompiledFunction
from saddlesim.lanes.seeding import stream_states

RUNS, DRAWS = 500_000, 4000
TAILS = (3, 4, 5, 5.5, 6)
# Of z, z^2, z^3 and z^4; then of the product of two successive draws, and of that of their squares less 1.
MEANS, VARIANCES = (0, 1, 0, 3, 0, 0), (1, 2, 15, 96, 1, 4)
NAMES = ("z", "z^2", "z^3", "z^4", "z z'", "(z^2 - 1)(z'^2 - 1)")


def _statistics(_: None, state: Array) -> list[object]:
    z = Stream(as_integers(state)).standard_normal(DRAWS)
    excess = z**2 - 1
    means = [np.mean(term) for term in (z, z**2, z**3, z**4, z[1:] * z[:-1], excess[1:] * excess[:-1])]
    return [np.stack(means), np.stack([np.sum(np.abs(z) > k) for k in TAILS]), np.max(np.abs(z))]


def normals() -> None:
    states = stream_states(0, np.arange(RUNS), "noise").view(float)
    means, counts, largest = CompiledFunction(_statistics, [None], 4, width=16)(states)
    total = RUNS * DRAWS
    print(f"{total:.0e} normals; the largest is {largest.max():.2f}. Errors in standard errors (target: under 4):")
    for name, found, mean, variance in zip(NAMES, means.mean(axis=0), MEANS, VARIANCES, strict=True):
        print(f"  mean of {name}: {(found - mean) / np.sqrt(variance / total):+.2f}")
    for k, count in zip(TAILS, counts.sum(axis=0), strict=True):
        expected = 2 * stats.norm.sf(k) * total
        print(f"  beyond {k}: {count:,} against {expected:,.1f}, {(count - expected) / np.sqrt(expected):+.2f}")
