"""The types of a run's state, and where it lies in the run's column."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.frontend.python_numbers import is_python_number
from saddlesim.compiler.graph import INTEGER, REAL
from saddlesim.compiler.operations.draws import STREAM
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.program import Allocator, as_rows
from saddlesim.components.component import Component, State
from saddlesim.components.nesting import Path, leaves, spelled
from saddlesim.engine.header import HEADER
from saddlesim.engine.leaps.rows import LeapRows
from saddlesim.errors import InputError, located

STREAMS = ("noise", "optimizer", "minibatch")


class LeafType(NamedTuple):
    """Of one number or array in a state. `is_python` marks one of Python's own numbers (see `PythonNumber`)."""

    shape: Shape
    dtype: np.dtype
    is_python: bool

    @property
    def stored_dtype(self) -> np.dtype:
        return REAL if self.is_python and self.dtype == INTEGER else self.dtype


StateTypes = dict[Path, LeafType]


def types_of(component: Component, state: State) -> StateTypes:
    types = {}
    for path, leaf in leaves(state).items():
        with located(f"{component.name}: {spelled(path)}"):
            if not (isinstance(leaf, Number) or hasattr(leaf, "__array__")):
                raise InputError(
                    f"is {leaf!r}, but initial_state must give a number or an array, such as np.zeros(self.d), "
                    "or a tuple, list, dict or dataclass of those"
                )
            node = node_of(leaf)
        # Built-ins need none of Python's rules, which would often cost a second recording.
        types[path] = LeafType(node.shape, node.dtype, is_python_number(leaf) and not component.is_built_in())
    return types


def widened(component: Component, old: StateTypes, new: StateTypes) -> StateTypes:
    """The types that hold both: a state may start as the integer 0, and then become a vector of reals."""
    if old.keys() != new.keys():
        name = min(spelled(path[:1]) for path in old.keys() ^ new.keys())
        raise InputError(
            f"{component.name}: {name}: its items are not those that initial_state gave it; "
            "keep their number and their keys, as in `self.last = [*self.last[1:], g]`"
        )
    types = {}
    for path, before in old.items():
        after = new[path]
        if before.shape and after.shape not in ((), before.shape):
            raise InputError(
                f"{component.name}: {spelled(path)}: it starts with shape {before.shape} "
                f"but is given shape {after.shape}"
            )
        dtype = np.result_type(before.dtype, after.dtype)
        types[path] = LeafType(before.shape or after.shape, dtype, before.is_python and after.is_python)
    return types


def _write(column: np.ndarray, slot: Slot, value: object) -> None:
    column[slot.rows] = as_rows(np.asarray(value, slot.dtype)).ravel()  # one number fills all the rows


@dataclass
class Layout:
    """After the header come x, the components' states, the milestones, the fault, the streams and the leap's rows."""

    types: list[StateTypes]  # one for each of `Cell.stateful`
    x: Slot
    states: list[dict[Path, Slot]]
    milestones: list[Slot]  # the first step that met each, or -1
    fault: Slot  # the status with which an update has ended the run, or 0
    streams: dict[str, Slot]
    leap: LeapRows | None
    rows: int

    @classmethod
    def of(cls, d: int, types: list[StateTypes], milestones: int, may_leap: bool = False) -> Layout:
        allocator = Allocator(rows=HEADER)
        return cls(
            types,
            x=allocator.reserve((d,)),
            states=[
                {path: allocator.reserve(leaf.shape, leaf.stored_dtype) for path, leaf in state.items()}
                for state in types
            ],
            milestones=[allocator.reserve((), INTEGER if may_leap else REAL) for _ in range(milestones)],
            fault=allocator.reserve(()),
            streams={purpose: allocator.reserve(*STREAM) for purpose in STREAMS},
            leap=LeapRows.of(allocator, d) if may_leap else None,
            rows=allocator.rows,
        )

    @property
    def x_and_states(self) -> list[Slot]:
        return [self.x, *(slot for slots in self.states for slot in slots.values())]

    def with_values(self, x: object, states: Sequence[State]) -> Iterator[tuple[Slot, object]]:
        """Each of `x_and_states`, with what belongs in it."""
        yield self.x, x
        for slots, state in zip(self.states, states, strict=True):
            values = leaves(state)
            for path, slot in slots.items():
                yield slot, values[path]

    def fill(self, column: np.ndarray, x: np.ndarray, states: Sequence[State]) -> None:
        """Write x and the states of one run into its column."""
        for slot, value in self.with_values(x, states):
            _write(column, slot, value)

    def fill_each(self, columns: np.ndarray, starts: Iterable[tuple[np.ndarray, Sequence[State]]]) -> None:
        """`fill` for many runs. A state that is the very same as the last run's is not taken apart again."""
        last_states: Sequence[State | None] = [None] * len(self.states)
        for run, (x, states) in enumerate(starts):
            column = columns[run]
            if run > 0:
                column[HEADER:] = columns[run - 1, HEADER:]
            column[self.x.rows] = x
            for slots, state, last_state in zip(self.states, states, last_states, strict=True):
                if slots and state is not last_state:
                    values = leaves(state)
                    for path, slot in slots.items():
                        _write(column, slot, values[path])
            last_states = states
