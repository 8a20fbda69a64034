"""Counts the numbers in the arrays that a sweep makes for its cells."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

_FEWEST_COUNTED = 64  # a smaller array takes less memory than the rest of its cell


class ArrayTally:
    """Each array counts once, however many cells hold it. It must stay alive for as long as the tally is used.

    Attributes
    ----------
    numbers
        For each part of a cell, such as "rotate" or "noise gaussian". A part's first copy is left out,
        since no smaller sweep could do without it.
    total
        Their sum.
    """

    def __init__(self) -> None:
        self.numbers: Counter[str] = Counter()
        self.total = 0
        self._parts: set[str] = set()
        self._seen: set[int] = set()

    def add(self, part: str, values: Iterable[object]) -> None:
        """Count the arrays among the values of a new copy of a part."""
        for value in values:
            if isinstance(value, np.ndarray) and value.size >= _FEWEST_COUNTED:
                owner = value.base if isinstance(value.base, np.ndarray) else value
                if id(owner) not in self._seen and part in self._parts:
                    self.numbers[part] += owner.size
                    self.total += owner.size
                self._seen.add(id(owner))
        self._parts.add(part)
