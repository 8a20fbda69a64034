"""Split components into their numbers, which a kernel takes as data, and the rest, which shapes it."""

import copy
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np

from saddlesim.components.component import Component

T = TypeVar("T")


def _is_data(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")


def _attributes(value: Any) -> dict[str, Any] | None:
    if isinstance(value, Component):
        return {key: item for key, item in vars(value).items() if key not in ("given", "label", "parameters")}
    return vars(value) if is_dataclass(value) and not isinstance(value, type) and type(value).__hash__ is None else None


def split(value: Any, data: list[Any]) -> Hashable:
    """Append every float and float array inside `value` to `data`, and return a key for the rest."""
    if _is_data(value):
        data.append(value)
        return ("data", getattr(value, "shape", ()))
    if value is None or isinstance(value, int | str | np.generic):
        return value
    if type(value) in (list, tuple):
        return tuple([split(item, data) for item in value])
    items = value if type(value) is dict else _attributes(value)
    if items is not None:
        return (type(value), *[(key, split(item, data)) for key, item in items.items()])
    if isinstance(value, np.ndarray):
        return (value.shape, value.tobytes())
    return value if isinstance(value, Hashable) else id(value)


def data_in(value: Any) -> list[Any]:
    found: list[Any] = []
    split(value, found)
    return found


def replace_data(value: T, replacement: Callable[[Any], Any]) -> T:
    """A copy with each float and float array replaced, in the order that `split` finds them."""
    if _is_data(value):
        return replacement(value)
    if type(value) in (list, tuple):
        return type(value)(replace_data(item, replacement) for item in value)  # type: ignore
    if type(value) is dict:
        return {key: replace_data(item, replacement) for key, item in value.items()}  # type: ignore
    attributes = _attributes(value)
    if attributes is None:
        return value
    clone = copy.copy(value)
    vars(clone).update(replace_data(attributes, replacement))
    return clone
