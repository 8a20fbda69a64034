"""One row for each cell."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from saddlesim.analysis.censored import Estimate, mean_estimate, quantile_estimate, share_estimate
from saddlesim.analysis.samples import Samples
from saddlesim.errors import InputError
from saddlesim.storage.tables import Tables


def _times(sample: np.ndarray, budgets: np.ndarray, shares: dict[str, float]) -> dict[str, Estimate]:
    ordered = np.sort(sample)
    estimates = {"reached": share_estimate(np.isfinite(sample).sum(axis=1), sample.shape[1])}
    for name, share in shares.items():
        value, low, high = quantile_estimate(ordered, share)
        estimates[name] = value, np.maximum(low, 0), high
    mean, low, high = mean_estimate(np.minimum(sample, budgets[:, None]))
    return estimates | {"restricted_mean": (mean, np.maximum(low, 0), np.minimum(high, budgets))}


def summarise(tables: Tables, quantiles: Iterable[float] = (0.25, 0.75)) -> pd.DataFrame:
    """A quantile that was not reached is infinite. A cell that still lacks runs has no estimates."""
    shares = {"median": 0.5} | {f"q{100 * share:g}": share for share in quantiles}
    if not all(0 < share < 1 for share in shares.values()):
        raise InputError("quantiles must lie between 0 and 1")
    cells, budgets = tables.cells, tables.cells["max_steps"].to_numpy()
    columns = {"runs": tables.counts, "max_steps": budgets}
    for status in ("censored", "diverged"):
        columns[status] = np.bincount(tables.positions[tables.has_status(status)], minlength=len(cells))
    times = ["steps"] * bool(tables.scenario["stop"]) + tables.milestones
    for name in [*times, *tables.measures, "f"]:
        empty = [(np.empty(0, int), np.empty((0, 2)))]
        for positions, sample in list(Samples(tables, name).blocks()) or empty:
            if name in times:
                estimates = _times(sample, budgets[positions], shares if name == "steps" else {"median": 0.5})
            else:
                estimates = {"median": quantile_estimate(np.sort(sample))} | (
                    {} if name == "f" else {"mean": mean_estimate(sample)}
                )
            for statistic, estimate in estimates.items():
                for end, values in zip(("", "_low", "_high"), estimate, strict=True):
                    column = (statistic if name == "steps" else f"{name}_{statistic}") + end
                    columns.setdefault(column, np.full(len(cells), np.nan))[positions] = values
    known = cells[[name for name in cells if name == "f_star" or name.startswith("predicted_")]]
    return pd.concat([cells[tables.keys], pd.DataFrame(columns, index=cells.index), known], axis=1).reset_index(
        drop=True
    )
