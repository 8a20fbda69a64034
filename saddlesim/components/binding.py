"""Splits components into their numbers, which a kernel takes as data, and the rest, which shapes it."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from saddlesim.arrays import Real
from saddlesim.components.component import Component
from saddlesim.components.nesting import parts_of, with_parts

_BOOKKEEPING = ("given", "label", "parameters")


def _is_data(value: object) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")


def _open_parts(value: object) -> dict[Any, Any] | None:
    """The parts in which to look for data. A named tuple or a frozen dataclass is a setting, and is left whole."""
    if isinstance(value, Component):
        return {name: part for name, part in vars(value).items() if name not in _BOOKKEEPING}
    return parts_of(value) if type(value) is tuple or not isinstance(value, Hashable) else None


def split(value: Any, data: list[Real]) -> Hashable:
    """Append every float and float array inside `value` to `data`, and return a key for the rest."""
    if _is_data(value):
        data.append(value)
        return "data", () if isinstance(value, float) else value.shape
    if value is None or isinstance(value, int | str | np.generic):
        return value
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    parts = _open_parts(value)
    if parts is not None:
        return type(value), *[(key, split(part, data)) for key, part in parts.items()]
    try:
        hash(value)
    except TypeError:
        return id(value)
    return value


def data_in(value: object) -> list[Real]:
    found: list[Real] = []
    split(value, found)
    return found


def replace_data[T](value: T, replacement: Callable[[Any], Any], other_arrays: Callable[[Any], Any] = np.copy) -> T:
    """A copy with each float and float array replaced, in the order in which `split` finds them.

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
