"""Traces over runs: quantile bands, and whole paths."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import numpy as np
import pandas as pd

from saddlesim.analysis.censored import quantile
from saddlesim.analysis.samples import value_of
from saddlesim.errors import InputError, unknown
from saddlesim.formulas.operations import CONSTANTS
from saddlesim.formulas.parsing import parse
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def require_trace(tables: Tables) -> None:
    """Refuse a result that has no traces and will get none."""
    if tables.scenario["trace"] is None and tables.traces is None:
        raise InputError("this needs a trace; add a [trace] table to the scenario")


def traced_names(tables: Tables, formula: str) -> list[str]:
    """The traced quantities that a formula uses. It may use the cells' columns too, and nothing else."""
    require_trace(tables)
    traced = [columns.STEP, columns.F, columns.GRAD_NORM, *tables.measures]
    if formula in traced:
        return [formula]
    names = parse(formula).names
    for name in names:
        if name not in traced and name not in tables.cells and name not in CONSTANTS:
            raise unknown("traced quantity", name, [*traced, *tables.cells])
    return [name for name in traced if name in names]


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
    """One cell's traced steps and, for each share, that quantile of a formula over its runs at each step."""
    traces = _traces_of(tables, position, {columns.STEP, *traced_names(tables, formula)})
    if not traces[columns.STEP]:
        return np.empty(0), [np.empty(0) for _ in shares]
    by_run_and_step = {name: np.array(runs) for name, runs in traces.items()}
    steps = by_run_and_step[columns.STEP]
    values = value_of(formula, {**tables.cells.iloc[position], **by_run_and_step})
    ordered = np.sort(np.broadcast_to(values, steps.shape).T)
    return steps[0], [quantile(ordered, share) for share in shares]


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
    """`band` for all cells, with a row for each cell and traced step."""
    shares = list(shares)
    names = [columns.MEDIAN if share == 0.5 else columns.quantile(share) for share in shares]
    parts = []
    for position in range(len(tables.cells)):
        steps, quantiles = band(tables, position, formula, shares)
        values = {columns.STEP: steps.astype(int)} | dict(zip(names, quantiles, strict=True))
        parts.append(with_keys(tables, position, values))
    return pd.concat(parts, ignore_index=True)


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
