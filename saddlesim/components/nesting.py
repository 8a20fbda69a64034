"""Values that are nested in tuples, lists, dicts and dataclasses, as a component's state may be."""

import copy
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any

import numpy as np


def parts_of(value: object) -> dict[Any, Any] | None:
    """What a container holds, by index, key or name; None for anything that is no container."""
    if isinstance(value, dict):
        return value
    if isinstance(value, (float, np.ndarray)):
        return None  # the commonest values, for which the test for a dataclass is slow
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    return vars_of(value) if is_dataclass(value) and not isinstance(value, type) else None


def vars_of(instance: Any) -> dict[str, Any]:
    """An object's attributes, whether it keeps them in a dict or in slots."""
    state = object.__getstate__(instance)
    return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else dict(state or {})  # type: ignore[call-overload]


def with_parts(container: Any, parts: dict[Any, Any]) -> Any:
    """A copy of a container, or of any object with attributes, that holds these parts."""
    if isinstance(container, list | tuple):
        is_named_tuple = isinstance(container, tuple) and type(container) is not tuple
        return type(container)(*parts.values()) if is_named_tuple else type(container)(parts.values())
    clone = copy.copy(container)
    if isinstance(clone, dict):
        clone.update(parts)
    else:
        for name, part in parts.items():
            object.__setattr__(clone, name, part)  # a frozen dataclass refuses a plain assignment
    return clone


Path = tuple[Hashable, ...]


def leaves(value: object, path: Path = ()) -> dict[Path, Any]:
    """Everything inside a value that is no container, by the indices, keys and names that lead to it."""
    parts = parts_of(value)
    if parts is None:
        return {path: value}
    return {inner: leaf for key, part in parts.items() for inner, leaf in leaves(part, (*path, key)).items()}


def with_leaves[T](value: T, replacement: Callable[[Path], object], path: Path = ()) -> T:
    """A copy of a value, with a replacement for the leaf at each path."""
    parts = parts_of(value)
    if parts is None:
        return replacement(path)  # type: ignore[return-value]
    return with_parts(value, {key: with_leaves(part, replacement, (*path, key)) for key, part in parts.items()})


def spelled(path: Path) -> str:
    """A path that starts at a component, for a message."""
    name, *keys = path
    return f"self.{name}" + "".join(f"[{key!r}]" for key in keys)
