"""The one step that every combination of components takes, recorded as a program."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.components.component import Component
from saddlesim.components.iterate import Iterate
from saddlesim.components.stop import Stop
from saddlesim.engine.header import DIVERGED, REACHED, RUNNING, STATUS, STEPS
from saddlesim.errors import InputError, located
from saddlesim.tracing.array import Traced
from saddlesim.tracing.elementwise import as_mask, as_traced, record
from saddlesim.tracing.functions import store
from saddlesim.tracing.primitives import Array, Stream
from saddlesim.tracing.program import Call, Program, Slot
from saddlesim.tracing.standin import gathered


@dataclass
class Layout:
    """Where a run's state lies in its column."""

    x: Slot
    states: list[dict[str, Slot]]  # one for each of `Cell.stateful`
    milestones: list[Slot]
    streams: dict[str, Slot]


def leave(program: Program, event: Traced | None = None, status: Any = RUNNING) -> None:
    """Return to the driver if any lane has an event, or when the steps it asked for are taken."""
    test = "if k == budget:" if event is None else "if any_lane({}) or k == budget:"
    with program.block(test, *([] if event is None else [event.node]), closing="return k"):
        store(Slot(offset=STATUS), as_traced(program, status))


def _contents(value: Any) -> list[Any]:
    """An attribute, and all that is inside it."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [value, *(item for part in inner for item in _contents(part))]


def _attributes(component: Component) -> dict[str, list[Any]]:
    return {name: _contents(value) for name, value in vars(component).items()}


class _Step:
    """A cell's components, with their state read from the block and written back to it."""

    def __init__(self, program: Program, cell: Cell, layout: Layout, streams: dict[str, Slot], first: Any = 1) -> None:
        self.program, self.cell, self.layout = program, cell, layout
        self.steps: Array = record(program, "{} + k", Traced(program, Slot(offset=STEPS)))
        randoms = {purpose: Stream(Traced(program, slot)) for purpose, slot in streams.items()}
        self.here: Iterate = cell.iterate(Traced(program, layout.x), self.steps + first, randoms)
        cell.optimizer, cell.noise = cell.optimizer.at(self.here.t, self.here.x), self.here.noise
        self._states = [{}, *layout.states]  # the landscape has none
        for component, state in zip(cell.components, self._states, strict=True):
            vars(component).update({name: Traced(program, slot) for name, slot in state.items()})
        self._before = list(map(_attributes, cell.components))

    def _changes(self, component: Component, state: dict[str, Slot], before: dict[str, Any]) -> list[tuple[Slot, Any]]:
        changes = []
        for name, contents in _attributes(component).items():
            with located(f"{component.name}: self.{name}"):
                value = gathered(contents[0]) if name in state or isinstance(contents[0], Traced) else contents[0]
                if list(map(id, contents)) == list(map(id, before.get(name, []))):
                    continue
                if name not in state:
                    remedy = "list it in initial_state" if component.kind != "landscape" else "a landscape has no state"
                    raise InputError(f"it changes during a step; {remedy}")
                if np.shape(value) not in ((), state[name].shape):
                    raise InputError(f"it starts with shape {state[name].shape} but is given shape {np.shape(value)}")
            changes.append((state[name], value))
        return changes

    def commit(self, x: Traced | None = None) -> None:
        parts = zip(self.cell.components, self._states, self._before, strict=True)
        changes = [change for part in parts for change in self._changes(*part)] + [(self.layout.x, x)] * (x is not None)
        # Every new value is taken before any is stored, since one may be another's old value.
        values = [(slot, as_traced(self.program, value).detached()) for slot, value in changes]
        for slot, value in values:
            store(slot, value)


def _met(rule: Stop, here: Iterate) -> Array:
    program = here.x.program
    met = rule.checked("met", rule.met(here), ())
    if any(isinstance(node, Call) and node.function in ("normals", "uniforms") for node in program.nodes):
        raise InputError(f"{rule.name} draws random numbers, but a rule tests the true function; use here.gradient")
    return as_mask(program, met)


def record_step(program: Program, cell: Cell, layout: Layout) -> None:
    """Test the iterate, then update it. The driver may repeat the test, so only the update commits."""
    step = _Step(program, cell, layout, layout.streams)
    here = step.here
    size = here.x @ here.x if cell.landscape.costly else here.grad_norm_squared + here.x @ here.x
    lost = ~(size < np.inf)
    for milestone, slot in zip(cell.milestones, layout.milestones, strict=True):
        first: Array = Traced(program, slot)
        store(slot, np.where((first < 0) & ~lost & _met(milestone, here), step.steps, first))
    if cell.stop is None:
        leave(program, lost, np.where(lost, DIVERGED, RUNNING))
    else:
        met = _met(cell.stop, here)
        leave(program, lost | met, np.where(lost, DIVERGED, np.where(met, REACHED, RUNNING)))

    optimizer = cell.optimizer
    x = here.projected(here.x - optimizer.step(here.g, here))
    for measure in cell.measures:
        measure.observe(here, optimizer)
    step.commit(x)


def record_burn_in(program: Program, cell: Cell, layout: Layout) -> None:
    """One sample at the start. It draws from the optimizer's stream, so that methods stay paired."""
    streams = dict.fromkeys(layout.streams, layout.streams["optimizer"])
    step = _Step(program, cell, layout, streams, first=cell.optimizer.burn_in_samples() + 1)
    leave(program)
    cell.optimizer.absorb(step.here.g)
    step.commit()
