"""Catches a component that remembers something outside its declared state.

A method is called once, to be compiled. Whatever else it changes on `self` would be as before at every step.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from types import FunctionType, ModuleType

import numpy as np

from saddlesim.compiler.frontend.array import Traced
from saddlesim.compiler.frontend.conversions import node_of, stand_ins
from saddlesim.compiler.operations.leaves import Holds
from saddlesim.components.component import Component, State
from saddlesim.components.inheritance import is_built_in
from saddlesim.components.nesting import Path, leaves, parts_of, spelled, vars_of
from saddlesim.errors import InputError

_LARGEST_COMPARED = 10**6  # entries of an array; a larger one is data
_IMMUTABLE = frozenset([bool, int, float, str, type(None), FunctionType])
_BOOKKEEPING = ("parameters", "lineage", "_overruled")  # `Component` puts these on every class


def _contents(value: object, seen: set[int]) -> Iterator[object]:
    """Everything that a value holds, at any depth, as objects to compare by identity or bytes by equality."""
    yield value.node if isinstance(value, Traced) else value
    if type(value) in _IMMUTABLE or isinstance(value, Traced | type | ModuleType) or id(value) in seen:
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
    if len(before) != len(after):
        return False
    for old, new in zip(before, after, strict=True):
        if old is new:
            continue
        if not (isinstance(old, bytes | int | float | str) and type(old) is type(new) and old == new):
            return False
    return True


def _is_cached(component: Component, name: str, value: object) -> bool:
    if not isinstance(getattr(type(component), name, None), cached_property):
        return False
    return all(node_of(found).unknowns <= {Holds.PARAMETER} for found in stand_ins(value))


def _class_attributes(component: Component) -> dict[str, object]:
    """Those that a user's classes define."""
    attributes: dict[str, object] = {}
    for base in reversed(type(component).__mro__):
        if not is_built_in(base) and base.__module__ not in ("builtins", "typing"):
            attributes |= vars(base)
    return {name: value for name, value in attributes.items() if not name.startswith("__") and name not in _BOOKKEEPING}


def _snapshot(component: Component, state: State) -> dict[str, list[object]]:
    attributes = _class_attributes(component)
    # A cached property that does not depend on the run's state is the same however often it is worked out.
    attributes |= {name: value for name, value in vars_of(component).items() if not _is_cached(component, name, value)}
    return {
        name: [value] if type(value) in _IMMUTABLE else list(_contents(value, set()))
        for name, value in attributes.items()
        if name not in state and name != "_landscape"  # a noise's landscape is watched under its own name
    }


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
                elif name in component.parameters:
                    remedy = "a parameter is fixed, so keep a copy under another name in initial_state"
                raise InputError(f"{component.name}: self.{name}: it changes during a step; {remedy}")


def _share_memory(a: object, b: object) -> bool:
    if isinstance(a, Traced) and isinstance(b, Traced):
        return a.storage is b.storage and not a.is_scalar and bool(np.intersect1d(a.positions, b.positions).size)
    return isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and np.shares_memory(a, b)


def refuse_shared_memory(component: Component, state: State, written_in_place: Sequence[Path]) -> None:
    """In NumPy a write would reach both entries, but a kernel gives each its own rows."""
    values = leaves(state)
    for path in written_in_place:
        for other, value in values.items():
            if other != path and _share_memory(values[path], value):
                raise InputError(
                    f"{component.name}: {spelled(path)} is changed in place, and {spelled(other)} is the same array; "
                    "give each its own in initial_state and in every step, as with .copy()"
                )
