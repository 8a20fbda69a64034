"""Estimates with 95% intervals, from samples in which a run that never arrived is infinite.

All runs of a cell share one budget, so the empirical distribution is the Kaplan-Meier estimate.
Samples lie along the last axis.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

TAIL = 0.025  # the probability beyond each end of an interval
_FEWEST_ARRIVALS = 5  # fewer say too little about how early a run can arrive


class Estimate(NamedTuple):
    """A value and the ends of its 95% interval, or arrays of them."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def quantile(ordered: np.ndarray, share: float) -> np.ndarray:
    """A quantile of a sorted sample, or NaN if the sample holds one.

    It is the least value at or below which this share of the sample lies. Where exactly this share
    lies below a gap, it is the middle of the gap, unless the gap's upper end is infinite.
    """
    runs = ordered.shape[-1]
    rank = round(runs * share, 9)  # 100 * 0.07 is a little above 7
    below = ordered[..., max(int(np.ceil(rank)) - 1, 0)]
    above = ordered[..., min(int(rank), runs - 1)]
    value = np.where(np.isfinite(above), below / 2 + above / 2, below)
    has_nan = np.isnan(ordered[..., -1])  # sorting puts NaN last
    return np.where(has_nan, np.nan, value)


@cache
def _interval_ranks(runs: int, share: float) -> tuple[int, int]:
    """The indices of the order statistics that enclose a quantile. A small sample may have no such index."""
    binomial_cdf = special.bdtr(np.arange(runs + 1), runs, share)
    first = np.searchsorted(binomial_cdf, TAIL, side="right") - 1
    last = np.searchsorted(binomial_cdf, 1 - TAIL)
    return int(first), int(last)


def quantile_estimate(ordered: np.ndarray, share: float = 0.5) -> Estimate:
    """A quantile of a sorted sample. Its interval is a pair of order statistics, which assumes no distribution."""
    runs = ordered.shape[-1]
    value = quantile(ordered, share)
    first, last = _interval_ranks(runs, share)
    low = ordered[..., first] if first >= 0 else -np.inf
    high = ordered[..., last] if last < runs else np.inf
    unknown = np.isnan(value)
    return Estimate(value, np.where(unknown, np.nan, low), np.where(unknown, np.nan, high))


def _skewed_reach(student: float, skewness: np.ndarray, runs: int) -> np.ndarray:
    """How many standard errors a mean's interval reaches upwards: Student's number, or Hall's if that is more.

    A sample that misses a long tail has both a low mean and a low deviation. Hall's transformation
    ((1 + a t)^3 - 1) / (3 a) + a / 2 removes that skewness from the t statistic, and this inverts it.
    """
    a = skewness / (3 * np.sqrt(runs))
    hall = (1 - np.cbrt(1 - 3 * a * (student + a / 2))) / a
    return np.where(a > 1e-9, np.maximum(hall, student), student)


def mean_estimate(sample: np.ndarray) -> Estimate:
    """The mean, with Student's interval, lengthened on the side to which the sample is skewed."""
    runs = sample.shape[-1]
    with np.errstate(all="ignore"):
        mean = sample.mean(axis=-1)
        if runs < 2:
            return Estimate(mean, mean - np.inf, mean + np.inf)
        centred = sample - mean[..., np.newaxis]
        deviation = sample.std(axis=-1)
        standardised = centred / deviation[..., np.newaxis]
        skewness = (standardised * standardised * standardised).mean(axis=-1)
        error = deviation / np.sqrt(runs - 1)
        student = special.stdtrit(runs - 1, 1 - TAIL)
        below, above = _skewed_reach(student, -skewness, runs), _skewed_reach(student, skewness, runs)
        return Estimate(mean, mean - below * error, mean + above * error)


def restricted_mean_estimate(times: np.ndarray, budget: np.ndarray) -> Estimate:
    """The mean of min(time, budget), with an interval between 0 and the budget.

    With few arrivals the sample's spread says little, and with none it is zero. The interval then also
    allows that the largest share of runs which the sample could have missed arrives at once.
    """
    runs = times.shape[-1]
    limit = budget[..., np.newaxis]
    mean, low, high = mean_estimate(np.minimum(times, limit))
    arrivals = (times < limit).sum(axis=-1)
    missed = share_estimate(np.array(0), runs).high
    low = np.where(arrivals < min(_FEWEST_ARRIVALS, runs), np.minimum(low, (1 - missed) * mean), low)
    return Estimate(mean, np.maximum(low, 0), np.minimum(high, budget))


def share_estimate(count: np.ndarray, runs: int) -> Estimate:
    """The share `count / runs`, with Clopper and Pearson's exact interval."""
    low = np.where(count > 0, special.betaincinv(np.maximum(count, 1), runs - count + 1, TAIL), 0.0)
    high = np.where(count < runs, special.betaincinv(count + 1, np.maximum(runs - count, 1), 1 - TAIL), 1.0)
    return Estimate(count / runs, low, high)


def survival(times: np.ndarray) -> tuple[np.ndarray, Estimate]:
    """Each distinct finite time, and the share of runs that have not arrived by then."""
    distinct, arrivals = np.unique(times[np.isfinite(times)], return_counts=True)
    return distinct, share_estimate(len(times) - np.cumsum(arrivals), len(times))


def envelope(latest: Estimate, soonest: Estimate) -> Estimate:
    """An estimate whose interval holds at whatever time the censored runs would have arrived.

    Parameters
    ----------
    latest
        The estimate if they never arrive. It gives the value.
    soonest
        The estimate if they arrive at the step at which they were cut short.
    """
    unbounded = np.isnan(latest.value) & ~np.isnan(soonest.value)
    low = np.where(unbounded, -np.inf, np.minimum(latest.low, soonest.low))
    high = np.where(unbounded, np.inf, np.maximum(latest.high, soonest.high))
    return Estimate(latest.value, low, high)
