"""Splits components into their numbers, which a kernel takes as data, and the rest, which shapes it."""

from collections.abc import Callable, Hashable, Sequence
from operator import getitem
from typing import Any

import numpy as np

from saddlesim.arrays import Real
from saddlesim.components.component import Component
from saddlesim.components.nesting import parts_of, with_parts
from saddlesim.components.sharing import are_one_object

_BOOKKEEPING = ("given", "label", "parameters")
_SETTINGS = frozenset([bool, int, str, type(None)])  # the commonest types that hold no data


def _is_data(value: object) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")


def _open_parts(value: object) -> dict[Any, Any] | None:
    """The parts in which to look for data. A named tuple or a frozen dataclass is a setting, and is left whole."""
    if isinstance(value, Component):
        parts = vars(value).copy()
        for name in _BOOKKEEPING:
            parts.pop(name, None)
        return parts
    return parts_of(value) if type(value) is tuple or not isinstance(value, Hashable) else None


def structure(value: Any) -> Hashable:
    """A key for all of a value but the numbers in its floats and float arrays."""
    if isinstance(value, float):
        return "data", ()
    if value is None:
        return None
    if _is_data(value):
        return "data", value.shape
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    parts = _open_parts(value)
    if parts is not None:
        keys: list[object] = [type(value), *parts]
        keys += [part if type(part) in _SETTINGS else structure(part) for part in parts.values()]
        return tuple(keys)
    try:
        hash(value)
    except TypeError:
        return id(value)
    return value


def data_across(items: Sequence[Any]) -> list[Sequence[Real]]:
    """For each float and float array in some items of one `structure`, its value in every item."""
    first = items[0]
    if _is_data(first):
        return [items]
    parts = _open_parts(first)
    if not parts:
        return []
    if len(items) > 1 and are_one_object(items):  # as is any component that a sweep leaves alone
        return [[value] * len(items) for (value,) in data_across([first])]
    part_of: Callable[[Any, Any], Any] = getitem if isinstance(first, (list, tuple, dict)) else getattr
    found = []
    for key, part in parts.items():
        if type(part) not in _SETTINGS:
            found += data_across([part_of(item, key) for item in items])
    return found


def replace_data[T](value: T, replacement: Callable[[Any], Any], other_arrays: Callable[[Any], Any] = np.copy) -> T:
    """A copy with each float and float array replaced, in the order in which `data_across` finds them.

    Arrays of integers and of booleans go through `other_arrays`.
    """
    if _is_data(value):
        return replacement(value)
    if isinstance(value, np.ndarray):
        return other_arrays(value) if value.dtype.kind in "iub" else value
    parts = _open_parts(value)
    if parts is None:
        return value
    return with_parts(value, {key: replace_data(part, replacement, other_arrays) for key, part in parts.items()})
