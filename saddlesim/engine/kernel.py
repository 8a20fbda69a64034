"""A kernel as plain data, which can be sent to another process and run there."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from math import prod
from typing import NamedTuple

import numpy as np

from saddlesim.compiler.backend.cache import load
from saddlesim.compiler.backend.source import Source, drawing, write
from saddlesim.compiler.passes.tape import TapedDraw
from saddlesim.compiler.program import Program
from saddlesim.engine import cohorts
from saddlesim.engine.header import RUNNING, STATUS, STEPS
from saddlesim.engine.leaps import driver as leap_driver
from saddlesim.engine.leaps.rows import LeapRows

_CACHE_LINE = 8  # floats
_IMPORTED_BY_DRIVERS = ("header", "blocks", "cohorts")

# A tape is short enough to stay in a core's cache, and long enough to repay fetching a block.
_FLOATS_IN_A_TAPE = 2**15
_FEWEST_STEPS_IN_A_TAPE = 8


@cache
def _driver_source(name: str) -> str:
    """What a driver imports from this package is named in its text, so that a change there compiles it again."""
    driver, *imported = (
        (files(__package__) / f"{file}.py").read_text("utf-8") for file in (name, *_IMPORTED_BY_DRIVERS)
    )
    return f"{driver}\n_IMPORTED = {imported!r}\n"


def _aligned(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line."""
    memory = np.zeros(prod(shape) + _CACHE_LINE)
    first = -(memory.ctypes.data // memory.itemsize) % _CACHE_LINE
    return memory[first : first + prod(shape)].reshape(shape)


@dataclass(frozen=True)
class Kernel:
    """It holds no user's object, so any process with saddlesim can run it."""

    source: Source
    width: int
    period: int = 1  # the steps of the runs in a block agree modulo this; see `periods`

    @classmethod
    def of(cls, program: Program, width: int, may_unroll: bool = False, may_tape: bool = False) -> Kernel:
        return cls(write(program, width, may_unroll, may_tape), width)

    def with_shared(self, shared: np.ndarray) -> Kernel:
        """The same code, with other shared numbers."""
        return replace(self, source=self.source._replace(shared=shared))

    @property
    def tallest_cohort(self) -> int:
        """How many cells can share one run's draws."""
        return 1 if self.source.taped is None else cohorts.tallest(self.source.rows * self.width)

    def compile(self) -> None:
        """Compile all that `drive` will need, or fetch it from the cache."""
        load(self.source.text)
        if self.source.taped is None:
            load(_driver_source("driver"))
        else:
            load(_driver_source("cohort_driver"))
            load(drawing(self.width))

    def _shared_and_sizes(self) -> list[np.ndarray]:
        """Arrays that arrive from another process may be read-only, which Numba takes for another type."""
        return [np.require(array, requirements="W") for array in (self.source.shared, self.source.sizes)]

    def drive(
        self, columns: np.ndarray, traces: np.ndarray, budget: int, *, burning: bool = False, flush: bool = True
    ) -> int:
        """Advance the runs in `columns`, in place, for about `budget` steps of a block, and return what is left."""
        if self.source.taped is not None:
            assert flush and not burning  # only the step shares its draws
            return self._drive_in_rounds(self.source.taped, columns, traces, budget)
        drive, address = load(_driver_source("driver")).drive, load(self.source.text).advance.address
        block, owners = _aligned(self.source.rows, self.width), np.full(self.width, -1)
        memory = (columns, traces, block, owners, *self._shared_and_sizes())
        return drive(address, *memory, budget, self.period, burning, flush)

    def _drive_in_rounds(self, taped: TapedDraw, columns: np.ndarray, traces: np.ndarray, budget: int) -> int:
        """In each round every run takes the same number of steps, so those that shared their draws still can."""
        drive = load(_driver_source("cohort_driver")).drive
        addresses = [load(text).advance.address for text in (self.source.text, drawing(self.width))]
        length = max(_FLOATS_IN_A_TAPE // (taped.normals * self.width), _FEWEST_STEPS_IN_A_TAPE)
        memory = (
            _aligned(self.tallest_cohort, self.source.rows, self.width),
            _aligned(length, taped.normals, self.width),
            _aligned(*taped.stream.shape, self.width),
        )
        seated_before = 0
        while budget > 0 and len(runs := np.flatnonzero(columns[:, STATUS] == RUNNING)):
            streams = columns[runs, taped.stream.rows].view(np.int64)
            seats, heights = cohorts.arranged(runs, streams, self.width, self.tallest_cohort)
            wanted = cohorts.round_length(columns[runs, STEPS].mean(), len(runs), len(runs) != seated_before)
            steps = int(min(wanted, budget // len(seats) + 1))
            arguments = (columns, traces, seats, heights, *memory, taped.stream.offset, *self._shared_and_sizes())
            budget -= drive(*addresses, *arguments, steps)
            seated_before = len(runs)
        return budget


def is_burning_in(columns: np.ndarray) -> bool:
    return bool(columns[:, STEPS].min() < 0)


class Kernels(NamedTuple):
    """A group's step, its burn-in if some cell has one, and its leap with the rows for that if its runs may leap."""

    step: Kernel
    burn_in: Kernel | None
    leap: Kernel | None = None
    leap_rows: LeapRows | None = None

    def compile(self) -> None:
        for kernel in (self.step, self.burn_in, self.leap):
            if kernel is not None:
                kernel.compile()

    def drive(self, columns: np.ndarray, traces: np.ndarray, budget: int) -> int:
        """Advance the runs that are burning in, if there are any, and otherwise the rest."""
        if self.burn_in is not None and is_burning_in(columns):
            return self.burn_in.drive(columns, traces, budget, burning=True)
        if self.leap is not None and self.leap_rows is not None:
            return leap_driver.drive(self.step.drive, self.leap.drive, self.leap_rows, columns, traces, budget)
        return self.step.drive(columns, traces, budget)
