"""Tables of fitted exponents, of best settings, and of paired comparisons of two optimizers."""

from collections import defaultdict
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate, envelope
from saddlesim.analysis.curves import Answers
from saddlesim.analysis.grouping import grouped, keys_behind
from saddlesim.analysis.missing_measures import why_missing
from saddlesim.analysis.resampling import Readings
from saddlesim.analysis.samples import names_of, select
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.analysis.tuning import Optimum
from saddlesim.errors import InputError, unknown
from saddlesim.scenario.queries import Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def _as_columns(name: str, found: Estimate) -> dict[str, float]:
    return {column: float(value) for column, value in zip(columns.with_interval(name), found, strict=True)}


def _key_columns(tables: Tables, names: list[dict[str, object]]) -> pd.DataFrame:
    """A row for each series' name, with a column for each key that some series has."""
    return pd.DataFrame(names, columns=[key for key in tables.keys if any(key in name for name in names)])


def fit_table(tables: Tables, query: Query) -> pd.DataFrame:
    """The power law y = factor * x**slope for each series, and how many points it used and left out."""
    curves = Answers(tables, query).curves(select(tables, query.where, undecided=True))
    rows = []
    for curve in curves:
        y = curve.draws.plain[:1]
        _, log_factor = fits.power_law(curve.x, y)
        points = int(fits.fittable(curve.x, y[0]).sum())
        row = {
            **_as_columns(columns.SLOPE, curve.slope()),
            columns.FACTOR: np.exp(log_factor[0]),
            columns.POINTS: points,
            columns.LEFT_OUT: len(curve.x) - points,
        }
        if curve.reduces:
            row[columns.AT_EDGE] = bool(curve.at_edge.any())
        rows.append(row | _leap_column(tables, curve.positions) | {columns.TURNS: curve.turns})
    return pd.concat([_key_columns(tables, [curve.name for curve in curves]), pd.DataFrame(rows)], axis=1)


class Best(NamedTuple):
    """One series of cells at its best."""

    name: dict[str, object]  # its labels, and the sweep values that are not tuned
    positions: np.ndarray
    optimum: Optimum
    y: Estimate
    taken: dict[str, float]  # what the optimizer took for each variable that some optimizer rescales
    reason: str  # why y is unknown, if it is


def best_of_each_series(tables: Tables, query: Query) -> list[Best]:
    """Tune each series over the variables of `over`."""
    latest, soonest = Answers(tables, query), Answers(tables, query, soonest=True)
    chosen = select(tables, query.where, undecided=True)
    if len(chosen) == 0:
        raise InputError("no cell meets where")
    _require_used(latest, chosen)
    taken, lacking = taken_columns(tables), _why_measure_is_missing(latest)
    found = []
    for name, cells in grouped(tables, chosen, _untuned_keys(tables, chosen, query)):
        optimum, if_soonest = latest.optimum(cells, refine=False), soonest.optimum(cells, refine=False)
        y = envelope(optimum.y.estimate(), if_soonest.y.estimate())
        took = {variable: _taken_value(tables, cells, optimum, column) for variable, column in taken.items()}
        reason = lacking if lacking and np.isnan(y.value) else optimum.reason
        found.append(Best(name, cells, optimum, y, took, reason))
    return found


def best_table(tables: Tables, query: Query) -> pd.DataFrame:
    """For each series, the best value of each variable of `over`, and y there."""
    series = best_of_each_series(tables, query)
    rows = []
    for best in series:
        row: dict[str, object] = {}
        for variable in query.tuned:
            value, low, high = columns.with_interval(variable)
            row[value] = best.optimum.setting.get(variable, np.nan)
            row[low], row[high] = best.optimum.ranges.get(variable, (np.nan, np.nan))
        row |= {columns.taken(variable)[0]: value for variable, value in best.taken.items()}
        row |= _as_columns(query.statistic, best.y)
        row |= _edge_columns(best.optimum.edges) | _leap_column(tables, best.positions)
        rows.append(row | {columns.REASON: best.reason, columns.UNMATCHED: ", ".join(best.optimum.unmatched)})
    return pd.concat([_key_columns(tables, [best.name for best in series]), _without_empty_remarks(rows)], axis=1)


def comparison(tables: Tables, label: str, baseline: str, query: Query) -> pd.DataFrame:
    """An optimizer's speed-up over a baseline, and the share of runs in which it is ahead, at each sweep point.

    With `over`, each side is first tuned over those of the variables that it uses.
    """
    latest, soonest = Answers(tables, query), Answers(tables, query, soonest=True)
    chosen = select(tables, query.where, undecided=True)
    our_cells, their_cells = _cells_of(tables, label, chosen), _cells_of(tables, baseline, chosen)
    if len(our_cells) == 0 or len(their_cells) == 0:
        return pd.DataFrame()
    _require_used(latest, np.concatenate([our_cells, their_cells]))
    pairs = _pairs(tables, our_cells, their_cells, query)
    if not pairs:
        raise InputError(f"{label} and {baseline} have no sweep point in common")
    taken = taken_columns(Tables(tables.manifest, tables.cells.iloc[np.concatenate([our_cells, their_cells])]))
    lacking = _why_measure_is_missing(latest)
    rows = []
    for name, our_cells, their_cells in pairs:
        ours, theirs = _side(latest, our_cells), _side(latest, their_cells)
        speedup = envelope(
            _speedup(latest.y, ours, theirs),
            _speedup(latest.y, _side(soonest, our_cells), _side(soonest, their_cells)),
        )
        row = dict(name)
        for variable in query.tuned:
            for column, side in zip(columns.tuned(variable), (ours, theirs), strict=True):
                row[column] = side.setting.get(variable, np.nan)
        for variable, column in taken.items():
            our_column, their_column = columns.taken(variable)
            row[our_column] = _taken_value(tables, our_cells, ours, column)
            row[their_column] = _taken_value(tables, their_cells, theirs, column)
        row |= _as_columns(columns.SPEEDUP, speedup)
        row[columns.AHEAD] = np.nan
        if ours.cell is not None and theirs.cell is not None:
            best_cells = np.array([our_cells[ours.cell], their_cells[theirs.cell]])
            row[columns.AHEAD] = _share_ahead(*latest.samples(latest.y, best_cells))
        if query.over:
            edges = [f"{edge} of {label}" for edge in ours.edges] + [f"{edge} of {baseline}" for edge in theirs.edges]
            row |= _edge_columns(edges)
        row |= _leap_column(tables, np.concatenate([our_cells, their_cells]))
        sides = ((label, ours), (baseline, theirs))
        reasons = [f"{who}: {side.reason}" for who, side in sides if side.reason]
        row[columns.REASON] = lacking if lacking and np.isnan(speedup.value) else ". ".join(reasons)
        row[columns.UNMATCHED] = ", ".join(f"{rival} of {who}" for who, side in sides for rival in side.unmatched)
        rows.append(row)
    return _without_empty_remarks(rows)


def _why_measure_is_missing(answers: Answers) -> str:
    """Why a measure that the query uses has no estimates, if that is so."""
    formulas = filter(None, (answers.y, answers.query.equal))
    used = {name for formula in formulas for name in names_of(answers.tables, formula)}
    return ". ".join(reason for measure, reason in why_missing(answers.tables).items() if measure in used)


def _without_empty_remarks(rows: list[dict[str, object]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    return table.drop(columns=[name for name in (columns.REASON, columns.UNMATCHED) if not table[name].any()])


def _taken_value(tables: Tables, positions: np.ndarray, optimum: Optimum, column: str) -> float:
    """What the optimizer took for a variable that it rescales, at the best of these cells or between two of them."""
    cells = tables.cells.iloc[positions]
    if optimum.cell is not None:
        return float(cells[column].iloc[optimum.cell])
    if not optimum.setting:
        return np.nan
    # The first variable of the setting was interpolated, and the others are on their grids.
    (matched, value), *on_grid = optimum.setting.items()
    for name, best in on_grid:
        cells = cells[cells[name] == best] if name in cells else cells
    if cells[column].nunique() == 1:
        return float(cells[column].max())
    if matched not in cells:
        return np.nan
    line = cells.sort_values(matched)
    swept, taken = (line[name].to_numpy(float)[np.newaxis] for name in (matched, column))
    with np.errstate(all="ignore"):
        return float(fits.interpolate(swept, taken, cast(float, value))[0])


def _leap_column(tables: Tables, positions: np.ndarray) -> dict[str, object]:
    return {columns.LEAPT: bool(tables.leapt[positions].any())} if tables.leapt.any() else {}


def _edge_columns(edges: list[str]) -> dict[str, object]:
    return {columns.AT_EDGE: bool(edges), columns.EDGES: ", ".join(edges)}


def _require_used(answers: Answers, positions: np.ndarray) -> None:
    for variable in answers.query.tuned:
        if answers.settings[variable].iloc[positions].isna().all():
            raise InputError(f"over: none of these cells uses {variable}")


def _untuned_keys(tables: Tables, positions: np.ndarray, query: Query) -> list[str]:
    """The labels and sweep variables that some of these cells use, apart from those that `over` stands for."""
    tuned = {key for formula in query.tuned for key in keys_behind(tables, positions, formula)}
    cells = tables.cells.iloc[positions]
    return [key for key in tables.keys if key in columns.LABELS or (key not in tuned and cells[key].notna().any())]


def _cells_of(tables: Tables, label: str, chosen: np.ndarray) -> np.ndarray:
    """The positions of an optimizer's cells among those chosen."""
    labels = tables.cells[columns.OPTIMIZER]
    if label not in set(labels):
        raise unknown("optimizer label", str(label), labels.unique())
    return chosen[labels.to_numpy()[chosen] == label]


def _pairs(
    tables: Tables, ours: np.ndarray, theirs: np.ndarray, query: Query
) -> list[tuple[dict[str, object], np.ndarray, np.ndarray]]:
    """Each set of our cells with each set of theirs that agrees on every untuned key that both use, and those keys."""
    our_keys, their_keys = (
        [key for key in _untuned_keys(tables, cells, query) if key != columns.OPTIMIZER] for cells in (ours, theirs)
    )
    shared = [key for key in our_keys if key in their_keys]
    partners = defaultdict(list)
    for name, cells in grouped(tables, theirs, their_keys):
        partners[tuple(name.get(key) for key in shared)].append((name, cells))
    pairs = []
    for our_name, our_cells in grouped(tables, ours, our_keys):
        for their_name, their_cells in partners[tuple(our_name.get(key) for key in shared)]:
            both = our_name | their_name
            pairs.append(({key: both[key] for key in tables.keys if key in both}, our_cells, their_cells))
    return pairs


def _side(answers: Answers, cells: np.ndarray) -> Optimum:
    """One side of a comparison, at its best. Without `over` it is a single cell."""
    if answers.query.over:
        return answers.optimum(cells, refine=False)
    draws = answers.draws(answers.y, cells)[:, 0]
    return Optimum(Readings(draws, draws), place=np.full(len(draws), np.nan), cell=0)


def _speedup(y: str, ours: Optimum, theirs: Optimum) -> Estimate:
    if ours.y.plain[0] < 0 or theirs.y.plain[0] < 0:
        raise InputError(f"a ratio needs positive values, and {y} has none here; try {y} - f_star")
    return theirs.y.divided_by(ours.y).estimate()


def _share_ahead(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Among the runs that both cells have."""
    if np.isnan(ours).any() or np.isnan(theirs).any():
        return np.nan
    runs = min(len(ours), len(theirs))
    return float(np.mean(ours[:runs] < theirs[:runs]))
