"""The unit of work: some runs, advanced for a slice of time."""

import time
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from saddlesim.engine.header import RUNNING, STATUS
from saddlesim.engine.kernel import Kernels, is_burning_in
lazy from saddlesim.lanes.processor import description  # Numba is slow to import, and only a worker needs it

_FEWEST_STEPS = 2  # the driver counts a step for each call of the kernel


@dataclass
class RunBatch:
    """Some runs, one per entry of each array."""

    cells: np.ndarray
    runs: np.ndarray
    columns: np.ndarray
    traces: np.ndarray

    def __len__(self) -> int:
        return len(self.runs)

    def __getitem__(self, chosen: slice | np.ndarray) -> RunBatch:
        return RunBatch(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def copy(self) -> RunBatch:
        return RunBatch(*(getattr(self, field.name).copy() for field in fields(self)))

    @staticmethod
    def join(batches: list[RunBatch]) -> RunBatch:
        return RunBatch(
            *(np.concatenate([getattr(batch, field.name) for batch in batches]) for field in fields(RunBatch))
        )

    @property
    def running(self) -> np.ndarray:
        return self.columns[:, STATUS] == RUNNING


class Advanced(NamedTuple):
    """What a worker returns."""

    batch: RunBatch
    pace: float  # in steps of a block a second
    processor: str


def advance(kernels: Kernels, batch: RunBatch, pace: float, seconds: float) -> Advanced:
    """A copy of the batch after about `seconds` of work, starting at the pace that was last reached."""
    batch = batch.copy()
    kernels.compile()
    spent = 0.0
    while spent < seconds / 2 and batch.running.any():
        burning = is_burning_in(batch.columns)
        budget = int(pace * (seconds - spent)) + _FEWEST_STEPS
        began = time.perf_counter()
        left = kernels.drive(batch.columns, batch.traces, budget)
        elapsed = time.perf_counter() - began + 1e-9
        spent += elapsed
        # A burn-in sample may cost far less than a step, so the pace is learnt anew after it.
        pace = 0.0 if burning and left > 0 else (budget - left) / elapsed
    return Advanced(batch, pace, description())
