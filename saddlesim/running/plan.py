"""A grid made ready to run: its cells grouped by kernel, and described in a table."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod

import numpy as np
import pandas as pd

from saddlesim.compiler.blame import blamed
from saddlesim.components.binding import structure
from saddlesim.components.large_arrays import large_arrays
from saddlesim.engine.group import Group
from saddlesim.engine.identity import identities
from saddlesim.engine.leaps.refusals import checked_leap
from saddlesim.errors import InputError, located
from saddlesim.running.cell_table import cell_id, cell_table
from saddlesim.running.traced_values import TracedValues, state_slots
from saddlesim.scenario.cells import Entry
from saddlesim.scenario.grid import Grid
from saddlesim.scenario.sizes import Totals
from saddlesim.scenario.trace import Trace, is_state
from saddlesim.storage import columns


@dataclass
class PlacedGroup:
    """A group of cells that share a kernel, with their positions in the plan."""

    group: Group
    positions: np.ndarray
    traced_values: TracedValues

    @property
    def step_cost(self) -> int:
        """A rough, relative cost of one step: the numbers that a run keeps, apart from its random streams."""
        stream_rows = sum(prod(slot.shape) for slot in self.group.layout.streams.values())
        return self.group.state_rows - stream_rows


def _positions_by_kernel(entries: list[Entry]) -> list[list[int]]:
    """Cells share a kernel if they differ only in numbers that it takes as data."""
    structure_of = cache(structure)  # many cells share each component
    positions: dict[Hashable, list[int]] = defaultdict(list)
    for position, entry in enumerate(entries):
        cell = entry.cell
        components = tuple(map(structure_of, cell.components))
        # Within a group, an array that differs between cells is copied into every run.
        data = tuple(map(id, large_arrays(cell.landscape).values())) if cell.landscape.passes_over_data() else ()
        positions[components, data, cell.rotation is None, structure(cell.scatter), cell.leap is None].append(position)
    return list(positions.values())


class Plan:
    """The cells of a grid, each checked by recording its step.

    Parameters
    ----------
    grid
        A scenario's cells, from `scenario.grid.expand`.

    Attributes
    ----------
    entries
        The cells. An index into this list is called a *position*.
    ids
        For each position, the cell's number in the saved tables.
    groups
        The cells again, by kernel.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.scenario = grid.scenario
        self.entries = grid.entries
        self.ids = np.array([cell_id(entry) for entry in self.entries])
        self.groups: list[PlacedGroup] = []
        self._identities: dict[int, str] = {}
        self._kept: dict[int, str] = {}
        self._marks: dict[float, np.ndarray] = {}
        for positions in _positions_by_kernel(self.entries):
            self._add_group(positions)
        if self.scenario.trace and any(map(is_state, self.scenario.trace.keep)):
            self._check_kept_states(self.scenario.trace)

    def _add_group(self, positions: list[int]) -> None:
        for entry in (self.entries[position] for position in positions):
            if entry.cell.leap is not None:
                with located(entry), blamed():
                    entry.cell.leap = checked_leap(entry.cell)
        with located(self.entries[positions[0]]), blamed():
            group = Group([self.entries[position].cell for position in positions], self.scenario.seed)
            group.survey.function(group.reports_curvature)  # a fault in the Hessian must show before the runs
            self._identities.update(zip(positions, identities(group), strict=True))
            keep = self.scenario.trace.kept_values if self.scenario.trace else []
            traced_values = TracedValues(group, keep)
            if keep:
                self._kept.update(zip(positions, traced_values.identities(), strict=True))
        self.groups.append(PlacedGroup(group, np.array(positions), traced_values))

    def _check_kept_states(self, trace: Trace) -> None:
        """Their names and their sizes are known only once the steps are recorded."""
        states = {name for placed in self.groups for name in state_slots(placed.group)}
        for name in filter(is_state, trace.keep):
            if name not in states:
                known = ", ".join(sorted(states)) or "none"
                raise InputError(f"trace: keep: no cell has the state {name}; they have {known}")
        totals = Totals(self.scenario)
        for placed in self.groups:
            entries = [self.entries[position] for position in placed.positions]
            max_steps, runs = np.array([(entry.cell.max_steps, entry.runs) for entry in entries], float).T
            totals.add(placed.group.d, max_steps, runs, placed.traced_values.size)
        if refusal := totals.refusal():
            raise refusal

    @property
    def traced_runs(self) -> int:
        """The runs with an index below this one are traced."""
        return self.scenario.trace.runs if self.scenario.trace else 0

    def marks(self, max_steps: float) -> np.ndarray:
        """The steps at which a traced run with this budget is recorded."""
        if max_steps not in self._marks:
            trace = self.scenario.trace
            self._marks[max_steps] = trace.marks(max_steps) if trace else np.empty(0)
        return self._marks[max_steps]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """One row for each cell, indexed by `ids`."""
        cells = cell_table(self.grid, self.ids, self._identities)
        if self._kept:
            cells[columns.KEPT] = [self._kept[position] for position in range(len(cells))]
        return cells
