"""Answers a query with curves: y against x, for each series of cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate, mean_estimate, quantile_estimate
from saddlesim.analysis.resampling import RESAMPLES, estimate, resample
from saddlesim.analysis.samples import Samples, is_per_run, names_of, of_cells
from saddlesim.errors import InputError
from saddlesim.scenario.queries import Query
from saddlesim.storage.tables import Tables


def default_y(tables: Tables) -> str:
    return "steps" if tables.scenario["stop"] else [*tables.milestones, *tables.measures, "f"][0]


def swept_numbers(tables: Tables) -> list[str]:
    """The sweep variables that take several numbers."""
    cells = tables.cells
    return [key for key in tables.keys[3:] if cells[key].dtype.kind in "fi" and cells[key].nunique() > 1]


def default_x(tables: Tables) -> str | None:
    """The first sweep variable that takes several numbers; or 1 less it, if they crowd towards 1."""
    cells = tables.cells
    key = next(iter(swept_numbers(tables)), None)
    is_decay = key and cells[key].min() >= 0.5 and 0.98 < cells[key].max() < 1
    return f"1 - {key}" if is_decay else key


def _decides(tables: Tables, positions: np.ndarray, key: str, values: np.ndarray) -> bool:
    """Whether the values change when only this key does."""
    cells = tables.cells.iloc[positions]
    others = [cells[other].to_numpy() for other in tables.keys if other != key]
    return bool(pd.Series(values[positions]).groupby(others, dropna=False).nunique().max() > 1)


def used_up(tables: Tables, positions: np.ndarray, formula: str | None) -> set[str]:
    """The keys that an axis stands for: those it names, or else the sweep variables behind it."""
    if formula is None or is_per_run(tables, formula):
        return set()
    named = set(names_of(tables, formula))
    if named <= set(tables.keys):
        return named
    values = of_cells(tables, formula)
    behind = {key for key in tables.keys[3:] if _decides(tables, positions, key, values)}
    return behind or {key for key in tables.keys[:3] if _decides(tables, positions, key, values)}


def grouped(tables: Tables, positions: np.ndarray, keys: list[str]) -> list[tuple[dict[str, Any], np.ndarray]]:
    """The cells split by these columns, in order of appearance, each part with its values."""
    cells = tables.cells.iloc[positions]
    codes = cells.groupby(keys, sort=False, dropna=False).ngroup().to_numpy() if keys else np.zeros(len(cells))
    parts = [positions[codes == code] for code in np.unique(codes)]
    return [(tables.cells.iloc[part[0]][keys].dropna().to_dict(), part) for part in parts]


def series(tables: Tables, positions: np.ndarray, *axes: str | None) -> list[tuple[dict[str, Any], np.ndarray]]:
    """The cells split by every key that varies and that no axis stands for."""
    spent = set().union(*(used_up(tables, positions, axis) for axis in axes))
    cells = tables.cells.iloc[positions]
    return grouped(
        tables, positions, [key for key in tables.keys if key not in spent and cells[key].nunique(dropna=False) > 1]
    )


class Answers:
    """The samples of one query, and their statistics for any of the cells."""

    def __init__(self, tables: Tables, query: Query, soonest: bool = False) -> None:
        self.tables, self.query, self._soonest = tables, query, soonest
        self.y = query.y or default_y(tables)
        self._samples: dict[str, Samples] = {}

    def samples(self, formula: str, positions: np.ndarray) -> list[np.ndarray]:
        if formula not in self._samples:
            self._samples[formula] = Samples(self.tables, formula, self._soonest)
        return [self._samples[formula].of(position) for position in positions]

    def exact(self, formula: str, positions: np.ndarray) -> Estimate:
        """Estimates whose intervals need no resampling."""
        samples, mean = self.samples(formula, positions), self.query.statistic == "mean"
        value, low, high = np.reshape(
            [mean_estimate(s) if mean else quantile_estimate(np.sort(s)) for s in samples], (-1, 3)
        ).T
        return value, low, high

    def draws(self, formula: str, positions: np.ndarray) -> np.ndarray:
        return resample(
            self.samples(formula, positions), self.query.statistic, self.tables.cells["runs"].unique().tolist()
        )

    def numbers(self, formula: str | None, positions: np.ndarray) -> np.ndarray:
        if formula is None:
            return np.zeros(len(positions))
        values = (
            self.exact(formula, positions)[0]
            if is_per_run(self.tables, formula)
            else of_cells(self.tables, formula)[positions]
        )
        if values.dtype.kind not in "fiub":
            raise InputError(f"{formula!r} is not a number")
        return values.astype(float)

    def curves(self, positions: np.ndarray) -> list["Curve"]:
        parts = series(self.tables, positions, self.query.x, self.query.over)
        return [Curve(self, name, part) for name, part in parts]


@dataclass
class Curve:
    """With `over`, a point is the least y over that variable, or y where `equal` has the value `at`.

    If x is itself a quantity of the runs, `over` only orders the points.
    """

    answers: Answers
    name: dict[str, Any]
    positions: np.ndarray

    @cached_property
    def reduces(self) -> bool:
        query = self.answers.query
        return bool(query.over) and not (query.x and is_per_run(self.answers.tables, query.x))

    @cached_property
    def points(self) -> list[np.ndarray]:
        """The cells behind each point, in order."""
        answers, query = self.answers, self.answers.query
        x, over = answers.numbers(query.x, self.positions), answers.numbers(query.over, self.positions)
        if not self.reduces:
            return list(self.positions[np.argsort(over if query.over else x), None])
        order = np.argsort(over)
        return [self.positions[order][(x[order] == value) | np.isnan(x[order] + value)] for value in np.unique(x)]

    @cached_property
    def first_cells(self) -> np.ndarray:
        return np.array([cells[0] for cells in self.points])

    @cached_property
    def x(self) -> np.ndarray:
        return self.answers.numbers(self.answers.query.x, self.first_cells)

    @cached_property
    def _reduced(self) -> np.ndarray:
        """Draws of the best value of `over`, and of y."""
        answers, query = self.answers, self.answers.query
        reduced = np.full((2, 1 + RESAMPLES, len(self.points)), np.nan)
        for k, cells in enumerate(self.points):
            draws = answers.draws(answers.y, cells)
            if query.equal and query.at:
                reduced[1, :, k] = fits.interpolate(answers.draws(query.equal, cells), draws, query.at)
            else:
                reduced[:, :, k] = fits.lowest(answers.numbers(query.over, cells), draws)
        return reduced

    @property
    def best(self) -> np.ndarray:
        return self._reduced[0]

    @cached_property
    def draws(self) -> np.ndarray:
        return self._reduced[1] if self.reduces else self.answers.draws(self.answers.y, self.first_cells)

    @cached_property
    def y(self) -> Estimate:
        return estimate(self.draws) if self.reduces else self.answers.exact(self.answers.y, self.first_cells)
