"""The numbers of many cells of one structure, laid out as a kernel's data."""

from typing import Generic, TypeVar

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import traced
from saddlesim.compiler.frontend.python_numbers import PythonNumber
from saddlesim.compiler.graph import REAL, apply
from saddlesim.compiler.operations.leaves import Holds, Slot
from saddlesim.compiler.program import Allocator
from saddlesim.components.binding import data_in, replace_data

T = TypeVar("T")


def read(slot: Slot) -> Array:
    """A stand-in for what a run holds in some rows."""
    return result(apply(slot))


def _bits(values: Real) -> bytes:
    return np.asarray(values).tobytes()


class Parameters(Generic[T]):
    """Each number gets rows in a run's column, but an array that all the items agree on is shared.

    Attributes
    ----------
    rows
        For each item, the rows that its runs' columns end with.
    """

    def __init__(self, items: list[T]) -> None:
        self._example = items[0]
        self._values = list(zip(*map(data_in, items), strict=True))
        self._is_shared = [
            np.ndim(first) > 0 and all(other is first or _bits(other) == _bits(first) for other in others)
            for first, *others in self._values
        ]
        own = [values for values, is_shared in zip(self._values, self._is_shared, strict=True) if not is_shared]
        self.rows = np.hstack([np.empty((len(items), 0)), *(np.reshape(values, (len(items), -1)) for values in own)])

    def slots(self, allocator: Allocator) -> list[Slot]:
        """Where a kernel finds each value of `data_in(item)`. They take the allocator's next rows."""
        return [
            allocator.share(np.asarray(first, float))
            if is_shared
            else allocator.reserve(np.shape(first), holds=Holds.PARAMETER)
            for (first, *_), is_shared in zip(self._values, self._is_shared, strict=True)
        ]

    def traced(self, allocator: Allocator) -> T:
        """An item whose numbers stand for those of whichever run is in the lane."""
        slots = iter(self.slots(allocator))

        def stand_in(value: Real) -> object:
            slot = next(slots)
            return PythonNumber(apply(slot), REAL) if type(value) is float else read(slot)

        return replace_data(self._example, stand_in, other_arrays=traced)
