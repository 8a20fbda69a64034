"""The bootstrap. Run i has the same random streams in every cell, so whole indices are resampled.

A *draws* array has the estimate in its first row and one resample in each of the others.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from saddlesim.analysis.censored import TAIL, Estimate, quantile
from saddlesim.scenario.queries import Statistic

RESAMPLES = 1000
_FEWEST_RUNS = 6  # resampling fewer would give an interval that is far too narrow
_INDICES_AT_ONCE = 2**21


def _statistic(values: np.ndarray, statistic: Statistic) -> np.ndarray:
    with np.errstate(all="ignore"):
        return values.mean(axis=-1) if statistic == "mean" else quantile(np.sort(values), 0.5)


def _resampled_indices(sizes: Sequence[int], rows: int, random: np.random.Generator) -> np.ndarray:
    """Rows of indices of which the first n are below n, for each size n. So each cell can take its own share."""
    edges = sorted({0, *sizes})
    return np.hstack([random.integers(low, high, (rows, high - low)) for low, high in pairwise(edges)])


def resample(samples: Sequence[np.ndarray], statistic: Statistic, sizes: Sequence[int]) -> np.ndarray:
    """Draws of a statistic, with a column for each sample. A sample that is too small has NaN for its resamples.

    Parameters
    ----------
    samples
        For each cell, its values by run.
    statistic
        "median" or "mean".
    sizes
        The numbers of runs that cells have, in the whole result. Calls with the same sizes draw the
        same indices, so their draws are paired row by row.
    """
    draws = np.full((1 + RESAMPLES, len(samples)), np.nan)
    draws[0] = [_statistic(sample, statistic) for sample in samples]
    resamples = draws[1:]
    random = np.random.default_rng(0)
    rows_at_once = max(1, _INDICES_AT_ONCE // max(sizes))
    for first in range(0, RESAMPLES, rows_at_once):
        rows = min(rows_at_once, RESAMPLES - first)
        indices = _resampled_indices(sizes, rows, random)
        for column, sample in enumerate(samples):
            if len(sample) >= _FEWEST_RUNS:
                resamples[first : first + rows, column] = _statistic(sample[indices[:, : len(sample)]], statistic)
    return draws


def estimate(draws: np.ndarray) -> Estimate:
    """The estimate with its percentile interval. A resample with no value counts against both of its ends."""
    resamples = draws[1:]
    unknown = np.isnan(resamples)
    low = np.quantile(np.where(unknown, -np.inf, resamples), TAIL, axis=0, method="lower")
    high = np.quantile(np.where(unknown, np.inf, resamples), 1 - TAIL, axis=0, method="higher")
    return Estimate(draws[0], low, high)
