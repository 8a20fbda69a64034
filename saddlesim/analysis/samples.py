"""A formula's value for every run or for every cell, and the cells that meet conditions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from saddlesim.errors import InputError, unknown
from saddlesim.formulas.conditions import UNDECIDED, truth
from saddlesim.formulas.deferred import is_position
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.operations import CONSTANTS
from saddlesim.formulas.parsing import parse
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def names_of(tables: Tables, formula: str) -> list[str]:
    """The columns and coordinates that a formula uses.

    A column's name counts as a formula even if it could not be parsed as one, as `optimizer.beta` cannot.
    """
    known = [*tables.cells, *tables.row_columns]
    if formula in known:
        return [formula]
    names = []
    for name in parse(formula).names:
        if name in known or is_position(name):
            names.append(name)
        elif name not in CONSTANTS:
            raise unknown("column", name, known)
    return names


def is_per_run(tables: Tables, formula: str) -> bool:
    """Whether a formula may differ between the runs of a cell."""
    return any(name not in tables.cells for name in names_of(tables, formula))


def value_of(formula: str, variables: dict[str, np.ndarray]) -> np.ndarray:
    """Evaluate a formula, which may be just a variable's name that could not be parsed."""
    if formula in variables:
        return variables[formula]
    return np.asarray(evaluate(formula, variables))


def as_numbers(formula: str, values: np.ndarray) -> np.ndarray:
    """A formula's values as floats. Text is refused."""
    if values.dtype.kind not in "fiub":
        raise InputError(f"{formula!r} is not a number")
    return values.astype(float)


def of_cells(tables: Tables, formula: str) -> np.ndarray:
    """The value for each cell of a formula in the cells' columns."""
    if is_per_run(tables, formula):
        raise InputError(
            f"{formula!r} differs between the runs of a cell; use a label, a parameter or a sweep variable"
        )
    variables = {name: _as_array(tables.cells[name]) for name in names_of(tables, formula)}
    return np.broadcast_to(value_of(formula, variables), len(tables.cells))


def select(tables: Tables, conditions: list[str], *, undecided: bool) -> np.ndarray:
    """The positions of the cells that meet all the conditions.

    `undecided` says whether to include the cells that do not use a variable on which the answer depends.
    """
    if not conditions:
        return np.arange(len(tables.cells))
    names: set[str] = set()
    for condition in conditions:
        names.update(names_of(tables, condition))
        if is_per_run(tables, condition):
            raise InputError(f"where: {condition!r} must choose whole cells; statistics never drop a run")
    values = {name: tables.cells[name].to_numpy(object, na_value=None) for name in names}
    enough = UNDECIDED if undecided else 1
    met = [
        truth(conditions, {name: values[name][position] for name in names}) >= enough
        for position in range(len(tables.cells))
    ]
    return np.flatnonzero(met)


class Samples:
    """A formula's value for every run, arranged by cell.

    A time that never came is infinite, and so is every other quantity of a run that diverged.

    Parameters
    ----------
    tables
        The result.
    formula
        In the columns of the runs and of the cells, and the coordinates `x1`, `x2`, ...
    soonest
        Take the time of a run that was cut short to be the step at which it was, and not infinity.
        The truth lies between the two.
    """

    def __init__(self, tables: Tables, formula: str, soonest: bool = False) -> None:
        variables = {name: _of_runs(tables, name, soonest) for name in names_of(tables, formula)}
        values = np.broadcast_to(value_of(formula, variables), len(tables.positions))
        self.is_condition = values.dtype.kind == "b"
        self._values = as_numbers(formula, values)
        self._tables = tables
        self._first_rows = np.cumsum(tables.counts) - tables.counts

    def of(self, position: int) -> np.ndarray:
        """One cell's values by run. All are NaN while some run is missing."""
        if not self._tables.complete[position]:
            return np.full(self._tables.cells[columns.RUNS].iloc[position], np.nan)
        first = self._first_rows[position]
        return self._values[first : first + self._tables.counts[position]]

    def blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The complete cells, grouped by their number of runs: their positions, and a row of values for each."""
        complete, counts = self._tables.complete, self._tables.counts
        for runs in np.unique(counts[complete]):
            positions = np.flatnonzero(complete & (counts == runs))
            yield positions, self._values[self._first_rows[positions, None] + np.arange(runs)]


def _as_array(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(float, na_value=np.nan)
    return column.to_numpy(object)


def _of_runs(tables: Tables, name: str, soonest: bool) -> np.ndarray:
    if name in tables.cells:
        return _as_array(tables.cells[name])[tables.positions]
    if name == columns.STATUS:
        return tables.column(name).astype(object)
    if name == columns.RUN:
        return tables.column(name).astype(float)
    if name == columns.STEPS or name in tables.milestones:
        return _times(tables, name, soonest)
    values = _coordinate(tables, name) if is_position(name) else tables.column(name)
    return np.where(tables.has_status(columns.DIVERGED), np.inf, values)


def _times(tables: Tables, name: str, soonest: bool) -> np.ndarray:
    """When each run met the stop rule, or a milestone."""
    recorded = tables.column(name)
    arrived = tables.has_status(columns.REACHED) if name == columns.STEPS else ~np.isnan(recorded)
    times = np.where(arrived, recorded, np.inf)
    if soonest:
        cut_short = ~arrived & ~tables.has_status(columns.DIVERGED)
        times[cut_short] = tables.column(columns.STEPS)[cut_short]
    if name == columns.STEPS:
        times[tables.has_status(columns.COMPLETED)] = np.nan  # there was no stop rule to meet
    return times


def _coordinate(tables: Tables, name: str) -> np.ndarray:
    """`x1`, `x2`, ... of each run's last iterate."""
    d = tables.cells[columns.D].min()
    number = name.removeprefix(columns.X)
    if not number or not 1 <= int(number) <= d:
        raise InputError(f"{name} is not a coordinate; use x1 to x{d}")
    if tables.rows is None:
        return np.empty(0)
    return pc.list_element(tables.rows[columns.X], int(number) - 1).to_numpy()
