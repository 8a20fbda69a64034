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
from saddlesim.storage.tables import Tables


def fit_table(tables: Tables, query: Query) -> pd.DataFrame:
    rows = []
    for curve in Answers(tables, query).curves(select(tables, query.where, undecided=True)):
        slope, log_factor = fits.power_law(curve.x, curve.draws)
        ends = dict(zip(("slope", "slope_low", "slope_high"), map(float, estimate(slope)), strict=True))
        points = int(np.isfinite(fits.log(curve.x) + fits.log(curve.draws[0])).sum())
        rows.append(
            {**curve.name, **ends, "factor": np.exp(log_factor[0]), "points": points, "left_out": len(curve.x) - points}
        )
    return pd.DataFrame(rows)


def _pairs(tables: Tables, label: str, baseline: str) -> list[tuple[int, int]]:
    """Cells of the two that agree on every key that both use."""
    cells = tables.cells[tables.keys].assign(position=np.arange(len(tables.cells)))
    for name in (label, baseline):
        if name not in set(cells["optimizer"]):
            raise unknown("optimizer label", str(name), cells["optimizer"].unique())
    ours, theirs = (
        cells[cells["optimizer"] == name].drop(columns="optimizer").dropna(axis=1, how="all")
        for name in (label, baseline)
    )
    paired = ours.merge(theirs, on=[key for key in tables.keys if key in ours and key in theirs])
    if paired.empty:
        raise InputError(f"{label} and {baseline} have no sweep point in common")
    return list(zip(paired["position_x"], paired["position_y"], strict=True))


def _speedup(answers: Answers, pair: np.ndarray) -> Estimate:
    draws = answers.draws(answers.y, pair)
    if (draws[0] < 0).any():
        raise InputError(f"a ratio needs positive values, and {answers.y} has none here; try {answers.y} - f_star")
    with np.errstate(all="ignore"):
        return estimate(draws[:, 1] / draws[:, 0])


def comparison(tables: Tables, label: str, baseline: str, query: Query) -> pd.DataFrame:
    answers, soonest, rows = Answers(tables, query), Answers(tables, query, soonest=True), []
    chosen = select(tables, query.where, undecided=True)
    for pair in (np.array(pair) for pair in _pairs(tables, label, baseline) if np.isin(pair, chosen).all()):
        speedup, low, high = map(float, envelope(_speedup(answers, pair), _speedup(soonest, pair)))
        keys = tables.cells.iloc[pair][tables.keys].drop(columns="optimizer").bfill().iloc[0].dropna().to_dict()
        a, b = answers.samples(answers.y, pair)
        ahead = np.nan if np.isnan(np.r_[a, b]).any() else np.mean(a[: len(b)] < b[: len(a)])
        rows.append(keys | {"speedup": speedup, "speedup_low": low, "speedup_high": high, "ahead": ahead})
    return pd.DataFrame(rows)
