"""The runs of one group that are still to finish."""

from collections import deque
from math import ceil

import numpy as np

from saddlesim.engine.group import Group
from saddlesim.engine.header import LIMIT, RUNNING, STATUS
from saddlesim.engine.kernel import Kernels
from saddlesim.running.slices import RunBatch

_FLOATS_IN_A_BATCH = 2**19


class Backlog:
    """A queue of runs, from which workers take batches.

    Runs that have begun come first. The others take no memory but their indices until their turn.

    Parameters
    ----------
    group
        The cells that the runs belong to.
    kernels
        The group's step, and its burn-in if it has one.
    cells, runs
        For each run that has not begun, its cell's index in the group, and its own index.
    marks
        For each cell of the group, the steps to trace. The list is empty if these runs are not traced.

    Attributes
    ----------
    begun
        The batches that have begun and are waiting to go on.
    waiting
        How many runs can be taken.
    in_flight
        How many runs have been taken and not yet given back.
    pace
        The speed last measured, from which `advance` sizes the next slice.
    """

    def __init__(
        self,
        group: Group,
        kernels: Kernels,
        cells: np.ndarray,
        runs: np.ndarray,
        marks: list[np.ndarray],
    ) -> None:
        self.group = group
        self.kernels = kernels
        self.begun: deque[RunBatch] = deque()
        self.waiting = len(runs)
        self.in_flight = 0
        self.pace = 0.0
        self._cells = cells
        self._runs = runs
        points = max((len(steps) for steps in marks), default=0)
        self._marks = np.full((len(group.cells), points), np.inf)
        for cell, steps in enumerate(marks):
            self._marks[cell, : len(steps)] = steps
        self._trace_shape = (points, 1 + group.traced_rows)  # each point holds its step, then the traced rows

    @property
    def is_done(self) -> bool:
        """Whether every run has finished."""
        return self.waiting == 0 and self.in_flight == 0

    def resume(self, cells: np.ndarray, runs: np.ndarray, states: np.ndarray, traces: list[np.ndarray]) -> None:
        """Add runs that go on from saved states and traces, under their cells' present max_steps."""
        batch = self._new_batch(cells, runs)
        limits = batch.columns[:, LIMIT].copy()
        batch.columns[:, : self.group.state_rows] = states
        batch.columns[:, LIMIT] = limits
        batch.columns[:, STATUS] = RUNNING
        for buffer, saved in zip(batch.traces, traces, strict=True):
            buffer.ravel()[: len(saved)] = saved
        self.begun.append(batch)
        self.waiting += len(batch)

    def take(self, workers: int) -> RunBatch:
        """Remove one worker's share of the runs, if there are so many workers."""
        count = self._batch_size(workers)
        wanted = count
        parts = []
        while wanted > 0 and self.begun:
            batch = self.begun.popleft()
            if len(batch) > wanted:
                self.begun.appendleft(batch[wanted:])
                batch = batch[:wanted]
            parts.append(batch)
            wanted -= len(batch)
        if wanted > 0:
            parts.append(self._new_batch(self._cells[:wanted], self._runs[:wanted]))
            self._cells = self._cells[wanted:]
            self._runs = self._runs[wanted:]
        self.waiting -= count
        self.in_flight += count
        return RunBatch.join(parts)

    def give_back(self, batch: RunBatch) -> RunBatch:
        """Queue the unfinished runs of a batch that was taken, and return the finished ones."""
        running = batch.running
        self.in_flight -= len(batch)
        if running.any():
            self.begun.appendleft(batch[running])
            self.waiting += int(running.sum())
        return batch[~running]

    def _batch_size(self, workers: int) -> int:
        """An even share of the unfinished runs, within a bound on memory, rounded up to fill the kernel's lanes."""
        points, per_point = self._trace_shape
        floats_per_run = self.group.rows + points * per_point
        most = _FLOATS_IN_A_BATCH // floats_per_run + 1
        share = min(ceil((self.waiting + self.in_flight) / workers), most)
        blocks = ceil(share / self.kernels.step.width)
        return min(blocks * self.kernels.step.width, self.waiting)

    def _new_batch(self, cells: np.ndarray, runs: np.ndarray) -> RunBatch:
        traces = np.zeros((len(runs), *self._trace_shape))
        traces[:, :, 0] = self._marks[cells]
        return RunBatch(cells, runs, self.group.columns(cells, runs), traces)
