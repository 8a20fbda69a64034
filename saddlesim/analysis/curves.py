"""Answers a query with curves: y against x, for each series of cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate, mean_estimate, quantile_estimate
from saddlesim.analysis.defaults import default_y
from saddlesim.analysis.grouping import series
from saddlesim.analysis.resampling import RESAMPLES, estimate, resample
from saddlesim.analysis.samples import Samples, as_numbers, is_per_run, of_cells
from saddlesim.scenario.queries import Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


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

    def curves(self, positions: np.ndarray) -> list[Curve]:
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
