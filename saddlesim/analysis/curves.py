"""Answers a query with curves: y against x, for each series of cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from saddlesim.analysis import fits, tuning
from saddlesim.analysis.censored import (
    Estimate,
    mean_estimate,
    quantile_estimate,
    restricted_mean_estimate,
    share_estimate,
)
from saddlesim.analysis.defaults import default_y
from saddlesim.analysis.grouping import series
from saddlesim.analysis.resampling import Readings, estimate, resample
from saddlesim.analysis.samples import Samples, as_numbers, is_per_run, names_of, of_cells
from saddlesim.scenario.queries import Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

_ROUNDING = 1e-9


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
        self._budgets = tables.cells[columns.MAX_STEPS].to_numpy(float)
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
            estimates = [self._mean(formula, *cell) for cell in zip(positions, samples, strict=True)]
        else:
            estimates = [quantile_estimate(np.sort(sample)) for sample in samples]
        value, low, high = np.reshape(estimates, (len(samples), 3)).T
        return Estimate(value, low, high)

    def _mean(self, formula: str, position: int, sample: np.ndarray) -> Estimate:
        """A share and a restricted mean get the intervals that the summary gives them."""
        if self._samples[formula].is_condition and not np.isnan(sample).any():
            return share_estimate(sample.sum(), len(sample))
        budget = self._budgets[position]
        is_capped = sample.min() >= 0 and sample.max() == budget
        if is_capped and not set(names_of(self.tables, formula)).isdisjoint(self.tables.times):
            return restricted_mean_estimate(sample, np.asarray(budget))
        return mean_estimate(sample)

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

    @cached_property
    def settings(self) -> pd.DataFrame:
        """Each variable of `over` in every cell, by position. It is missing where a cell does not use it."""
        cells = self.tables.cells
        values = {
            name: cells[name].array if name in cells else of_cells(self.tables, name) for name in self.query.tuned
        }
        return pd.DataFrame(values, index=range(len(cells)))

    def optimum(self, positions: np.ndarray, *, refine: bool) -> tuning.Optimum:
        """Tune these cells over the variables of `over` that they use. `refine` is as for `tuning.least`."""
        settings = self.settings.iloc[positions].dropna(axis=1, how="all").infer_objects()
        draws = self.draws(self.y, positions)
        if self.query.equal and self.query.at:
            levels = self.draws(self.query.equal, positions)
            return tuning.at_level(settings, draws, self.query.statistic, self.query.equal, levels, self.query.at)
        return tuning.least(settings, draws, self.query.statistic, refine=refine)

    def curves(self, positions: np.ndarray) -> list[Curve]:
        """A curve for each series among these cells."""
        subsets = series(self.tables, positions, self.query.x, *self.query.tuned)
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
        """The positions of the cells behind each point."""
        query = self.answers.query
        x = self.answers.numbers(query.x, self.positions)
        ordered_by_over = query.over and not self.reduces
        order = np.argsort(self.answers.numbers(query.tuned[0], self.positions) if ordered_by_over else x)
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
    def x_draws(self) -> np.ndarray:
        """What a slope is fitted against: bootstrap draws of x if it is a quantity of the runs, or else x."""
        formula = self.answers.query.x
        if formula and is_per_run(self.answers.tables, formula):
            return self.answers.draws(formula, self.first_cells)
        return self.x

    @cached_property
    def y(self) -> Estimate:
        """y at each point."""
        if self.reduces:
            return self.draws.estimate()
        return self.answers.exact(self.answers.y, self.first_cells)

    @cached_property
    def draws(self) -> Readings:
        """Bootstrap draws of y, with a column for each point."""
        if self.reduces:
            plain, corrected = zip(*(optimum.y for optimum in self.optima), strict=True)
            return Readings(np.column_stack(plain), np.column_stack(corrected))
        draws = self.answers.draws(self.answers.y, self.first_cells)
        return Readings(draws, draws)

    @cached_property
    def optima(self) -> list[tuning.Optimum]:
        """The outcome of tuning at each point."""
        return [self.answers.optimum(cells, refine=True) for cells in self.points]

    @cached_property
    def best(self) -> np.ndarray:
        """Bootstrap draws of the value of `over` at which y is least, with a column for each point."""
        return np.column_stack([optimum.place for optimum in self.optima])

    @property
    def best_place(self) -> Estimate:
        """`best` with its interval, which spans the whole grid if the best value could lie at an end."""
        (variable,) = self.answers.query.tuned
        grids = [self.answers.numbers(variable, cells) for cells in self.points]
        value, low, high = estimate(self.best)
        low = np.maximum(low, [grid.min() for grid in grids])
        high = np.minimum(high, [grid.max() for grid in grids])
        return Estimate(value, low, high)

    @property
    def at_edge(self) -> np.ndarray:
        """For each point, whether a best value lies at an end of its grid."""
        if not self.reduces:
            return np.full(len(self.points), False)
        return np.array([bool(optimum.edges) for optimum in self.optima])

    @property
    def leapt(self) -> np.ndarray:
        """For each point, whether a cell behind it leapt."""
        return np.array([self.answers.tables.leapt[cells].any() for cells in self.points])

    @property
    def turns(self) -> bool:
        """Whether y surely rises somewhere and surely falls somewhere else, as no power law does."""
        value, low, high = self.y
        low, high = low[np.isfinite(value)], high[np.isfinite(value)]  # a fit leaves the other points out
        rises = low > np.fmin.accumulate(high)
        falls = high < np.fmax.accumulate(low)
        return bool(rises.any() and falls.any())

    def within(self, low: float, high: float) -> Curve | None:
        """The part of the curve in a range of x, if it has one. A point that misses an end by rounding is in it."""
        inside = (low * (1 - _ROUNDING) <= self.x) & (self.x <= high * (1 + _ROUNDING))
        if not inside.any():
            return None
        cells = np.concatenate([self.points[point] for point in np.flatnonzero(inside)])
        return Curve(self.answers, self.name, np.unique(cells))

    def ridge_slope(self) -> Estimate:
        """The exponent of the best value of `over` against x. Best values at an end of the grid are left out."""
        slope, _ = fits.power_law(self.x, self.best)
        return estimate(slope)

    def slope(self, *, through_all: bool = False) -> Estimate:
        """The exponent of y against x. With `through_all`, there is none if some point would be left out."""
        if through_all:
            return self.draws.map(lambda draws: fits.slope_through_all(self.x_draws, draws)).estimate()
        return self.draws.map(lambda draws: fits.power_law(self.x_draws, draws)[0]).estimate()
