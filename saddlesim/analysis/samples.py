"""A formula's value for every run, arranged by cell."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from saddlesim.errors import InputError, unknown
from saddlesim.formulas.conditions import UNDECIDED, truth
from saddlesim.formulas.deferred import is_position
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.operations import CONSTANTS
from saddlesim.formulas.parsing import parse
from saddlesim.storage.tables import Tables


def names_of(tables: Tables, formula: str) -> list[str]:
    """The columns that a formula uses. A column's name, however odd, is a formula."""
    known = [*tables.cells, *tables.row_columns]
    if formula in known:
        return [formula]
    for name in parse(formula).names:
        if name not in known and name not in CONSTANTS and not is_position(name):
            raise unknown("column", name, known)
    return [name for name in parse(formula).names if name in known or name not in CONSTANTS]


def is_per_run(tables: Tables, formula: str) -> bool:
    return any(name not in tables.cells for name in names_of(tables, formula))


def _as_array(column: pd.Series) -> np.ndarray:
    numeric = pd.api.types.is_numeric_dtype(column)
    return column.to_numpy(float, na_value=np.nan) if numeric else column.to_numpy(object)


def of_cells(tables: Tables, formula: str) -> np.ndarray:
    """A formula in the cells' columns, for each cell."""
    if is_per_run(tables, formula):
        raise InputError(
            f"{formula!r} differs between the runs of a cell; use a label, a parameter or a sweep variable"
        )
    columns = {name: _as_array(tables.cells[name]) for name in names_of(tables, formula)}
    return np.broadcast_to(columns[formula] if formula in columns else evaluate(formula, columns), len(tables.cells))


def select(tables: Tables, conditions: list[str], *, undecided: bool) -> np.ndarray:
    """The positions of the cells that meet the conditions, with or without those they say nothing of."""
    if not conditions:
        return np.arange(len(tables.cells))
    cells = tables.cells[list({name for text in conditions for name in names_of(tables, text)} & set(tables.cells))]
    for text in conditions:
        if is_per_run(tables, text):
            raise InputError(f"where: {text!r} must choose whole cells; statistics never drop a run")
    records: list[Any] = cells.astype(object).where(cells.notna(), None).to_dict("records") or [{}] * len(cells)
    return np.flatnonzero([truth(conditions, record) >= (UNDECIDED if undecided else 1) for record in records])


def _times(tables: Tables, name: str, soonest: bool) -> np.ndarray:
    values, lost = tables.column(name), tables.has_status("diverged")
    arrived = tables.has_status("reached") if name == "steps" else ~np.isnan(values)
    never = np.where(tables.has_status("completed") & (name == "steps"), np.nan, np.inf)
    return np.where(arrived, values, np.where(soonest & ~lost & (never > 0), tables.column("steps"), never))


def _of_runs(tables: Tables, name: str, soonest: bool) -> np.ndarray:
    if name in tables.cells:
        return _as_array(tables.cells[name])[tables.positions]
    if name in ("status", "run"):
        return tables.column(name).astype(object if name == "status" else float)
    if name in ("steps", *tables.milestones):
        return _times(tables, name, soonest)
    if is_position(name) and not 1 <= int(name[1:] or 0) <= tables.cells["d"].min():
        raise InputError(f"{name} is not a coordinate; use x1 to x{tables.cells['d'].min()}")
    values = [x[int(name[1:]) - 1] for x in tables.column("x")] if is_position(name) else tables.column(name)
    return np.where(tables.has_status("diverged"), np.inf, values)


class Samples:
    """A time that never came is infinite, and so is every other column of a run that diverged.

    With `soonest`, a time that was cut short is instead the step at which it was. The truth lies between.
    """

    def __init__(self, tables: Tables, formula: str, soonest: bool = False) -> None:
        self.tables = tables
        columns = {name: _of_runs(tables, name, soonest) for name in names_of(tables, formula)}
        values = columns[formula] if formula in columns else evaluate(formula, columns)
        if np.asarray(values).dtype.kind not in "fiub":
            raise InputError(f"{formula!r} is not a number")
        self.values = np.broadcast_to(values, len(tables.positions)).astype(float)
        self._firsts = np.cumsum(tables.counts) - tables.counts

    def of(self, position: int) -> np.ndarray:
        """One cell's values by run, or NaN if some are still missing."""
        if not self.tables.complete[position]:
            return np.full(self.tables.cells["runs"].iloc[position], np.nan)
        return self.values[self._firsts[position] :][: self.tables.counts[position]]

    def blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The complete cells that have equally many runs: their positions, and a row for each."""
        complete, counts = self.tables.complete, self.tables.counts
        for runs in np.unique(counts[complete]):
            positions = np.flatnonzero(complete & (counts == runs))
            yield positions, self.values[self._firsts[positions, None] + np.arange(runs)]
