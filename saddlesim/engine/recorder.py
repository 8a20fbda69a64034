"""Records the step as a program, by taking it once on traced arrays."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.frontend.interception import tracing
from saddlesim.compiler.frontend.recording import Recording, Requirement, recording
from saddlesim.compiler.graph import Node, apply, constant
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import broadcast, select
from saddlesim.compiler.operations.leaves import Slot, StepsTaken
from saddlesim.compiler.primitives import Stream
from saddlesim.compiler.program import Allocator, Program, Stores
from saddlesim.components.cell import Cell
from saddlesim.components.component import Component, State
from saddlesim.components.inheritance import is_built_in
from saddlesim.components.nesting import Path, with_leaves
from saddlesim.engine.header import DIVERGED, FAULTED, REACHED, RUNNING, STATUS, STEPS
from saddlesim.engine.hidden_state import refusing_changes
from saddlesim.engine.layout import Layout, StateTypes, types_of, widened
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


def first_fault(requirements: Sequence[Requirement], start: int = 0) -> Node:
    """The status for the first requirement, from `start` on, that is broken; RUNNING if none is."""
    status = constant(RUNNING)
    for k in reversed(range(start, len(requirements))):
        status = select(requirements[k].holds, status, FAULTED + k)
    return status


def _read_state(example: State, slots: dict[Path, Slot]) -> State:
    return with_leaves(example, lambda path: read(slots[path]))


@dataclass
class Recorded:
    program: Program
    faults: list[str]  # the message for each status from FAULTED on


class Outgrown(Exception):
    """A step has given the state wider types than the layout has room for."""

    def __init__(self, types: list[StateTypes]) -> None:
        self.types = types


class Recorder:
    """`first_states` are those of any run at its start. They show how each state is nested."""

    def __init__(self, parameters: Parameters[Cell], layout: Layout, first_states: list[State]) -> None:
        self._layout = layout
        self._allocator = Allocator(rows=layout.rows)
        self._cell = parameters.traced(self._allocator)
        self._steps = apply(Slot(STEPS)) + apply(StepsTaken())
        states = list(map(_read_state, first_states, layout.states))
        streams = {purpose: Stream(read(slot)) for purpose, slot in layout.streams.items()}
        self._run = Run(read(layout.x), states, streams, result(self._steps))

    def _stores(self, after: Run) -> Stores:
        layout = self._layout
        old = [{path: slot.result_types()[0] for path, slot in slots.items()} for slots in layout.states]
        new = [
            widened(component, types, types_of(component, state, exact_integers=True))
            for component, types, state in zip(self._cell.stateful, old, after.states, strict=True)
        ]
        if new != old:
            raise Outgrown(new)
        stores = {slot: as_stored(slot, value) for slot, value in layout.with_values(after.x, after.states)}
        return stores | {slot: node_of(after.streams[purpose].state) for purpose, slot in layout.streams.items()}

    def _hints(self) -> set[Slot]:
        rules = self._cell.rules
        states = self._layout.states[len(self._layout.states) - len(rules) :]
        return {
            slot
            for rule, slots in zip(rules, states, strict=True)
            for path, slot in slots.items()
            if path[0] in rule.hints
        }

    def _refusing_hidden_state(self, step: Step) -> AbstractContextManager[None]:
        return refusing_changes(step.cell.components, [{}, *self._run.states], "list it in initial_state")

    def _milestones(self, verdict: Verdict) -> Stores:
        stores = {}
        for slot, met in zip(self._layout.milestones, verdict.rules_met, strict=False):
            first = apply(slot)
            stores[slot] = select((first < 0) & ~node_of(verdict.diverged) & node_of(met), self._steps, first)
        return stores

    def step(self) -> Recorded:
        """Test the iterate, and then update it."""
        with tracing_of(self._cell.components) as current:
            step = Step(self._cell, self._run)
            with self._refusing_hidden_state(step):
                verdict = step.test()
                requirements_of_test = list(current.requirements)
                stores = self._stores(step.update())
        requirements = current.requirements

        diverged = node_of(verdict.diverged)
        reached = node_of(self._cell.stop is not None and verdict.rules_met[-1])
        event, status = diverged | reached, select(reached, REACHED, RUNNING)
        if requirements_of_test:
            fault = first_fault(requirements_of_test)
            event, status = event | (fault > 0), select(fault > 0, fault, status)
        status = select(diverged, DIVERGED, status)
        if len(requirements) > len(requirements_of_test):
            # What the update finds is acted on by the next test.
            stores[self._layout.fault] = first_fault(requirements, start=len(requirements_of_test))
            fault = apply(self._layout.fault)
            event, status = event | (fault > 0), select(fault > 0, fault, status)

        before_exit = self._milestones(verdict) | {
            slot: stores.pop(slot) for slot in sorted(self._hints(), key=lambda slot: slot.offset)
        }
        program = Program(self._allocator, before_exit, event, {Slot(STATUS): status}, stores)
        return Recorded(program, [requirement.message for requirement in requirements])

    def burn_in(self) -> Program:
        with tracing_of(self._cell.components), np.errstate(all="ignore"):
            step = Step(self._cell, self._run, burning_in=True)
            with self._refusing_hidden_state(step):
                return Program(self._allocator, after_exit=self._stores(step.burn_in()))
