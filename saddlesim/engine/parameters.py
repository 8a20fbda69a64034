"""The numbers of many cells of one structure, laid out as a kernel's data."""

from collections.abc import Sequence

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import traced
from saddlesim.compiler.frontend.python_numbers import PythonNumber
from saddlesim.compiler.graph import REAL, apply
from saddlesim.compiler.operations.leaves import Holds, Slot
from saddlesim.compiler.program import Allocator
from saddlesim.components.binding import data_across, replace_data

MOST_ROWS_KEPT = 256  # for each cell. More are put together only when its runs need them.


def read(slot: Slot) -> Array:
    """A stand-in for what a run holds in some rows."""
    return result(apply(slot))


def _are_alike(arrays: Sequence[Real]) -> bool:
    """To the bit. Most items hold the very same array, so each is looked at once."""
    first, *others = map(np.asarray, {id(array): array for array in arrays}.values())
    bits = first.tobytes() if others else b""
    return all(other.tobytes() == bits for other in others)


class Parameters[T]:
    """Each number gets rows in a run's column, but an array that all the items agree on is shared.

    Attributes
    ----------
    size
        How many rows a run's column ends with.
    """

    def __init__(self, items: list[T]) -> None:
        self._example = items[0]
        self._values = data_across(items)
        self._is_shared = [np.ndim(values[0]) > 0 and _are_alike(values) for values in self._values]
        self._own = [values for values, is_shared in zip(self._values, self._is_shared, strict=True) if not is_shared]
        self.size = sum(np.size(values[0]) for values in self._own)
        self._table = self._gathered(range(len(items))) if self.size <= MOST_ROWS_KEPT else None

    def _gathered(self, items: Sequence[int]) -> np.ndarray:
        parts = [np.reshape([values[item] for item in items], (len(items), np.size(values[0]))) for values in self._own]
        return np.hstack([np.empty((len(items), 0)), *parts])

    def rows(self, items: np.ndarray) -> np.ndarray:
        """For each of these indices, the rows that the columns of that item's runs end with."""
        if self._table is not None:
            return self._table[items]
        distinct, repeated = np.unique(items, return_inverse=True)
        return self._gathered(distinct.tolist())[repeated]

    def slots(self, allocator: Allocator) -> list[Slot]:
        """Where a kernel finds each value of `data_across(items)`. They take the allocator's next rows."""
        return [
            allocator.share(np.asarray(values[0], float))
            if is_shared
            else allocator.reserve(np.shape(values[0]), holds=Holds.PARAMETER)
            for values, is_shared in zip(self._values, self._is_shared, strict=True)
        ]

    def traced(self, allocator: Allocator) -> T:
        """An item whose numbers stand for those of whichever run is in the lane."""
        slots = iter(self.slots(allocator))

        def stand_in(value: Real) -> object:
            slot = next(slots)
            return PythonNumber(apply(slot), REAL) if type(value) is float else read(slot)

        return replace_data(self._example, stand_in, other_arrays=traced)
