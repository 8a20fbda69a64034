"""Tables of fitted exponents, and paired comparisons of two optimizers."""

import numpy as np
import pandas as pd

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate, envelope
from saddlesim.analysis.curves import Answers
from saddlesim.analysis.resampling import estimate
from saddlesim.analysis.samples import select
from saddlesim.errors import InputError, unknown
from saddlesim.scenario.queries import Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def _as_columns(name: str, found: Estimate) -> dict[str, float]:
    return {column: float(value) for column, value in zip(columns.with_interval(name), found, strict=True)}


def fit_table(tables: Tables, query: Query) -> pd.DataFrame:
    """The power law y = factor * x**slope for each series, and how many points it used and left out."""
    rows = []
    for curve in Answers(tables, query).curves(select(tables, query.where, undecided=True)):
        slope, log_factor = fits.power_law(curve.x, curve.draws)
        points = int(fits.fittable(curve.x, curve.draws[0]).sum())
        row = {
            **curve.name,
            **_as_columns(columns.SLOPE, estimate(slope)),
            columns.FACTOR: np.exp(log_factor[0]),
            columns.POINTS: points,
            columns.LEFT_OUT: len(curve.x) - points,
        }
        rows.append(row)
    return pd.DataFrame(rows)


def comparison(tables: Tables, label: str, baseline: str, query: Query) -> pd.DataFrame:
    """An optimizer's speed-up over a baseline, and the share of runs in which it is ahead, at each sweep point."""
    latest = Answers(tables, query)
    soonest = Answers(tables, query, soonest=True)
    chosen = select(tables, query.where, undecided=True)
    rows = []
    for pair in _pairs(tables, label, baseline):
        if not np.isin(pair, chosen).all():
            continue
        speedup = envelope(_speedup(latest, pair), _speedup(soonest, pair))
        ours, theirs = latest.samples(latest.y, pair)
        row = {
            **_keys_of(tables, pair),
            **_as_columns(columns.SPEEDUP, speedup),
            columns.AHEAD: _share_ahead(ours, theirs),
        }
        rows.append(row)
    return pd.DataFrame(rows)


def _cells_of(tables: Tables, label: str) -> pd.DataFrame:
    """An optimizer's cells, indexed by position, with the other keys that they use."""
    cells = tables.cells[tables.keys].reset_index(drop=True)
    labels = cells.pop(columns.OPTIMIZER)
    if label not in set(labels):
        raise unknown("optimizer label", str(label), labels.unique())
    return cells[labels == label].dropna(axis=1, how="all")


def _pairs(tables: Tables, label: str, baseline: str) -> np.ndarray:
    """Rows of two positions: a cell of each optimizer, which agree on every key that both use."""
    ours, theirs = _cells_of(tables, label), _cells_of(tables, baseline)
    shared = [key for key in ours if key in theirs]
    # These are not identifiers, so no sweep variable can have their names.
    positions = ["our position", "their position"]
    paired = ours.reset_index(names=positions[0]).merge(theirs.reset_index(names=positions[1]), on=shared)
    if paired.empty:
        raise InputError(f"{label} and {baseline} have no sweep point in common")
    return paired[positions].to_numpy()


def _keys_of(tables: Tables, pair: np.ndarray) -> dict[str, object]:
    """The labels and sweep values that either cell of a pair has, apart from the optimizer."""
    both = tables.cells.iloc[pair][tables.keys].drop(columns=columns.OPTIMIZER)
    return both.bfill().iloc[0].dropna().to_dict()


def _speedup(answers: Answers, pair: np.ndarray) -> Estimate:
    draws = answers.draws(answers.y, pair)
    if (draws[0] < 0).any():
        raise InputError(f"a ratio needs positive values, and {answers.y} has none here; try {answers.y} - f_star")
    ours, theirs = draws.T
    with np.errstate(all="ignore"):
        return estimate(theirs / ours)


def _share_ahead(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Among the runs that both cells have."""
    if np.isnan(ours).any() or np.isnan(theirs).any():
        return np.nan
    runs = min(len(ours), len(theirs))
    return float(np.mean(ours[:runs] < theirs[:runs]))
