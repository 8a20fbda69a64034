"""Where a run's state lies in its column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.frontend.conversions import node_of, stand_ins
from saddlesim.compiler.graph import REAL, ArrayType
from saddlesim.compiler.operations.draws import STREAM
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.program import Allocator, as_rows
from saddlesim.components.component import Component, State
from saddlesim.components.nesting import Path, leaves, spelled
from saddlesim.engine.header import HEADER
from saddlesim.errors import InputError, located

STREAMS = ("noise", "optimizer", "minibatch")

StateTypes = dict[Path, ArrayType]  # for each leaf of one component's state


def _type_of(leaf: object, exact_integers: bool) -> ArrayType:
    if type(leaf) is int and not exact_integers:
        return ArrayType((), REAL)
    if not any(True for _ in stand_ins(leaf)) and np.asarray(leaf).dtype.kind not in "fiub":
        raise InputError(f"is {leaf!r}, but initial_state must give a number or an array, such as np.zeros(self.d)")
    return node_of(leaf).types[0]


def types_of(component: Component, state: State, exact_integers: bool) -> StateTypes:
    """A Python int counts as a real unless `exact_integers`: unlike an int64, it is not meant to wrap around."""
    types = {}
    for path, leaf in leaves(state).items():
        with located(f"{component.name}: {spelled(path)}"):
            types[path] = _type_of(leaf, exact_integers)
    return types


def widened(component: Component, old: StateTypes, new: StateTypes) -> StateTypes:
    """The types that hold both: a state may start as the integer 0, and then become a vector of reals."""
    for path in old.keys() ^ new.keys():
        raise InputError(
            f"{component.name}: {spelled(path[:1])}: its items are not those that initial_state gave it; "
            "keep their number and their keys, as in `self.last = [*self.last[1:], g]`"
        )
    types = {}
    for path, (shape, dtype) in old.items():
        if shape and new[path].shape not in ((), shape):
            raise InputError(
                f"{component.name}: {spelled(path)}: it starts with shape {shape} but is given shape {new[path].shape}"
            )
        types[path] = ArrayType(shape or new[path].shape, np.result_type(dtype, new[path].dtype))
    return types


@dataclass
class Layout:
    """After the header come x, the components' states, the milestones, the fault and the random streams."""

    x: Slot
    states: list[dict[Path, Slot]]  # one for each of `Cell.stateful`
    milestones: list[Slot]  # the first step that met each, or -1
    fault: Slot  # the status with which the last update has ended the run, or 0
    streams: dict[str, Slot]
    rows: int

    @classmethod
    def of(cls, d: int, types: Sequence[StateTypes], milestones: int) -> "Layout":
        allocator = Allocator(rows=HEADER)
        return cls(
            x=allocator.reserve((d,)),
            states=[{path: allocator.reserve(*leaf) for path, leaf in state.items()} for state in types],
            milestones=[allocator.reserve(()) for _ in range(milestones)],
            fault=allocator.reserve(()),
            streams={purpose: allocator.reserve(*STREAM) for purpose in STREAMS},
            rows=allocator.rows,
        )

    def with_values(self, x: object, states: Sequence[State]) -> Iterator[tuple[Slot, object]]:
        """Each slot of x and of the states, with what belongs in it."""
        yield self.x, x
        for slots, state in zip(self.states, states, strict=True):
            values = leaves(state)
            yield from ((slot, values[path]) for path, slot in slots.items())

    def fill(self, column: np.ndarray, x: np.ndarray, states: Sequence[State]) -> None:
        """Write x and the states of one run into its column."""
        for slot, value in self.with_values(x, states):
            values = np.asarray(value, slot.dtype)
            column[slot.rows] = as_rows(values).ravel()  # one number fills all the rows
