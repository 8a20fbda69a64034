"""Catches a component that remembers something outside its declared state.

A method is called once, to be compiled. Whatever else it changes on `self` would be as before at every step.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FunctionType, ModuleType

import numpy as np

from saddlesim.compiler.frontend.array import Traced
from saddlesim.components.component import Component, State
from saddlesim.components.inheritance import is_built_in
from saddlesim.components.nesting import parts_of, vars_of
from saddlesim.errors import InputError

_LARGEST_COMPARED = 10**6  # entries of an array; a larger one is data


def _contents(value: object, seen: set[int]) -> Iterator[object]:
    """Everything that a value holds, at any depth, as objects to compare by identity or bytes by equality."""
    yield value.node if isinstance(value, Traced) else value
    if isinstance(value, Traced | type | FunctionType | ModuleType) or id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        yield value.tobytes() if value.size <= _LARGEST_COMPARED else None
        return
    if isinstance(value, np.random.Generator):
        yield repr(value.bit_generator.state).encode()
        return
    parts = parts_of(list(value) if isinstance(value, deque | set) else value)
    if parts is None and not is_built_in(type(value)) and type(value).__module__ != "builtins":
        parts = getattr(value, "__dict__", None)
    for part in (parts or {}).values():
        yield from _contents(part, seen)


def _is_same(before: list[object], after: list[object]) -> bool:
    return len(before) == len(after) and all(
        old is new or (isinstance(old, bytes | int | float | str) and type(old) is type(new) and old == new)
        for old, new in zip(before, after, strict=True)
    )


def _snapshot(component: Component, state: State) -> dict[str, list[object]]:
    attributes: dict[str, object] = {}
    for base in reversed(type(component).__mro__):
        if not is_built_in(base) and base.__module__ not in ("builtins", "typing"):
            attributes |= {name: value for name, value in vars(base).items() if not name.startswith("__")}
    attributes |= vars_of(component)
    return {name: list(_contents(value, set())) for name, value in attributes.items() if name not in state}


@contextmanager
def refusing_changes(components: Sequence[Component], states: Sequence[State], remedy: str) -> Iterator[None]:
    """Refuse any change that a user's component makes, inside this context, to an attribute that is not its state."""
    watched = [pair for pair in zip(components, states, strict=True) if not pair[0].is_built_in()]
    snapshots = [_snapshot(component, state) for component, state in watched]
    yield
    for (component, state), before in zip(watched, snapshots, strict=True):
        for name, after in _snapshot(component, state).items():
            if not _is_same(before.get(name, []), after):
                if component.kind == "landscape":
                    remedy = "a landscape has no initial_state, so work it out in prepare(), or keep it in a local name"
                raise InputError(f"{component.name}: self.{name}: it changes during a step; {remedy}")
