"""Records the step as a program, by taking it once on traced arrays."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.frontend.interception import tracing
from saddlesim.compiler.frontend.python_numbers import PythonNumber
from saddlesim.compiler.frontend.recording import NOT_FACTORISED, Recording, Requirement, recording
from saddlesim.compiler.graph import INTEGER, REAL, Node, apply, constant
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import broadcast, select
from saddlesim.compiler.operations.leaves import Slot, StepsTaken
from saddlesim.compiler.program import Allocator, Program, Stores
from saddlesim.compiler.streams import Stream
from saddlesim.components.cell import Cell
from saddlesim.components.component import Component, State
from saddlesim.components.inheritance import is_built_in
from saddlesim.components.nesting import Path, leaves, with_leaves
from saddlesim.engine.header import DIVERGED, FAULTED, REACHED, RUNNING, STATUS, STEPS
from saddlesim.engine.hidden_state import refuse_shared_memory, refusing_changes
from saddlesim.engine.layout import Layout, StateTypes, types_of, widened
from saddlesim.engine.leaps.rows import LeapRows
from saddlesim.engine.parameters import Parameters, read
from saddlesim.engine.step import Run, Step, Verdict


def tracing_of(components: Sequence[Component]) -> AbstractContextManager[Recording]:
    """The context in which to trace these components, or any code if none is named."""
    users = {base for component in components for base in type(component).__mro__[:-1] if not is_built_in(base)}
    if components and not users:
        return recording()  # built-ins assign into no plain array, so NumPy can be left as it is
    return tracing(vars(sys.modules[cls.__module__]) for cls in users if cls.__module__ in sys.modules)


def as_stored(slot: Slot, value: object) -> Node:
    return broadcast(cast(node_of(value), slot.dtype), slot.shape)


def first_fault(requirements: Sequence[Requirement], messages: list[str]) -> Node:
    """The status for the first requirement that is broken, or RUNNING. Their messages are added to `messages`."""
    status = constant(RUNNING)
    for k, requirement in reversed(list(enumerate(requirements, len(messages)))):
        status = select(requirement.holds, status, DIVERGED if requirement.message == NOT_FACTORISED else FAULTED + k)
    messages += [requirement.message for requirement in requirements]
    return status


@dataclass
class Programs:
    """What a group's kernels are made from. `faults` has the message for each status from FAULTED on."""

    layout: Layout
    step: Program
    burn_in: Program | None
    faults: list[str]


class _Outgrown(Exception):
    """A step has given the state wider types than the layout has room for."""

    def __init__(self, types: list[StateTypes]) -> None:
        self.types = types


def _read_state(example: State, slots: dict[Path, Slot], types: StateTypes) -> State:
    def stand_in(path: Path) -> object:
        return PythonNumber(apply(slots[path]), types[path].dtype) if types[path].is_python else read(slots[path])

    return with_leaves(example, stand_in)


def read_states(layout: Layout, first_states: list[State]) -> list[State]:
    """Stand-ins for the state of each of `Cell.stateful`."""
    return list(map(_read_state, first_states, layout.states, layout.types, strict=True))


class _Recorder:
    """It serves for one program, since a step changes its stand-ins."""

    def __init__(self, parameters: Parameters[Cell], layout: Layout, first_states: list[State]) -> None:
        self._layout, self._first_states = layout, first_states
        self._allocator = Allocator(rows=layout.rows)
        self._cell = parameters.traced(self._allocator)
        self._steps = apply(Slot(STEPS)) + apply(StepsTaken())
        states = read_states(layout, first_states)
        self._stand_ins = [leaves(state) for state in states]
        streams = {purpose: Stream(read(slot)) for purpose, slot in layout.streams.items()}
        self._run = Run(read(layout.x), states, streams, PythonNumber(self._steps, REAL).as_numpy())

    def _count_from_the_leaps(self, rows: LeapRows) -> None:
        """Between leaps, the header counts only the steps of one turn."""
        in_this_turn = self._steps
        self._steps = apply(rows.taken) + cast(in_this_turn, INTEGER)
        self._run.steps = PythonNumber(cast(apply(rows.taken), REAL) + in_this_turn, REAL).as_numpy()
        if self._cell.optimizer.large_step is not None:
            self._run.phase = PythonNumber(apply(rows.phase) + in_this_turn, REAL).as_numpy()

    def _stores(self, after: Run) -> Stores:
        layout, types = self._layout, []
        for k, component in enumerate(self._cell.stateful):
            types.append(widened(component, layout.types[k], types_of(component, after.states[k])))
            written = [
                path for path, slot in layout.states[k].items() if node_of(self._stand_ins[k][path]) is not apply(slot)
            ]
            for state in (self._first_states[k], after.states[k]):
                refuse_shared_memory(component, state, written)
        if types != layout.types:
            raise _Outgrown(types)
        stores = {slot: as_stored(slot, value) for slot, value in layout.with_values(after.x, after.states)}
        return stores | {slot: node_of(after.streams[purpose].state) for purpose, slot in layout.streams.items()}

    def _hints_of_rules(self) -> list[Slot]:
        rules = self._cell.rules
        states = self._layout.states[len(self._layout.states) - len(rules) :]
        return [
            slot
            for rule, slots in zip(rules, states, strict=True)
            for path, slot in slots.items()
            if path[0] in rule.hints
        ]

    def _refusing_hidden_state(self, step: Step) -> AbstractContextManager[None]:
        return refusing_changes(step.cell.components, [{}, *self._run.states], "list it in initial_state")

    def _milestones(self, verdict: Verdict) -> Stores:
        stores = {}
        for slot, met in zip(self._layout.milestones, verdict.rules_met, strict=False):
            first = apply(slot)
            stores[slot] = select((first < 0) & ~node_of(verdict.diverged) & node_of(met), self._steps, first)
        return stores

    def step(self, faults: list[str]) -> Program:
        """Test the iterate, and then update it."""
        if self._layout.leap is not None:
            self._count_from_the_leaps(self._layout.leap)
        with tracing_of(self._cell.components) as current:
            step = Step(self._cell, self._run)
            with self._refusing_hidden_state(step):
                verdict = step.test()
                required_by_test = len(current.requirements)
                after = step.update()
            stores = self._stores(after)

        # A fault in an update, or in the burn-in, waits in the run's column for the next test.
        earlier_fault = constant(RUNNING)
        if faults or current.requirements[required_by_test:]:
            stores[self._layout.fault] = first_fault(current.requirements[required_by_test:], faults)
            earlier_fault = apply(self._layout.fault)
        fault_in_test = first_fault(current.requirements[:required_by_test], faults)
        reached = node_of(self._cell.stop is not None and verdict.rules_met[-1])

        event, status = constant(False), constant(RUNNING)
        for holds, ending in (  # a later one wins
            (reached, constant(REACHED)),
            (fault_in_test > 0, fault_in_test),
            (node_of(verdict.diverged), constant(DIVERGED)),
            (earlier_fault > 0, earlier_fault),
        ):
            event, status = event | holds, select(holds, ending, status)
        before_exit = self._milestones(verdict) | {slot: stores.pop(slot) for slot in self._hints_of_rules()}
        return Program(self._allocator, before_exit, event, {Slot(STATUS): status}, stores)

    def burn_in(self, faults: list[str]) -> Program:
        with tracing_of(self._cell.components) as current:
            step = Step(self._cell, self._run, burning_in=True)
            with self._refusing_hidden_state(step):
                after = step.burn_in()
            stores = self._stores(after)
        if current.requirements:
            earlier = apply(self._layout.fault)
            stores[self._layout.fault] = select(earlier > 0, earlier, first_fault(current.requirements, faults))
        return Program(self._allocator, after_exit=stores)


def _first_types(cell: Cell, first_states: list[list[State]]) -> list[StateTypes]:
    """Types that hold every cell's first state. A built-in's are the same in all cells."""
    found = []
    for k, component in enumerate(cell.stateful):
        types = types_of(component, first_states[0][k])
        if not component.is_built_in():
            for states in first_states[1:]:
                types = widened(component, types, types_of(component, states[k]))
        found.append(types)
    return found


def record(cell: Cell, parameters: Parameters[Cell], first_states: list[list[State]]) -> Programs:
    """The programs for cells like this one, given each cell's states at the start.

    A step may widen the state's types. It is recorded again until it gives back the types that it was given.
    """
    types = _first_types(cell, first_states)
    while True:
        layout, burn_in = Layout.of(cell.d, types, len(cell.milestones), cell.leap is not None), None
        faults: list[str] = []
        try:
            if cell.optimizer.defines("burn_in_samples"):
                burn_in = _Recorder(parameters, layout, first_states[0]).burn_in(faults)
            return Programs(layout, _Recorder(parameters, layout, first_states[0]).step(faults), burn_in, faults)
        except _Outgrown as outgrown:
            types = outgrown.types
