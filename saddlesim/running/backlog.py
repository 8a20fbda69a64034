"""The runs of one group that are still to finish."""

from collections import deque
from dataclasses import replace
from math import ceil, inf

import numpy as np

from saddlesim.engine.group import Group
from saddlesim.engine.header import RUNNING, STATUS
from saddlesim.engine.kernel import Kernels
from saddlesim.running.slices import RunBatch
from saddlesim.running.trace_buffers import TraceBuffers
from saddlesim.running.traced_values import TracedValues

_FLOATS_IN_A_BATCH = 2**19
_MOST_SPARE_FLOATS = 2**22  # the room for x that runs without a path get, to share lanes with runs that have one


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
    paths
        The traced runs with an index below this one keep x too. By default all do.
    values
        What a point of a trace holds. By default that is f, the gradient norm and the measures.

    Attributes
    ----------
    begun
        The batches that have begun and are waiting to go on. Their columns end with the state.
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
        paths: float = inf,
        values: TracedValues | None = None,
    ) -> None:
        self.group = group
        self.kernels = kernels
        self.begun: deque[RunBatch] = deque()
        self.waiting = 0
        self.in_flight = 0
        self.pace = 0.0
        self._buffers = TraceBuffers(group, marks, paths, values or TracedValues(group))
        self._cells = cells[:0]
        self._runs = runs[:0]
        self._add_fresh(cells, runs)

    @property
    def is_done(self) -> bool:
        """Whether every run has finished."""
        return self.waiting == 0 and self.in_flight == 0

    def resume(self, cells: np.ndarray, runs: np.ndarray, states: np.ndarray, traces: list[np.ndarray]) -> None:
        """Add runs that go on from saved states and traces, under their cells' present max_steps.

        A run that must now keep its path, and was saved without one, begins again.
        """
        keep_paths = self._buffers.keep_paths(runs)
        for chosen in (np.flatnonzero(keep_paths), np.flatnonzero(~keep_paths)):
            batch = self._batch(cells[chosen], runs[chosen], states[chosen])
            self.group.set_budgets(batch.columns, batch.cells)
            batch.columns[:, STATUS] = RUNNING
            is_whole = self._buffers.restore(batch, [traces[run] for run in chosen])
            if is_whole.any():
                self.begun.append(_part(batch, is_whole))
                self.waiting += int(is_whole.sum())
            self._add_fresh(batch.cells[~is_whole], batch.runs[~is_whole])

    def take(self, workers: int) -> RunBatch:
        """Remove one worker's share of the runs, if there are so many workers, and make them ready for the driver."""
        count = self._batch_size(workers)
        parts = self._remove(count)
        with_paths = any(self._buffers.keep_paths(part.runs).any() for part in parts)
        parts = [replace(part, traces=self._buffers.fitted(part.traces, with_paths)) for part in parts]
        batch = parts[0] if len(parts) == 1 else RunBatch.join(parts)
        parameters = self.group.parameter_rows(batch.cells)
        batch.columns = np.hstack([batch.columns, parameters, self._buffers.empty_windows(count, with_paths)])
        self.waiting -= count
        self.in_flight += count
        return batch

    def give_back(self, batch: RunBatch) -> RunBatch:
        """Queue the unfinished runs of a batch that was taken, and return the finished ones."""
        # Arrays that arrive from another process may be read-only.
        columns, traces = (np.require(array, requirements="W") for array in (batch.columns, batch.traces))
        batch = replace(batch, columns=columns, traces=traces)
        self._buffers.read_windows(batch)
        batch.columns = np.ascontiguousarray(columns[:, : self.group.state_rows])
        running = batch.running
        self.in_flight -= len(batch)
        if running.any():
            self.begun.appendleft(_part(batch, running))
            self.waiting += int(running.sum())
        return _part(batch, ~running)

    def _add_fresh(self, cells: np.ndarray, runs: np.ndarray) -> None:
        """Runs that keep paths go first, so that few batches need room for x."""
        self.waiting += len(runs)
        self._cells = np.concatenate([self._cells, cells])
        self._runs = np.concatenate([self._runs, runs])
        keep_paths = self._buffers.keep_paths(self._runs)
        if keep_paths.any():
            order = np.argsort(~keep_paths, kind="stable")
            self._cells, self._runs = self._cells[order], self._runs[order]

    def _batch(self, cells: np.ndarray, runs: np.ndarray, states: np.ndarray) -> RunBatch:
        return RunBatch(cells, runs, states, self._buffers.new(cells, runs))

    def _remove(self, count: int) -> list[RunBatch]:
        """So many runs from the head of the queue."""
        parts = []
        while count > 0 and self.begun:
            batch = self.begun.popleft()
            if len(batch) > count:
                self.begun.appendleft(batch[count:])
                batch = batch[:count]
            parts.append(batch)
            count -= len(batch)
        if count > 0:
            cells, self._cells = self._cells[:count], self._cells[count:]
            runs, self._runs = self._runs[:count], self._runs[count:]
            parts.append(self._batch(cells, runs, self.group.states(cells, runs)))
        return parts

    def _share(self, workers: int, with_paths: bool) -> int:
        """An even share of the unfinished runs, within a bound on memory, rounded up to fill the kernel's lanes."""
        most = _FLOATS_IN_A_BATCH // (self.group.rows + self._buffers.floats_per_run(with_paths)) + 1
        share = min(ceil((self.waiting + self.in_flight) / workers), most)
        blocks = ceil(share / self.kernels.step.width)
        return min(blocks * self.kernels.step.width, self.waiting)

    def _next_runs(self, count: int) -> np.ndarray:
        """The indices of the runs at the head of the queue."""
        heads = [*(batch.runs[:count] for batch in self.begun), self._runs[:count]]
        return np.concatenate(heads)[:count]

    def _with_whole_stacks(self, count: int) -> int:
        """A few more runs, if they share their draws with the last. In another batch they would get out of step."""
        runs = self._next_runs(count + self.kernels.step.tallest_cohort)
        (others,) = np.nonzero(runs[count:] != runs[count - 1])
        at_most_doubles = len(others) > 0 and others[0] < count  # or else other workers would lack work
        return count + int(others[0]) if at_most_doubles else count

    def _batch_size(self, workers: int) -> int:
        count = self._with_whole_stacks(self._share(workers, with_paths=False))
        keep_paths = self._buffers.keep_paths(self._next_runs(count))
        if not keep_paths.any():
            return count
        # If one run of a batch keeps its path, all have room for one. These are for a batch of 1, 2, ... runs.
        keep_paths = keep_paths[: self._share(workers, with_paths=True)]
        spare_paths = np.where(np.cumsum(keep_paths) > 0, np.cumsum(~keep_paths), 0)
        return int(np.sum(spare_paths * self._buffers.floats_in_a_path <= _MOST_SPARE_FLOATS))


def _part(batch: RunBatch, chosen: np.ndarray) -> RunBatch:
    """Some runs of a batch, without a copy if they are all."""
    return batch if chosen.all() else batch[chosen]
