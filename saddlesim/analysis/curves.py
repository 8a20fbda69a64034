"""Answers a query with curves: y against x, for each series of cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate, mean_estimate, quantile_estimate
from saddlesim.analysis.resampling import RESAMPLES, estimate, resample
from saddlesim.analysis.samples import Samples, as_numbers, is_per_run, names_of, of_cells
from saddlesim.scenario.queries import Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# A variable is taken for a decay rate, such as beta, if it is never below the first and ends between the second and 1.
_LEAST_DECAY = 0.5
_NEAR_ONE = 0.98


def default_y(tables: Tables) -> str:
    """`steps` if there is a stop rule; otherwise the first milestone, the first measure, or f."""
    candidates = [*tables.times, *tables.measures, columns.F]
    return candidates[0]


def swept_numbers(tables: Tables) -> list[str]:
    """The sweep variables that take several numbers."""
    cells = tables.cells
    return [name for name in tables.sweep_variables if cells[name].dtype.kind in "fi" and cells[name].nunique() > 1]


def default_x(tables: Tables) -> str | None:
    """The first sweep variable that takes several numbers. For one such as beta, it is `1 - beta`."""
    names = swept_numbers(tables)
    if not names:
        return None
    values = tables.cells[names[0]]
    is_decay = values.min() >= _LEAST_DECAY and _NEAR_ONE < values.max() < 1
    return f"1 - {names[0]}" if is_decay else names[0]


Subset: TypeAlias = tuple[dict[str, object], np.ndarray]
"""The labels and sweep values that set some cells apart from the others, and those cells' positions."""


def grouped(tables: Tables, positions: np.ndarray, keys: list[str]) -> list[Subset]:
    """Split some cells by their values in these columns, in order of appearance."""
    if len(positions) == 0:
        return []
    if not keys:
        return [({}, positions)]
    codes = tables.cells.iloc[positions].groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
    subsets = []
    for code in np.unique(codes):
        members = positions[codes == code]
        name = tables.cells.iloc[members[0]][keys].dropna().to_dict()
        subsets.append((name, members))
    return subsets


def series(tables: Tables, positions: np.ndarray, *axes: str | None) -> list[Subset]:
    """Split some cells by every label and sweep variable that varies among them and that no axis stands for."""
    on_axes: set[str] = set()
    for formula in axes:
        if formula is not None:
            on_axes |= _keys_behind(tables, positions, formula)
    cells = tables.cells.iloc[positions]
    keys = [key for key in tables.keys if key not in on_axes and cells[key].nunique(dropna=False) > 1]
    return grouped(tables, positions, keys)


def _keys_behind(tables: Tables, positions: np.ndarray, formula: str) -> set[str]:
    """The keys that an axis stands for.

    They are those that it names. If it names another column, such as `optimizer.beta`, they are the
    sweep variables on which its value depends, or failing those the labels.
    """
    if is_per_run(tables, formula):
        return set()
    named = set(names_of(tables, formula))
    if named <= set(tables.keys):
        return named
    values = of_cells(tables, formula)
    variables = {key for key in tables.sweep_variables if _depends_on(tables, positions, values, key)}
    if variables:
        return variables
    return {key for key in columns.LABELS if _depends_on(tables, positions, values, key)}


def _depends_on(tables: Tables, positions: np.ndarray, values: np.ndarray, key: str) -> bool:
    """Whether the values differ between some cells that differ only in this key."""
    cells = tables.cells.iloc[positions]
    others = [cells[other].to_numpy() for other in tables.keys if other != key]
    return bool(pd.Series(values[positions]).groupby(others, dropna=False).nunique().max() > 1)


class Answers:
    """The samples of one query, and their statistics for any of the cells.

    Parameters
    ----------
    tables
        The result.
    query
        It gives the statistic and the axes. Its `where` is for the caller to apply, with `select`.
    soonest
        As for `Samples`.
    """

    def __init__(self, tables: Tables, query: Query, soonest: bool = False) -> None:
        self.tables = tables
        self.query = query
        self.y = query.y or default_y(tables)
        self._soonest = soonest
        self._samples: dict[str, Samples] = {}

    def samples(self, formula: str, positions: np.ndarray) -> list[np.ndarray]:
        """For each of these cells, a formula's values by run."""
        if formula not in self._samples:
            self._samples[formula] = Samples(self.tables, formula, self._soonest)
        return [self._samples[formula].of(position) for position in positions]

    def exact(self, formula: str, positions: np.ndarray) -> Estimate:
        """The statistic for each of these cells, with an interval that needs no resampling."""
        samples = self.samples(formula, positions)
        if self.query.statistic == "mean":
            estimates = [mean_estimate(sample) for sample in samples]
        else:
            estimates = [quantile_estimate(np.sort(sample)) for sample in samples]
        value, low, high = np.reshape(estimates, (len(samples), 3)).T
        return Estimate(value, low, high)

    def draws(self, formula: str, positions: np.ndarray) -> np.ndarray:
        """Bootstrap draws of the statistic, with a column for each of these cells."""
        sizes = self.tables.cells[columns.RUNS].unique().tolist()
        return resample(self.samples(formula, positions), self.query.statistic, sizes)

    def numbers(self, formula: str | None, positions: np.ndarray) -> np.ndarray:
        """One number for each of these cells: the formula's value, or its statistic if it varies by run.

        With no formula, all are 0.
        """
        if formula is None:
            return np.zeros(len(positions))
        if is_per_run(self.tables, formula):
            return self.exact(formula, positions).value
        return as_numbers(formula, of_cells(self.tables, formula)[positions])

    def curves(self, positions: np.ndarray) -> list["Curve"]:
        """A curve for each series among these cells."""
        subsets = series(self.tables, positions, self.query.x, self.query.over)
        return [Curve(self, name, members) for name, members in subsets]


@dataclass
class Curve:
    """One series of cells, as points in the order of x.

    Without `over`, each cell is a point. With it, the cells that share an x make one point: the least y
    among them, or y where the quantity `equal` has the value `at`. If x is itself a quantity of the
    runs, `over` only orders the points.
    """

    answers: Answers
    name: dict[str, object]
    positions: np.ndarray

    @cached_property
    def reduces(self) -> bool:
        """Whether each point is made from several cells."""
        query = self.answers.query
        if not query.over:
            return False
        return not (query.x and is_per_run(self.answers.tables, query.x))

    @cached_property
    def points(self) -> list[np.ndarray]:
        """The positions of the cells behind each point, in the order of `over`."""
        query = self.answers.query
        x = self.answers.numbers(query.x, self.positions)
        over = self.answers.numbers(query.over, self.positions)
        order = np.argsort(over if query.over else x)
        positions, x = self.positions[order], x[order]
        if not self.reduces:
            return [np.array([position]) for position in positions]
        # A cell that does not use x has NaN for it, which matches every value.
        return [positions[(x == value) | np.isnan(x) | np.isnan(value)] for value in np.unique(x)]

    @cached_property
    def first_cells(self) -> np.ndarray:
        """The position of one cell for each point."""
        return np.array([cells[0] for cells in self.points])

    @cached_property
    def x(self) -> np.ndarray:
        """x at each point."""
        return self.answers.numbers(self.answers.query.x, self.first_cells)

    @cached_property
    def y(self) -> Estimate:
        """y at each point."""
        if self.reduces:
            return estimate(self.draws)
        return self.answers.exact(self.answers.y, self.first_cells)

    @cached_property
    def draws(self) -> np.ndarray:
        """Bootstrap draws of y, with a column for each point."""
        if self.reduces:
            _, y = self._reduced
            return y
        return self.answers.draws(self.answers.y, self.first_cells)

    @property
    def best(self) -> np.ndarray:
        """Bootstrap draws of the value of `over` at which y is least, with a column for each point."""
        best, _ = self._reduced
        return best

    @cached_property
    def _reduced(self) -> tuple[np.ndarray, np.ndarray]:
        answers, query = self.answers, self.answers.query
        best = np.full((1 + RESAMPLES, len(self.points)), np.nan)
        y = best.copy()
        for point, cells in enumerate(self.points):
            draws = answers.draws(answers.y, cells)
            if query.equal and query.at:
                y[:, point] = fits.interpolate(answers.draws(query.equal, cells), draws, query.at)
            else:
                best[:, point], y[:, point] = fits.lowest(answers.numbers(query.over, cells), draws)
        return best, y
