"""Estimates with 95% intervals, from samples in which a run that never arrived is infinite.

All runs of a cell share one budget, so the empirical distribution is the Kaplan-Meier estimate.
Samples lie along the last axis.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

TAIL = 0.025  # the probability beyond each end of an interval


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


def mean_estimate(sample: np.ndarray) -> Estimate:
    """The mean, with Student's interval."""
    runs = sample.shape[-1]
    with np.errstate(all="ignore"):
        mean = sample.mean(axis=-1)
        if runs > 1:
            half_width = special.stdtrit(runs - 1, 1 - TAIL) * sample.std(axis=-1, ddof=1) / np.sqrt(runs)
        else:
            half_width = np.inf
        return Estimate(mean, mean - half_width, mean + half_width)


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
