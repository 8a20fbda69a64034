"""The unit of work: a kernel as plain data, and a batch of runs to advance with it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import numpy as np

from saddlesim.compiler.backend.cache import load
from saddlesim.compiler.backend.source import Source, write
from saddlesim.compiler.program import Program
from saddlesim.engine.header import RUNNING, STATUS, STEPS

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
    def of(cls, program: Program, width: int, may_unroll: bool = False) -> "Kernel":
        return cls(write(program, width, may_unroll), width)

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


@dataclass
class Batch:
    """Some runs, one per entry of each array."""

    cells: np.ndarray
    runs: np.ndarray
    columns: np.ndarray
    traces: np.ndarray

    def __len__(self) -> int:
        return len(self.runs)

    def __getitem__(self, chosen: slice | np.ndarray) -> "Batch":
        return Batch(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @staticmethod
    def join(batches: list["Batch"]) -> "Batch":
        return Batch(*(np.concatenate([getattr(batch, field.name) for batch in batches]) for field in fields(Batch)))

    @property
    def running(self) -> np.ndarray:
        return self.columns[:, STATUS] == RUNNING


def advance(step: Kernel, burn_in: Kernel | None, batch: Batch, pace: float, seconds: float) -> tuple[Batch, float]:
    """A copy of the batch after about `seconds` of work, and the pace reached, in block steps a second."""
    batch = Batch.join([batch])
    for kernel in (step, burn_in or step):
        kernel.compile()
    spent = 0.0
    while spent < seconds / 2 and batch.running.any():
        burning = bool(batch.columns[:, STEPS].min() < 0)
        began, budget = time.perf_counter(), int(pace * (seconds - spent)) + 2
        left = (burn_in if burning and burn_in else step).drive(batch.columns, batch.traces, budget, burning=burning)
        elapsed = time.perf_counter() - began + 1e-9
        spent += elapsed
        # A burn-in sample may cost far less than a step, so the pace is learnt anew after it.
        pace = 0.0 if burning and left > 0 else (budget - left) / elapsed
    return batch, pace
