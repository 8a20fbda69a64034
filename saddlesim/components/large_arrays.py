"""Keeps one copy of the data that the landscapes of many cells have each made or loaded for themselves."""

from collections.abc import Hashable
from weakref import WeakValueDictionary

import numpy as np

from saddlesim.components.component import Component

_LARGE = 1024  # entries
_IN_USE: WeakValueDictionary[Hashable, np.ndarray] = WeakValueDictionary()


def large_arrays(component: Component) -> dict[str, np.ndarray]:
    """Those among its attributes, by name. Parameters, such as a start, are no data."""
    return {
        name: value
        for name, value in vars(component).items()
        if type(value) is np.ndarray and value.size >= _LARGE and name not in component.parameters
    }


def share_large_arrays(component: Component) -> None:
    """Replace each by an equal one that another component holds, if there is any."""
    found: dict[str, np.ndarray] = {}
    for name, array in large_arrays(component).items():
        # The name keeps a component's own arrays apart, and a few entries tell most others apart.
        key = name, array.shape, array.strides, array.dtype, array.flat[:: array.size // _LARGE].tobytes()
        earlier = _IN_USE.setdefault(key, array)
        if earlier is not array and earlier.tobytes() == array.tobytes():
            found[name] = earlier
    vars(component).update(found)
