"""A kernel as plain data, which can be sent to another process and run there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from saddlesim.compiler.backend.cache import load
from saddlesim.compiler.backend.source import Source, write
from saddlesim.compiler.program import Program
from saddlesim.engine.header import STEPS

_CACHE_LINE = 8  # floats


@cache
def _driver_source() -> str:
    # The header is named in the text so that a change to it compiles the driver again.
    package = files(__package__)
    return (package / "driver.py").read_text("utf-8") + f"\n_HEADER = {(package / 'header.py').read_text('utf-8')!r}\n"


@dataclass(frozen=True)
class Kernel:
    """It holds no user's object, so any process with saddlesim can run it."""

    source: Source
    width: int

    @classmethod
    def of(cls, program: Program, width: int, may_unroll: bool = False) -> Kernel:
        return cls(write(program, width, may_unroll), width)

    def with_shared(self, shared: np.ndarray) -> Kernel:
        """The same code, with other shared numbers."""
        return Kernel(self.source._replace(shared=shared), self.width)

    def compile(self) -> tuple[Callable[..., int], int]:
        """The driver, and the address of the kernel."""
        return load(_driver_source()).drive, load(self.source.text).advance.address

    def _new_block(self) -> np.ndarray:
        """Rows of lanes, starting on a cache line."""
        size = self.source.rows * self.width
        memory = np.zeros(size + _CACHE_LINE)
        first = -(memory.ctypes.data // memory.itemsize) % _CACHE_LINE
        return memory[first : first + size].reshape(self.source.rows, self.width)

    def drive(
        self, columns: np.ndarray, traces: np.ndarray, budget: int, *, burning: bool = False, flush: bool = True
    ) -> int:
        """See `driver.drive`."""
        drive, address = self.compile()
        owners = np.full(self.width, -1)
        # Arrays that arrive from another process may be read-only, which Numba takes for another type.
        shared, sizes = (np.require(array, requirements="W") for array in (self.source.shared, self.source.sizes))
        return drive(address, columns, traces, self._new_block(), owners, shared, sizes, budget, burning, flush)


def is_burning_in(columns: np.ndarray) -> bool:
    return bool(columns[:, STEPS].min() < 0)


class Kernels(NamedTuple):
    """A group's step, and its burn-in if some cell has one."""

    step: Kernel
    burn_in: Kernel | None

    def compile(self) -> None:
        self.step.compile()
        if self.burn_in is not None:
            self.burn_in.compile()

    def drive(self, columns: np.ndarray, traces: np.ndarray, budget: int) -> int:
        """Advance the runs that are burning in, if there are any, and otherwise the rest."""
        if self.burn_in is not None and is_burning_in(columns):
            return self.burn_in.drive(columns, traces, budget, burning=True)
        return self.step.drive(columns, traces, budget)
