"""Cells of one shape: they share a kernel, and each of their runs is one column of numbers."""

import copy
from collections.abc import Callable, Iterator
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.engine.header import HEADER, LIMIT, STEPS
from saddlesim.engine.kernel import Kernel
from saddlesim.engine.mapping import Mapping
from saddlesim.engine.parameters import Parameters
from saddlesim.engine.step import Layout, record_burn_in, record_step
from saddlesim.engine.survey import Survey
from saddlesim.errors import InputError
from saddlesim.lanes.seeding import stream_states
from saddlesim.tracing.primitives import Stream, is_traced
from saddlesim.tracing.program import Memory, Program
from saddlesim.tracing.standin import gathered

STREAMS = ("noise", "optimizer", "minibatch")


def _initial_values(cell: Cell, random: Stream | None = None) -> tuple[Any, list[dict]]:
    here = cell.first_iterate(random)
    with np.errstate(all="ignore"):
        states = [component.at(1.0, here.x).initial_state(here) for component in cell.stateful]
    for component, state in zip(cell.stateful, states, strict=True):
        if not isinstance(state, dict) or set(state) & set(component.parameters):
            raise InputError(f"{component.name}.initial_state must return a dict, whose names are not parameters")
        for name, value in state.items():
            if not is_traced(value := gathered(value)) and np.asarray(value).dtype.kind not in "fiub":
                raise InputError(f"{component.name}.initial_state: {name} must be a number or an array")
    return here.x, states


def _random_start(cell: Cell, stream: Any) -> list[Any]:
    x, states = _initial_values(cell, Stream(stream))
    return [x, *(value for state in states for value in state.values())]


class Group:
    """A column holds the header, x, the state, the streams and then the cell's parameters."""

    def __init__(self, cells: list[Cell], seed: int) -> None:
        self.cells, self.seed, self.d = cells, seed, cells[0].d
        initial = [_initial_values(cell) for cell in cells]
        self._memory = memory = Memory(rows=HEADER)
        self.layout = Layout(
            x=memory.reserve((self.d,)),
            states=[
                {name: memory.reserve(np.shape(value)) for name, value in state.items()} for state in initial[0][1]
            ],
            milestones=[memory.reserve(()) for _ in cells[0].milestones],
            streams={purpose: memory.reserve((4,)) for purpose in STREAMS},
        )
        self.state_rows = memory.rows
        measured = [slot for state in self.layout.states[: len(cells[0].measures)] for slot in state.values()]
        self.traced_rows = sum(prod(slot.shape) for slot in (self.layout.x, *measured))
        self._parameters = Parameters(cells, memory)
        states = [self._first_state(cell, *values) for cell, values in zip(cells, initial, strict=True)]
        self.templates = np.hstack([states, self._parameters.rows])
        self.rows = memory.rows

    def _first_state(self, cell: Cell, x: np.ndarray, states: list[dict]) -> np.ndarray:
        column = np.zeros(self.state_rows)
        column[STEPS], column[LIMIT] = 0 - cell.optimizer.burn_in_samples(), cell.max_steps
        column[self.layout.x.rows] = x
        for slots, values in zip(self.layout.states, states, strict=True):
            for name, slot in slots.items():
                column[slot.rows] = np.ravel(values[name])
        for slot in self.layout.milestones:
            column[slot.offset] = -1
        return column

    def columns(self, cells: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """The columns of runs that have not begun."""
        columns = self.templates[cells]
        indices, repeated = np.unique(runs, return_inverse=True)
        for purpose, slot in self.layout.streams.items():
            columns[:, slot.rows] = stream_states(self.seed, indices, purpose).view(float)[repeated]
        if self.cells[0].scatter:
            values = self._starts(stream_states(self.seed, indices, "start").view(float)[repeated], cells)
            slots = [self.layout.x, *(slot for state in self.layout.states for slot in state.values())]
            for slot, value in zip(slots, values, strict=True):
                columns[:, slot.rows] = value.reshape(len(runs), -1)
        return columns

    def program(self, recorder: Callable[[Program, Cell, Layout], None] = record_step) -> Program:
        program = Program(self._memory.copy())
        recorder(program, self._parameters.traced(program), self.layout)
        return program

    def measured(self, cells: np.ndarray, rows: np.ndarray, steps: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        """Each measure's label and values, from rows that begin just below the header."""
        order = np.argsort(cells, kind="stable")
        distinct, firsts = np.unique(cells[order], return_index=True)
        for k, example in enumerate(self.cells[0].measures):
            values = np.empty(len(cells))
            for cell, chosen in zip(distinct, np.split(order, firsts[1:]), strict=True):
                measure = copy.copy(self.cells[cell].measures[k])
                for name, slot in self.layout.states[k].items():
                    state = rows[chosen, slot.rows.start - HEADER : slot.rows.stop - HEADER]
                    setattr(measure, name, state.reshape(-1, *slot.shape))
                with np.errstate(all="ignore"):
                    values[chosen] = measure.checked("result", measure.result(steps[chosen]), chosen.shape)
            yield example.label, values

    def width(self, runs_per_thread: float) -> int:
        """Four registers' worth hides the latency of each, if there are runs to fill them."""
        from saddlesim.lanes.processor import register_lanes

        if runs_per_thread <= 1 or self.cells[0].landscape.costly:
            return 1
        register = register_lanes()
        width = 4 * register
        while width > register and width >= 2 * runs_per_thread:
            width //= 2
        return width

    def kernels(self, width: int) -> tuple[Kernel, Kernel | None]:
        """The step, and the burn-in if some cell has one."""
        burns = self.templates[:, STEPS].min() < 0
        step = Kernel.of(self.program(), width, self.d)
        return step, Kernel.of(self.program(record_burn_in), width) if burns else None

    @cached_property
    def _starts(self) -> Mapping:
        return Mapping(_random_start, self.cells, size=4, width=1)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.cells)
