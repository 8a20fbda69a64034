"""The least of several noisy estimates: which others could be the true least, and how much too low it may be.

The least estimate is partly the luckiest one. Resampling it again repeats that luck, so on a flat
optimum the plain bootstrap lies below the truth. Arrays here are draws (see `resampling`), with a
column for each candidate.
"""

import numpy as np

from saddlesim.analysis.censored import TAIL
from saddlesim.scenario.queries import Statistic

# Luck inflates the gaps to the winner too, so each is taken at this quantile of its resamples.
_GAP_QUANTILE = 0.05
# A much noisier rival says little about the winner's own error, so its spread is cut to this multiple of the winner's.
_MOST_SPREAD = 1.5


def _gaps(draws: np.ndarray, winner: int, share: float) -> np.ndarray:
    """A low quantile of each candidate's excess over the winner, from paired resamples."""
    with np.errstate(invalid="ignore"):
        excess = draws[1:] - draws[1:, [winner]]
    return np.quantile(np.where(np.isnan(excess), 0, excess), share, axis=0, method="lower")


def contenders(draws: np.ndarray, winner: int) -> np.ndarray:
    """Which candidates are not significantly worse than the winner, by one-sided tests with Bonferroni's correction."""
    rivals = max(draws.shape[1] - 1, 2)
    return _gaps(draws, winner, 2 * TAIL / rivals) <= 0


def corrected(draws: np.ndarray, winner: int, least: float, statistic: Statistic) -> np.ndarray:
    """Draws of the least value, raised by the luck that the winner may have had.

    Among equal candidates, the winner's estimate is too low by the largest of their errors. So each
    resample takes the largest error among the contenders, less each one's gap to the winner.
    With no contender but the winner, that is an ordinary bootstrap.

    Parameters
    ----------
    draws
        Those of every candidate.
    winner
        The column with the least estimate, which is finite.
    least
        The estimate of the least value. It may have been refined between candidates.
    statistic
        What the draws are of.
    """
    kept = np.flatnonzero(contenders(draws, winner) & np.isfinite(draws[0]) | (np.arange(draws.shape[1]) == winner))
    winner = int(np.searchsorted(kept, winner))
    draws = draws[:, kept]
    # The error of a positive quantity grows with it, so a lucky winner also looks too precise, except in logarithms.
    in_logs = not (draws <= 0).any()
    scaled = np.log(draws) if in_logs else draws
    errors = scaled - scaled[0]
    if statistic == "mean":
        # A mean that misses a long tail errs far downwards, so the truth lies as far upwards. A median's
        # resamples are order statistics, which enclose the truth as they stand.
        errors = np.where(np.isfinite(errors), -errors, errors)
    with np.errstate(all="ignore"):
        lower, upper = np.quantile(errors[1:], [0.1, 0.9], axis=0, method="nearest")
        spread = upper - lower
        shrunk = errors * np.fmin(1, _MOST_SPREAD * spread[winner] / spread)
        luck = shrunk - np.maximum(_gaps(scaled, winner, _GAP_QUANTILE), 0)
    rivals_luck = np.where(np.isfinite(luck), luck, -np.inf).max(axis=1)
    error = np.maximum(errors[:, winner], rivals_luck)
    return least * np.exp(error) if in_logs else least + error
