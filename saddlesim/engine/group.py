"""Cells of one structure: they share a kernel, and each of their runs is one column of numbers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import prod

import numpy as np

from saddlesim.arrays import Array
from saddlesim.compiler.graph import eager_inputs, in_order
from saddlesim.compiler.operations.draws import STREAM
from saddlesim.compiler.passes.work import work
from saddlesim.compiler.program import as_rows, from_rows
from saddlesim.compiler.streams import Stream, as_integers
from saddlesim.components.cell import Cell
from saddlesim.components.measure import Measure
from saddlesim.engine.compiled import CompiledFunction
from saddlesim.engine.header import FAULTED, HEADER, LIMIT, STATUS, STEPS
from saddlesim.engine.kernel import Kernels
from saddlesim.engine.leaps.recorder import record_leap
from saddlesim.engine.leaps.rows import row
from saddlesim.engine.measure_results import result_of
from saddlesim.engine.parameters import Parameters
from saddlesim.engine.periods import period_for
from saddlesim.engine.recorder import Programs, as_stored, record
from saddlesim.engine.step import first_states
from saddlesim.engine.survey import Survey
from saddlesim.engine.templates import Starts, Templates
from saddlesim.engine.widths import kernel_within_memory, width_for
from saddlesim.errors import InputError
from saddlesim.lanes.seeding import stream_states

_LARGEST_UNROLLED_D = 4
_LARGEST_UNROLLED_D_ON_DATA = 2048  # a small network is many short loops, whatever its d
_MOST_WORK_FOR_UNASKED_CURVATURE = 3e7  # some milliseconds for each run
_RUNS_IN_A_BLOCK_OF_LEAPS = 4  # an attempt is long enough to keep a core busy, and narrow code compiles sooner


class Group:
    """A column holds the header, a run's state as `layout` has it, and then its cell's parameters.

    Attributes
    ----------
    programs
        The step and the burn-in, recorded.
    leap
        The attempt at a leap, recorded, if the cells' runs may leap.
    templates
        For each cell, the column of a run that has not begun, without its streams.
    traced_rows
        How many rows, below the header, a trace keeps: x and the measures' states.
    """

    def __init__(self, cells: list[Cell], seed: int) -> None:
        self.cells, self.seed, self.d = cells, seed, cells[0].d
        self._parameters = Parameters(cells)
        self._starts = Starts(cells)
        self.programs = self.record()
        self.layout = self.programs.layout
        self.leap = (
            None if cells[0].leap is None else record_leap(self._parameters, self.layout, self._starts.examples[0])
        )
        self.state_rows = self.layout.rows
        self.rows = self.state_rows + self._parameters.size
        measures = self.layout.states[: len(cells[0].measures)]
        self.traced_rows = self.d + sum(prod(slot.shape) for slots in measures for slot in slots.values())
        self.templates = Templates(self._starts, self.layout, self._parameters)

    def record(self) -> Programs:
        return record(self.cells[0], self._parameters, self._starts.examples)

    def first_rows(self, cell: int) -> np.ndarray:
        """The header and the state of a run of this cell that has not begun, without its streams."""
        return self.templates.first_rows(cell)

    def parameter_rows(self, cells: np.ndarray) -> np.ndarray:
        """For a run of each of these cells, the rows that follow its state."""
        return self._parameters.rows(cells)

    def _random_start(self, cell: Cell, stream: Array) -> list[object]:
        x = cell.first_iterate(Stream(as_integers(stream))).x
        return [as_stored(slot, value) for slot, value in self.layout.with_values(x, first_states(cell, x))]

    @cached_property
    def random_starts(self) -> CompiledFunction[Cell]:
        """Maps a run's start stream to its first x and states, for cells whose start is random."""
        (words,) = STREAM.shape
        return CompiledFunction(self._random_start, self.cells, words, width=1, components=self.cells[0].components)

    def columns(self, cells: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """The columns of runs that have not begun."""
        return np.hstack([self.states(cells, runs), self.parameter_rows(cells)])

    def states(self, cells: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """The first `state_rows` of those columns."""
        columns = self.templates.first_rows_of(cells)
        indices, repeated = np.unique(runs, return_inverse=True)

        def streams(purpose: str) -> np.ndarray:
            return stream_states(self.seed, indices, purpose).view(float)[repeated]

        for purpose, slot in self.layout.streams.items():
            columns[:, slot.rows] = streams(purpose)
        if self.cells[0].scatter:
            for slot, values in zip(self.layout.x_and_states, self.random_starts(streams("start"), cells), strict=True):
                columns[:, slot.rows] = as_rows(values).reshape(len(runs), prod(slot.shape))
        if self.layout.leap is not None:
            self.set_budgets(columns, cells)
        return columns

    def set_budgets(self, columns: np.ndarray, cells: np.ndarray) -> None:
        """Give each run its cell's max_steps."""
        budgets = np.array([cell.budget for cell in self.cells])[cells]
        columns[:, LIMIT] = budgets
        if self.layout.leap is not None:
            row(columns, self.layout.leap.max_steps)[:] = budgets

    def steps(self, columns: np.ndarray) -> np.ndarray:
        """The steps of each run, as exact integers."""
        return columns[:, STEPS].astype(np.int64) if self.layout.leap is None else self.layout.leap.steps(columns)

    def refuse_faults(self, columns: np.ndarray) -> None:
        """Raise what NumPy would have raised in any of these runs."""
        faulted = columns[columns[:, STATUS] >= FAULTED]
        if len(faulted):
            message = self.programs.faults[int(faulted[0, STATUS] - FAULTED)]
            raise InputError(f"{message}, after {faulted[0, STEPS]:,.0f} steps of a run")

    def _measured_in_cell(self, cell: int, k: int, rows: np.ndarray, steps: np.ndarray) -> np.ndarray:
        states = {}
        for path, slot in self.layout.states[k].items():
            values = rows[:, slot.rows.start - HEADER : slot.rows.stop - HEADER]
            states[path] = from_rows(values, slot.dtype).reshape(len(rows), *slot.shape)
        return result_of(self.cells[cell].measures[k], self._starts.examples[0][k], states, steps)

    @cached_property
    def _first_cells_with_measure(self) -> list[np.ndarray]:
        """For each measure and each cell, the first cell that has the same copy of it."""
        found = []
        for copies in zip(*(cell.measures for cell in self.cells), strict=True):
            firsts: dict[Measure, int] = {}
            found.append(np.array([firsts.setdefault(measure, cell) for cell, measure in enumerate(copies)]))
        return found

    def measured(self, cells: np.ndarray, rows: np.ndarray, steps: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        """Each measure's label and values, from rows that begin just below the header."""
        for k, measure in enumerate(self.cells[0].measures):
            # Most cells share their copy of a measure, and `result` is called once for each copy.
            examples = self._first_cells_with_measure[k][cells]
            order = np.argsort(examples, kind="stable")
            distinct, firsts = np.unique(examples[order], return_index=True)
            values = np.empty(len(cells))
            for cell, chosen in zip(distinct, np.split(order, firsts[1:]), strict=True):
                values[chosen] = self._measured_in_cell(cell, k, rows[chosen, : self.traced_rows], steps[chosen])
            yield measure.label, values

    def width(self, runs_per_thread: float) -> int:
        """How many lanes the kernel should have, given how many runs there are to fill them."""
        return width_for(self.programs.step, runs_per_thread)

    def kernels(self, width: int, share_draws: bool = False) -> Kernels:
        """The step and the burn-in, with at most so many lanes. Only normals that every step draws can be shared."""
        may_unroll = self.d <= _LARGEST_UNROLLED_D
        # A lone run needs its loops, to be vectorised along them.
        if width > 1 and self.cells[0].landscape.passes_over_data():
            may_unroll = self.d <= _LARGEST_UNROLLED_D_ON_DATA
        period = period_for(self.cells[0], self.programs.step, width)
        may_tape = share_draws and self.leap is None and period == 1  # a cohort is seated by its streams alone
        step = replace(kernel_within_memory(self.programs.step, width, may_unroll, may_tape), period=period)
        burn_in = leap = None
        if self.programs.burn_in is not None and any(cell.optimizer.burn_in_samples() for cell in self.cells):
            burn_in = kernel_within_memory(self.programs.burn_in, step.width)
        if self.leap is not None:
            leap = kernel_within_memory(self.leap, min(step.width, width_for(self.leap, _RUNS_IN_A_BLOCK_OF_LEAPS)))
        return Kernels(step, burn_in, leap, self.layout.leap)

    @cached_property
    def survey(self) -> Survey:
        return Survey([(cell.landscape, cell.rotation) for cell in self.cells])

    @cached_property
    def reports_curvature(self) -> bool:
        """Whether rows get `lambda_min`. On data it takes d passes, which can cost more than the whole run."""
        cell = self.cells[0]
        if not cell.landscape.passes_over_data() or any(rule.tests_curvature for rule in cell.rules):
            return True
        one_pass = in_order(self.survey.function(curvature=False).program.outputs, eager_inputs)
        return self.d * work(one_pass) <= _MOST_WORK_FOR_UNASKED_CURVATURE
