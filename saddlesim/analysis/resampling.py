"""The bootstrap. Run i has the same random streams in every cell, so whole indices are resampled.

A *draws* array has the estimate in its first row and one resample in each of the others.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy import special

from saddlesim.analysis.censored import TAIL, Estimate, quantile
from saddlesim.scenario.queries import Statistic

RESAMPLES = 1000
_FEWEST_RUNS = 6  # resampling fewer would give an interval that is far too narrow
_INDICES_AT_ONCE = 2**21
_SPARE_DRAWS = 3  # with cells of several sizes, so many times the largest are drawn
# The variance of an exponential sample is known as well as that of a normal one with a quarter of the runs.
# That of a median rests on the few runs near the middle; its number is set by `benchmarks/coverage.py`.
_RUNS_PER_DEGREE_OF_FREEDOM = {"mean": 4, "median": 2}
_FEWEST_DEGREES_OF_FREEDOM = 7  # below this the allowance for heavy tails would swamp the interval


def _estimate_of(sample: np.ndarray, statistic: Statistic) -> np.ndarray:
    with np.errstate(all="ignore"):
        return sample.mean() if statistic == "mean" else quantile(np.sort(sample), 0.5)


def _statistic(sample: np.ndarray, indices: np.ndarray, statistic: Statistic) -> np.ndarray:
    """The statistic of the runs that each row of `indices` picks."""
    if statistic == "mean":
        with np.errstate(all="ignore"):
            return sample.take(indices).mean(axis=-1)
    # Sorting takes most of a large fit's time, and small integers sort faster than floats.
    runs = len(sample)
    order = np.argsort(sample)
    if np.isnan(sample[order[-1]]):
        return np.full(len(indices), np.nan)
    ranks = np.argsort(order).astype(np.int32).take(indices)
    ranks.sort()
    middle_two = sample[order][ranks[..., [(runs - 1) // 2, runs // 2]]]
    return quantile(middle_two, 0.5)


@cache
def _expansion(runs: int, statistic: Statistic) -> float:
    """The bootstrap takes the sample's spread for the true one. This is Student's allowance for that, as a factor."""
    freedom = max((runs - 1) / _RUNS_PER_DEGREE_OF_FREEDOM[statistic], min(runs - 1, _FEWEST_DEGREES_OF_FREEDOM))
    return float(np.sqrt(runs / (runs - 1)) * special.stdtrit(freedom, 1 - TAIL) / special.ndtri(1 - TAIL))


def _expanded(resamples: np.ndarray, value: float, factor: float, positive: bool) -> np.ndarray:
    """Move the resamples away from the estimate: in logarithms if the sample is positive, so that they stay so."""
    if not np.isfinite(value):
        return resamples
    if positive and value > 0:
        return value * (resamples / value) ** factor
    return value + factor * (resamples - value)


def _resampled_indices(draws: np.ndarray, runs: int) -> np.ndarray:
    """From each row of draws of an index, the first `runs` that are below `runs`.

    So a cell of any size gets a true resample, and picks its runs about as often as a larger cell picks the same ones.
    """
    if draws.shape[1] == runs:
        return draws
    firsts = np.argsort(draws >= runs, axis=1, kind="stable")[:, :runs]
    return np.take_along_axis(draws, firsts, axis=1) % runs  # a row may, very rarely, have too few


def resample(samples: Sequence[np.ndarray], statistic: Statistic, sizes: Sequence[int]) -> np.ndarray:
    """Draws of a statistic, with a column for each sample. A sample that is too small has NaN for its resamples.

    The resamples are spread out a little, since percentiles of the plain ones cover too seldom.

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
    draws[0] = [_estimate_of(sample, statistic) for sample in samples]
    resamples = draws[1:]
    random = np.random.default_rng(0)
    length = max(sizes) * (1 if len(set(sizes)) == 1 else _SPARE_DRAWS)
    rows_at_once = max(1, _INDICES_AT_ONCE // length)
    for first in range(0, RESAMPLES, rows_at_once):
        rows = min(rows_at_once, RESAMPLES - first)
        indices_for = cache(partial(_resampled_indices, random.integers(max(sizes), size=(rows, length))))
        for column, sample in enumerate(samples):
            runs = len(sample)
            if runs < _FEWEST_RUNS:
                continue
            plain = _statistic(sample, indices_for(runs), statistic)
            factor = _expansion(runs, statistic)
            resamples[first : first + rows, column] = _expanded(plain, draws[0, column], factor, sample.min() >= 0)
    return draws


def estimate(draws: np.ndarray) -> Estimate:
    """The estimate with its percentile interval. A resample with no value counts against both of its ends."""
    resamples = draws[1:]
    unknown = np.isnan(resamples)
    low = np.quantile(np.where(unknown, -np.inf, resamples), TAIL, axis=0, method="lower")
    high = np.quantile(np.where(unknown, np.inf, resamples), 1 - TAIL, axis=0, method="higher")
    return Estimate(draws[0], low, high)


class Readings(NamedTuple):
    """Draws of one quantity under two readings of the data, between which the truth lies.

    `plain` takes each best cell to be truly the best, and `corrected` takes it to have been lucky
    (see `selection_bias`). Where nothing was tuned they are the same array.
    """

    plain: np.ndarray
    corrected: np.ndarray

    def map(self, function: Callable[[np.ndarray], np.ndarray]) -> Readings:
        """The readings of a function of the draws, such as a slope."""
        plain = function(self.plain)
        return Readings(plain, plain if self.corrected is self.plain else function(self.corrected))

    def divided_by(self, divisor: Readings) -> Readings:
        """The readings of a ratio, from paired resamples."""
        with np.errstate(all="ignore"):
            return Readings(self.plain / divisor.plain, self.corrected / divisor.corrected)

    def estimate(self) -> Estimate:
        """The estimate, with an interval that holds those of both readings."""
        plain, corrected = estimate(self.plain), estimate(self.corrected)
        return Estimate(plain.value, np.minimum(plain.low, corrected.low), np.maximum(plain.high, corrected.high))
