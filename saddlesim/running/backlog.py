"""The runs of one group that are still to finish."""

from collections import deque

import numpy as np

from saddlesim.engine.group import Group
from saddlesim.engine.header import LIMIT, RUNNING, STATUS
from saddlesim.engine.kernel import Batch, Kernel

_BATCH_FLOATS = 2**19


class Backlog:
    """Runs that have begun come first. The others are only indices until their turn."""

    def __init__(
        self,
        group: Group,
        kernels: tuple[Kernel, Kernel | None],
        cells: np.ndarray,
        runs: np.ndarray,
        marks: list[np.ndarray] | None = None,
    ) -> None:
        """`cells` index the group's cells. `marks`, one array for each cell, are the steps to trace."""
        self.group, self.kernels, self.pace = group, kernels, 0.0
        self.begun: deque[Batch] = deque()
        self.waiting, self.away = len(runs), 0
        self._cells, self._runs = cells, runs
        self._marks = np.full((len(group.cells), max(map(len, marks)) if marks else 0), np.inf)
        for padded, steps in zip(self._marks, marks or [], strict=False):
            padded[: len(steps)] = steps

    def _fresh(self, cells: np.ndarray, runs: np.ndarray) -> Batch:
        traces = np.zeros((len(runs), self._marks.shape[1], 1 + self.group.traced_rows))
        traces[:, :, 0] = self._marks[cells]
        return Batch(cells, runs, self.group.columns(cells, runs), traces)

    def resume(self, cells: np.ndarray, runs: np.ndarray, states: np.ndarray, traces: list[np.ndarray]) -> None:
        """Add runs that go on from saved states, under their cells' present max_steps."""
        batch = self._fresh(cells, runs)
        limits = batch.columns[:, LIMIT].copy()
        batch.columns[:, : self.group.state_rows] = states
        batch.columns[:, LIMIT], batch.columns[:, STATUS] = limits, RUNNING
        for buffer, saved in zip(batch.traces, traces, strict=False):
            buffer.ravel()[: len(saved)] = saved
        self.begun.append(batch)
        self.waiting += len(batch)

    def take(self, workers: int) -> Batch:
        """One worker's share, in whole blocks."""
        width = self.kernels[0].width
        fitting = _BATCH_FLOATS // (self.group.rows + self._marks.shape[1] * (1 + self.group.traced_rows)) + 1
        share = min(-(-(self.waiting + self.away) // workers), fitting)
        wanted = count = min(-(-share // width) * width, self.waiting)
        parts = []
        while wanted and self.begun:
            batch = self.begun.popleft()
            if len(batch) > wanted:
                self.begun.appendleft(batch[wanted:])
            parts.append(batch[:wanted])
            wanted -= len(parts[-1])
        if wanted:
            parts.append(self._fresh(self._cells[:wanted], self._runs[:wanted]))
            self._cells, self._runs = self._cells[wanted:], self._runs[wanted:]
        self.waiting, self.away = self.waiting - count, self.away + count
        return Batch.join(parts)

    def give_back(self, batch: Batch) -> Batch:
        """Keep the runs of a returning batch that are unfinished, and return the rest."""
        running = batch.running
        self.away -= len(batch)
        if running.any():
            self.begun.appendleft(batch[running])
            self.waiting += int(running.sum())
        return batch[~running]
