"""Shares backlogs among workers in short slices, which allows progress, Ctrl-C and checkpoints."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

import numpy as np

from saddlesim.engine.header import STEPS
from saddlesim.running.backlog import Backlog
from saddlesim.running.slices import Advanced, RunBatch, advance
from saddlesim.running.workers import Workers

_LONGEST_WAIT = 0.5  # seconds; on some systems Ctrl-C cannot interrupt a wait


@dataclass
class Slice:
    """What one slice of work achieved."""

    backlog: Backlog
    finished: RunBatch
    steps: np.ndarray  # taken, for each cell of the group

    @property
    def finished_runs(self) -> np.ndarray:
        """How many, for each cell of the group."""
        return np.bincount(self.finished.cells, minlength=len(self.steps))


class Scheduler:
    """Iterating over it does the work, and gives each `Slice` as it comes back.

    Parameters
    ----------
    backlogs
        The runs to finish. Earlier backlogs are served first.
    workers
        Who advances the batches.
    """

    def __init__(self, backlogs: list[Backlog], workers: Workers) -> None:
        self._backlogs = deque(backlogs)
        self._workers = workers
        self._in_flight: dict[Future[Advanced], tuple[Backlog, RunBatch]] = {}

    def __iter__(self) -> Iterator[Slice]:
        self._submit()
        while self._in_flight:
            for future in wait(self._in_flight, timeout=_LONGEST_WAIT, return_when=FIRST_COMPLETED).done:
                # The batch stays listed until it has come back whole, so that a checkpoint has it after a failure.
                backlog, sent = self._in_flight[future]
                batch, backlog.pace, processor = future.result()
                self._workers.processors.add(processor)
                del self._in_flight[future]
                finished = backlog.give_back(batch)
                self._submit()
                taken = batch.columns[:, STEPS] - sent.columns[:, STEPS]
                steps = np.bincount(batch.cells, weights=taken, minlength=len(backlog.group.cells))
                yield Slice(backlog, finished, steps)

    def unfinished(self) -> Iterator[tuple[Backlog, RunBatch]]:
        """The latest known state of every run that has begun and not finished."""
        queued = [(backlog, batch) for backlog in self._backlogs for batch in backlog.begun]
        for backlog, batch in [*self._in_flight.values(), *queued]:
            yield backlog, batch[batch.columns[:, STEPS] > 0]

    def _submit(self) -> None:
        while self._backlogs and self._backlogs[0].is_done:
            self._backlogs.popleft()
        threads = self._workers.count()
        # One spare slice keeps the workers busy while finished runs are being handled.
        most_in_flight = threads + 1
        for backlog in self._backlogs:
            while backlog.waiting > 0 and len(self._in_flight) < most_in_flight:
                batch = backlog.take(threads)
                future = self._workers.executor.submit(
                    advance, backlog.kernels, batch, backlog.pace, self._workers.seconds
                )
                self._in_flight[future] = backlog, batch
            if len(self._in_flight) >= most_in_flight:
                break
