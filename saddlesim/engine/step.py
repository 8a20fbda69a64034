"""The one step that every combination of components takes.

It is plain NumPy code like theirs. On traced arrays it gives the kernel, and on ordinary ones the
reference that the kernel is checked against.
"""

import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.compiler.control_flow import when
from saddlesim.compiler.streams import Stream
from saddlesim.compiler.values import own_copy
from saddlesim.components.cell import Cell
from saddlesim.components.component import Component, State
from saddlesim.components.iterate import Iterate
from saddlesim.components.nesting import leaves, with_leaves
from saddlesim.components.noise import Noise
from saddlesim.components.stop import Stop
from saddlesim.engine.hidden_state import refusing_changes
from saddlesim.engine.layout import types_of, widened
from saddlesim.errors import InputError

_TAKEN_NAMES = ("d", "name", "kind", "label", "given", "parameters")


@dataclass
class Run:
    """What a run holds between steps."""

    x: Array
    states: list[State]  # one for each of `Cell.stateful`
    streams: dict[str, Stream]
    steps: Real = 0.0  # below zero during a burn-in
    phase: Real | None = None  # `steps` modulo the large step's period, for a run that may outgrow exact floats


class Verdict(NamedTuple):
    diverged: Truth
    rules_met: list[Truth]  # one for each of `Cell.rules`


def _check_names(component: Component, state: State) -> None:
    if not isinstance(state, dict) or not all(isinstance(name, str) for name in state):
        raise InputError(f"{component.name}.initial_state must return a dict, with a name for each entry")
    for name in state:
        is_method = callable(getattr(type(component), name, None))
        if is_method or name in component.parameters or name in _TAKEN_NAMES:
            raise InputError(f"{component.name}.initial_state: self.{name} is already something else; rename the entry")


def first_state(component: Component, here: Iterate, x: Array) -> State:
    """A component's state at the start, which is `here`, at x."""
    at_start = component.at(1.0, x)
    if isinstance(at_start, Noise):
        at_start.with_landscape(here.own_frame.landscape)
    if component.is_built_in():
        state = at_start.initial_state(here)
    else:
        remedy = "return it from initial_state, in the dict, so that each run has its own"
        with refusing_changes([at_start], [{}], remedy):
            state = at_start.initial_state(here)
    _check_names(component, state)
    return state


def first_states(cell: Cell, x: Array) -> list[State]:
    here = cell.iterate(x)
    return [first_state(component, here, x) for component in cell.stateful]


class Step:
    """A cell's components at one step of one run, with that run's state as their attributes."""

    def __init__(self, cell: Cell, run: Run, burning_in: bool = False) -> None:
        self._run = run
        streams = run.streams
        t = run.steps + 1
        if burning_in:
            # Every sample comes from the optimizer's stream, so that methods with and without one stay paired.
            streams = dict.fromkeys(streams, streams["optimizer"])
            t = t + cell.optimizer.burn_in_samples()
        self.here = cell.iterate(run.x, t, streams)
        optimizer = cell.optimizer.at(t, run.x)
        if run.phase is not None:
            optimizer.eta = optimizer.eta_of_step(run.phase + 1)
        self.cell = replace(
            cell,
            noise=self.here.own_noise,
            optimizer=optimizer,
            stop=copy.copy(cell.stop),
            milestones=[copy.copy(milestone) for milestone in cell.milestones],
            measures=[copy.copy(measure) for measure in cell.measures],
        )
        for component, state in zip(self.cell.stateful, run.states, strict=True):
            for name, value in state.items():
                setattr(component, name, value)

    def _met(self, rule: Stop) -> Truth:
        before = [stream.state for stream in self._run.streams.values()]
        met = rule.checked("met", rule.met(self.here), ())
        if any(stream.state is not old for stream, old in zip(self._run.streams.values(), before, strict=True)):
            raise InputError(f"{rule.name} draws random numbers, but a rule tests the true function; use here.gradient")
        return np.logical_or(met, False)

    def _met_if_due(self, rule: Stop, state: State) -> Truth:
        """An iterate that `every` leaves out does not meet the rule, and leaves the rule's state as it is."""
        if rule.every == 1:
            return self._met(rule)
        before = {path: own_copy(leaf, like=self._run.x) for path, leaf in leaves(state).items()}

        def tested() -> tuple[Any, ...]:
            met = self._met(rule)
            after = {name: getattr(rule, name) for name in state}
            widened(rule, types_of(rule, state), types_of(rule, after))  # it refuses another nesting or shape
            return met, *(leaves(after)[path] for path in before)

        is_due = self._run.steps % rule.every == 0
        met, *found = when(is_due, tested, otherwise=(np.False_, *before.values()))
        for name, value in with_leaves(state, dict(zip(before, found, strict=True)).__getitem__).items():
            setattr(rule, name, value)
        return met

    def test(self) -> Verdict:
        point = self.here.own_frame
        diverged, rules = point.landscape.has_diverged(point), self.cell.rules
        states = self._run.states[len(self._run.states) - len(rules) :]
        return Verdict(diverged, list(map(self._met_if_due, rules, states, strict=True)))

    def _after(self, x: Array) -> Run:
        def state_of(component: Component, old: State) -> State:
            return {name: getattr(component, name) for name in old}

        states = list(map(state_of, self.cell.stateful, self._run.states, strict=True))
        return Run(x, states, self._run.streams, self._run.steps + 1)

    def update(self) -> Run:
        here, optimizer = self.here, self.cell.optimizer
        step = optimizer.checked("step", optimizer.step(here.g, here), (here.d,), (1,), ())
        x = here.landscape.project(here.x - step)
        for measure in self.cell.measures:
            measure.observe(here, optimizer)
        return self._after(x)

    def burn_in(self) -> Run:
        """Take in one sample at the start, in place of a step."""
        self.cell.optimizer.absorb(self.here.g)
        return self._after(self._run.x)
