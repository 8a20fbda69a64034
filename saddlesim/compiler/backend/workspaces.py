"""Rows for the copies and the working space that a single statement needs."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

from saddlesim.arrays import Shape
from saddlesim.compiler.program import Allocator


class Workspaces:
    """Rows that one statement borrows, and that later statements use again."""

    def __init__(self, allocator: Allocator) -> None:
        self._allocator = allocator
        self._free: dict[int, list[int]] = defaultdict(list)  # offsets, by size
        self._lent: list[tuple[int, int]] = []  # sizes and offsets

    def borrow(self, shape: Shape) -> int:
        """The offset of some rows, which are free again at the end of the innermost `statement`."""
        size = prod(shape)
        offset = self._free[size].pop() if self._free[size] else self._allocator.reserve(shape).offset
        self._lent.append((size, offset))
        return offset

    @contextmanager
    def statement(self) -> Iterator[None]:
        lent_before = len(self._lent)
        yield
        while len(self._lent) > lent_before:
            size, offset = self._lent.pop()
            self._free[size].append(offset)
