"""What a table of cells asks for: a row for each run, and a trace for some."""

from functools import cache

import numpy as np
import pandas as pd

from saddlesim.engine.identity import digest
from saddlesim.scenario.trace import Trace
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables, cell_positions

UNTRACED = 0  # the variant of a run without a trace


def _variants_of_cells(trace: Trace, cells: pd.DataFrame) -> np.ndarray:
    @cache
    def variant(budget: float, kept: str | None = None) -> int:
        parts = [trace.marks(budget), *trace.kept_values]
        return int(digest(parts if kept is None else [*parts, kept])[:15], 16)

    budgets = cells[columns.MAX_STEPS].astype(float)
    if columns.KEPT in cells:
        return np.array(list(map(variant, budgets, cells[columns.KEPT], strict=True)))
    return np.array(list(map(variant, budgets)))


class Demand:
    """The runs that some cells ask for, each named by its cell's position and its index.

    Attributes
    ----------
    runs, budgets
        For each cell, its `runs` and its `max_steps`.
    traced, paths
        The runs with an index below these have a trace, and a trace that keeps x.
    """

    def __init__(self, tables: Tables) -> None:
        self.runs = tables.cells[columns.RUNS].to_numpy()
        self.budgets = tables.cells[columns.MAX_STEPS].to_numpy()
        self.traced = self.paths = 0
        self._variants = np.full(len(self.runs), UNTRACED)
        self._firsts = np.cumsum(self.runs) - self.runs
        if tables.scenario["trace"] is not None:
            trace = Trace.read(tables.scenario["trace"])
            self.traced, self.paths = trace.runs, trace.runs_with_x
            self._variants = _variants_of_cells(trace, tables.cells)

    def variants(self, positions: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """For each run, a number for the steps at which it is traced, and for what is kept there."""
        return np.where(runs < self.traced, self._variants[positions], UNTRACED)

    def can_go_on(self, positions: np.ndarray, runs: np.ndarray, steps: np.ndarray, variants: np.ndarray) -> np.ndarray:
        """Whether each run can go on from a state that was saved after so many steps, under such a variant."""
        wanted = self.variants(positions, runs)
        trace_fits = (wanted == UNTRACED) | (wanted == variants)
        return (runs < self.runs[positions]) & (steps <= self.budgets[positions]) & trace_fits

    def index_of(self, positions: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """Where these runs are in a mask over all runs, cell after cell."""
        return self._firsts[positions] + runs

    def unmet_by(self, tables: Tables) -> np.ndarray:
        """The mask of the runs that lack a row, or a trace, in tables of these cells."""
        lacks_row = np.ones(self.runs.sum(), bool)
        lacks_row[self.index_of(tables.positions, tables.column(columns.RUN))] = False
        if not self.traced:
            return lacks_row
        lacks_trace = np.arange(len(lacks_row)) - np.repeat(self._firsts, self.runs) < self.traced
        if tables.traces is not None:
            positions = cell_positions(tables.traces, tables.cells)
            lacks_trace[self.index_of(positions, tables.traces[columns.RUN].to_numpy())] = False
        return lacks_row | lacks_trace

    def cells_with_any(self, mask: np.ndarray) -> np.ndarray:
        """For each cell, whether any of its runs is in a mask."""
        return np.logical_or.reduceat(mask, self._firsts)

    def by_cell(self, mask: np.ndarray) -> list[np.ndarray]:
        """For each cell, the indices of its runs in a mask."""
        return [np.flatnonzero(of_cell) for of_cell in np.split(mask, self._firsts[1:])]
