"""What a function can reach without being given it: `self`, `here`, and the names of the method around it."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from types import FunctionType, MethodType, ModuleType

import numpy as np

from saddlesim.compiler.blame import is_users_module
from saddlesim.compiler.frontend.array import Traced
from saddlesim.compiler.streams import Stream
from saddlesim.components.component import Component
from saddlesim.components.iterate import Iterate
from saddlesim.components.nesting import parts_of, vars_of
from saddlesim.errors import InputError

_LARGEST_COMPARED = 10**6  # entries of a plain array; a larger one is data


def _held_by_function(function: FunctionType) -> dict[str, object]:
    held: dict[str, object] = {"a default argument": [function.__defaults__, function.__kwdefaults__]}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the name has no value yet
            held[name] = cell.cell_contents
    return held


def _held_by(value: object, name: str) -> dict[str, object]:
    """What a value refers to, each with a name for a message."""
    if isinstance(value, FunctionType):
        return _held_by_function(value)
    if isinstance(value, MethodType):
        return {"self": value.__self__}
    if isinstance(value, partial):
        return {name: [value.func, value.args, value.keywords]}
    if isinstance(value, Iterate):  # all else in it is worked out on demand, and is the same whenever that is
        return {name: value.streams}
    if isinstance(value, type | ModuleType | np.ndarray):
        return {}
    if isinstance(value, Component) or (is_users_module(type(value).__module__) and hasattr(value, "__dict__")):
        cached = {key for key in vars(value) if isinstance(getattr(type(value), key, None), cached_property)}
        attributes = {f"{name}.{key}": part for key, part in vars_of(value).items() if key not in cached}
        return attributes | ({name: dict(value)} if isinstance(value, dict) else {})
    parts = parts_of(list(value) if isinstance(value, deque | set) else value)
    return {f"{name}[{key!r}]": part for key, part in (parts or {}).items()}


def _reached_from(function: Callable[..., object]) -> list[tuple[str, object]]:
    found: list[tuple[str, object]] = [("the function", function)]
    seen = set()
    for name, value in found:  # the list grows as it is read
        if id(value) not in seen and not isinstance(value, Traced | Stream):
            seen.add(id(value))
            found += _held_by(value, name).items()
    return found


def streams_around(function: Callable[..., object]) -> list[Stream]:
    """The random streams that a function could draw from."""
    return list({id(value): value for _, value in _reached_from(function) if isinstance(value, Stream)}.values())


def _snapshot(function: Callable[..., object]) -> set[tuple[str, object]]:
    """Each number and array that a function can reach, as its name and a key for its present value."""
    found: set[tuple[str, object]] = set()
    for name, value in _reached_from(function):
        if isinstance(value, Traced):
            found.add((name, _Identity(value.node)))
        elif isinstance(value, np.ndarray):
            found.add((name, value.tobytes() if value.size <= _LARGEST_COMPARED else id(value)))
        elif isinstance(value, int | float | str | np.generic | None):
            found.add((name, repr(value)))
    return found


class _Identity:
    """Compares nodes by `is`, since `==` on them is entry-wise."""

    def __init__(self, node: object) -> None:
        self.node = node

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.node is other.node

    def __hash__(self) -> int:
        return id(self.node)


@contextmanager
def refusing_side_effects(function: Callable[..., object], inside: str) -> Iterator[None]:
    """A function that is recorded once would make its changes in every run and step, and only once in each."""
    before = _snapshot(function)
    yield
    if changed := before ^ _snapshot(function):
        name = min((name for name, _ in changed), key=lambda name: (len(name), name))
        raise InputError(
            f"{name} changes inside {inside}; return the new value from the function, and assign it outside"
        )
