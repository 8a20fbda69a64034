"""The summary: one row of statistics for each cell."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from saddlesim.analysis.censored import (
    Estimate,
    mean_estimate,
    quantile_estimate,
    restricted_mean_estimate,
    share_estimate,
)
from saddlesim.analysis.samples import Samples
from saddlesim.errors import InputError
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def summarise(tables: Tables, quantiles: Iterable[float] = (0.25, 0.75)) -> pd.DataFrame:
    """One row for each cell, with estimates and intervals for its times, its measures and f.

    A quantile that was not reached is infinite. A cell that still lacks runs has no estimates.

    Parameters
    ----------
    tables
        The result.
    quantiles
        Those of `steps` to give beside the median.
    """
    shares = list(quantiles)
    if not all(0 < share < 1 for share in shares):
        raise InputError("quantiles must lie between 0 and 1")
    cells = tables.cells
    statistics = {columns.RUNS: tables.counts, columns.MAX_STEPS: cells[columns.MAX_STEPS].to_numpy()}
    if columns.LEAP in cells and columns.LEAP not in tables.keys:
        statistics[columns.LEAP] = cells[columns.LEAP].to_numpy()
    for status in (columns.CENSORED, columns.DIVERGED):
        statistics[status] = np.bincount(tables.positions[tables.has_status(status)], minlength=len(cells))
    for quantity in [*tables.times, *tables.measures, columns.F]:
        statistics |= _statistics_of(tables, quantity, shares)
    from_theory = [name for name in cells if name == columns.F_STAR or columns.is_predicted(name)]
    parts = [cells[tables.keys], pd.DataFrame(statistics, index=cells.index), cells[from_theory]]
    return pd.concat(parts, axis=1).reset_index(drop=True)


def lost_to_divergence(tables: Tables, quantiles: Iterable[float] = ()) -> dict[str, np.ndarray]:
    """For each statistic of the summary, the cells in which runs that diverged make it infinite, whatever the budget.

    It is empty if no run diverged.
    """
    has_diverged = np.isin(np.arange(len(tables.cells)), tables.positions[tables.has_status(columns.DIVERGED)])
    if not has_diverged.any():
        return {}
    return {
        name: has_diverged & (values == np.inf)
        for quantity in [*tables.times, *tables.measures, columns.F]
        for name, values in _statistics_of(tables, quantity, list(quantiles), soonest=True).items()
    }


def _statistics_of(tables: Tables, quantity: str, shares: list[float], soonest: bool = False) -> dict[str, np.ndarray]:
    """The summary's columns for one quantity of the runs. `soonest` is as for `Samples`."""
    blocks = list(Samples(tables, quantity, soonest).blocks())
    if not blocks:
        # A block of no cells, of two runs each, still gives every column its name.
        blocks = [(np.empty(0, int), np.empty((0, 2)))]
    budgets = tables.cells[columns.MAX_STEPS].to_numpy()
    found: dict[str, np.ndarray] = {}
    for positions, sample in blocks:
        if quantity in tables.times:
            estimates = _of_a_time(sample, budgets[positions], shares if quantity == columns.STEPS else [])
        else:
            estimates = {columns.MEDIAN: quantile_estimate(np.sort(sample))}
            if quantity != columns.F:
                estimates[columns.MEAN] = mean_estimate(sample)
        for statistic, estimate in estimates.items():
            names = columns.with_interval(columns.statistic(quantity, statistic))
            for name, values in zip(names, estimate, strict=True):
                if name not in found:
                    found[name] = np.full(len(tables.cells), np.nan)
                found[name][positions] = values
    return found


def _of_a_time(sample: np.ndarray, budgets: np.ndarray, shares: list[float]) -> dict[str, Estimate]:
    """The sample has a row for each cell. No interval goes below 0, nor a restricted mean's above the budget."""
    estimates = {columns.REACHED: share_estimate(np.isfinite(sample).sum(axis=1), sample.shape[1])}
    ordered = np.sort(sample)
    quantiles = {columns.MEDIAN: 0.5} | {columns.quantile(share): share for share in shares}
    for name, share in quantiles.items():
        value, low, high = quantile_estimate(ordered, share)
        estimates[name] = Estimate(value, np.maximum(low, 0), high)
    estimates[columns.RESTRICTED_MEAN] = restricted_mean_estimate(sample, budgets)
    return estimates
