"""Traces over runs: quantile bands, and whole paths."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import numpy as np
import pandas as pd

from saddlesim.analysis.censored import quantile
from saddlesim.analysis.traced_formulas import TracedFormula
from saddlesim.errors import InputError
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def require_trace(tables: Tables) -> None:
    """Refuse a result that has no traces and will get none."""
    if tables.scenario["trace"] is None and tables.traces is None:
        raise InputError("this needs a trace; add a [trace] table to the scenario")


def _traces_of(tables: Tables, position: int, names: set[str]) -> dict[str, list[np.ndarray]]:
    """For each name, one cell's traces by run. There are none while the cell lacks runs."""
    if tables.traces is None or not tables.complete[position]:
        return {name: [] for name in names}
    traces, cell_numbers = tables.traces, tables.traces[columns.CELL]

    def position_of(row: int) -> int:
        return tables.cells.index.get_loc(cell_numbers[row].as_py())

    # The rows are sorted by cell, so one cell's are found without a pass over all of them.
    first = bisect_left(range(len(traces)), position, key=position_of)
    end = bisect_right(range(len(traces)), position, lo=first, key=position_of)
    return {name: list(traces[name][first:end].to_numpy()) for name in names}


def band(tables: Tables, position: int, formula: str, shares: Iterable[float]) -> tuple[np.ndarray, list[np.ndarray]]:
    """One cell's traced steps and, for each share, that quantile of a formula over its runs, by step and entry."""
    require_trace(tables)
    traced = TracedFormula(tables, formula)
    traces = _traces_of(tables, position, {columns.STEP, *traced.columns})
    if not traces[columns.STEP]:
        return np.empty(0), [np.empty((0, 1)) for _ in shares]
    steps, runs = traces[columns.STEP][0], len(traces[columns.STEP])
    by_run_step_and_entry = {name: np.reshape(lists, (runs, len(steps), -1)) for name, lists in traces.items()}
    values = traced.values(by_run_step_and_entry, dict(tables.cells.iloc[position]))
    values = np.broadcast_to(values, np.broadcast_shapes(values.shape, (runs, len(steps), 1)))
    ordered = np.sort(values.reshape(runs, -1).T)
    return steps, [quantile(ordered, share).reshape(len(steps), -1) for share in shares]


def paths(tables: Tables, position: int) -> tuple[np.ndarray, np.ndarray]:
    """One cell's traced steps, and its iterates by run, step and coordinate."""
    require_trace(tables)
    traces = _traces_of(tables, position, {columns.STEP, columns.X})
    steps = traces[columns.STEP][0] if traces[columns.STEP] else np.empty(0)
    kept = [x for x in traces[columns.X] if len(x) > 0]  # only the first few runs keep their paths
    return steps, np.reshape(kept, (len(kept), len(steps), tables.cells[columns.D].iloc[position]))


def with_keys(tables: Tables, position: int, values: dict[str, np.ndarray]) -> pd.DataFrame:
    """A table of these columns, with one cell's labels and sweep point before them in every row."""
    return pd.DataFrame({**tables.cells.iloc[position][tables.keys], **values})


def band_table(tables: Tables, formula: str, shares: Iterable[float]) -> pd.DataFrame:
    """`band` for all cells, with a row for each cell and traced step, and for each entry of a vector."""
    shares = list(shares)
    names = [columns.MEDIAN if share == 0.5 else columns.quantile(share) for share in shares]
    parts = []
    for position in range(len(tables.cells)):
        steps, quantiles = band(tables, position, formula, shares)
        entries = np.arange(1, 1 + max((each.shape[1] for each in quantiles), default=1))
        values = {columns.STEP: steps.astype(int).repeat(len(entries)), columns.ENTRY: np.tile(entries, len(steps))}
        parts.append(with_keys(tables, position, values | dict(zip(names, map(np.ravel, quantiles), strict=True))))
    table = pd.concat(parts, ignore_index=True)
    return table if (table[columns.ENTRY] > 1).any() else table.drop(columns=columns.ENTRY)


def path_table(tables: Tables) -> pd.DataFrame:
    """`paths` for all cells, with a row for each cell, run and traced step."""
    parts = []
    for position in range(len(tables.cells)):
        steps, x = paths(tables, position)
        runs, points, d = x.shape
        values = {columns.RUN: np.repeat(np.arange(runs), points), columns.STEP: np.tile(steps, runs).astype(int)}
        coordinates = pd.DataFrame(x.reshape(-1, d), columns=[columns.coordinate(index) for index in range(d)])
        parts.append(pd.concat([with_keys(tables, position, values), coordinates], axis=1))
    return pd.concat(parts, ignore_index=True)
