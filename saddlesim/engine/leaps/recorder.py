"""Records an attempt at a leap as a program, by making it once on traced arrays."""

import copy
from collections.abc import Iterable
from dataclasses import fields

import numpy as np

from saddlesim.arrays import Truth
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.graph import apply, constant, in_order
from saddlesim.compiler.operations.indexing import select
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.program import Allocator, Program
from saddlesim.compiler.streams import Stream
from saddlesim.components.cell import Cell
from saddlesim.components.component import State
from saddlesim.components.nesting import leaves
from saddlesim.components.stop import Stop
from saddlesim.engine.header import RUNNING, STATUS, STEPS
from saddlesim.engine.layout import Layout
from saddlesim.engine.leaps.attempt import Attempt, Pace
from saddlesim.engine.leaps.linear import Dynamics
from saddlesim.engine.leaps.rows import TURN_OVER
from saddlesim.engine.leaps.schedules import without_schedules
from saddlesim.engine.parameters import Parameters, read
from saddlesim.engine.recorder import as_stored, read_states, tracing_of
from saddlesim.errors import InputError

_T = Slot(STEPS)  # stands for t, where the only question is what depends on it


def _rules(cell: Cell, layout: Layout, states: list[State]) -> list[tuple[Stop, Truth]]:
    """Each rule with its state, and whether it has been met before."""
    rules = [copy.copy(rule) for rule in cell.rules]
    for rule, state in zip(rules, states[len(states) - len(rules) :], strict=True):
        for name, value in state.items():
            setattr(rule, name, value)
    were_met: list[Truth] = [read(slot) >= 0 for slot in layout.milestones]
    if cell.stop is not None:
        were_met.append(np.False_)  # or the run would have ended
    return list(zip(rules, were_met, strict=True))


def _depend_on_t(values: Iterable[object]) -> bool:
    """Whether any of these traced values was worked out from `read(_T)`."""
    nodes = [node_of(value) for value in values if hasattr(value, "__array__")]
    return any(node.operation == _T for node in in_order(nodes))


def _refuse_code_that_reads_t(cell: Cell, layout: Layout, state: State) -> None:
    """A formula in t can be bounded over a leap, but a component's own code cannot."""
    x = read(layout.x)
    dynamics = Dynamics.of(without_schedules(cell, x), x, read(_T), state)
    if _depend_on_t([dynamics.eta, dynamics.A, dynamics.covariance]):
        raise InputError(
            f"leap: the code of {cell.optimizer.name} or of its noise reads t, so it could change unseen during a "
            "leap; give a parameter of the method a formula in t instead, or set leap = 0"
        )


def _refuse_batches_in_order(cell: Cell, layout: Layout) -> None:
    batch = cell.landscape.draw(read(_T), Stream(read(layout.streams["minibatch"])))
    if _depend_on_t(leaves(batch).values()):
        raise InputError(
            f"leap: the batches of {cell.landscape.name} depend on t, and a leap needs independent ones; "
            "draw them at random, or set leap = 0"
        )


def record_leap(parameters: Parameters[Cell], layout: Layout, first_states: list[State]) -> Program:
    """A turn is one attempt. The kernel returns when a run wants exact steps, or has come to its pause."""
    rows = layout.leap
    assert rows is not None
    allocator = Allocator(rows=layout.rows)
    cell, states = parameters.traced(allocator), read_states(layout, first_states)
    pace_slots = {field.name: getattr(rows, field.name) for field in fields(Pace)}
    stream_slot = layout.streams["noise"]
    stream = Stream(read(stream_slot))

    with tracing_of(cell.components) as current:
        if cell.landscape.sampled:
            _refuse_batches_in_order(cell, layout)
        _refuse_code_that_reads_t(cell, layout, states[0])
        taken, pace = read(rows.taken), Pace(**{name: read(slot) for name, slot in pace_slots.items()})
        rules = _rules(cell, layout, states)
        attempt = Attempt(cell, read(layout.x), taken.astype(float), pace, states[0], rules, stream)
        is_taken, pace = attempt.is_taken, attempt.next_pace()
        x, state = attempt.landing()
        ahead, length = read(rows.pause) - taken, attempt.length.astype(np.int64)
        pauses_in_leap = is_taken & (length > ahead)
        x_at_pause = attempt.on_the_way(ahead.astype(float), pauses_in_leap)
        after_leap = {layout.x: x, rows.taken: taken + length}
        after_leap |= {slot: leaves(state)[path] for path, slot in layout.states[0].items()}
        after_attempt = {slot: getattr(pace, name) for name, slot in pace_slots.items()} | {stream_slot: stream.state}
        leaps, goes_on = node_of(is_taken & ~pauses_in_leap), node_of(~pauses_in_leap)

    # A leap that would pass the pause changes nothing, so the next turn makes the very same one.
    stores = {slot: select(leaps, as_stored(slot, value), apply(slot)) for slot, value in after_leap.items()}
    stores |= {slot: select(goes_on, as_stored(slot, value), apply(slot)) for slot, value in after_attempt.items()}
    stores |= {
        rows.pauses_in_leap: as_stored(rows.pauses_in_leap, pauses_in_leap),
        rows.spare_x: as_stored(rows.spare_x, x_at_pause),
    }
    for requirement in current.requirements:  # an exact step will report the fault
        stores[rows.wait] = select(requirement.holds, stores[rows.wait], constant(1.0))
    event = (apply(rows.wait) > 0) | (apply(rows.pauses_in_leap) > 0) | (apply(rows.taken) >= apply(rows.pause))
    return Program(allocator, {}, event, {Slot(STATUS): select(event, constant(TURN_OVER), constant(RUNNING))}, stores)
