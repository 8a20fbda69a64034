"""Shares backlogs among workers in short slices, which allows progress, Ctrl-C and checkpoints."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import nullcontext
from dataclasses import dataclass
from math import ceil

import numpy as np

from saddlesim.engine.header import STEPS
from saddlesim.running import interrupts
from saddlesim.running.backlog import Backlog
from saddlesim.running.pool import Workers
from saddlesim.running.slices import Advanced, RunBatch

_LONGEST_WAIT = 0.1  # seconds, before signals and the workers are looked at again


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

    def __iter__(self) -> Iterator[Slice | None]:
        """Each slice as it comes back, and None after a wait in which none did, as a chance to save."""
        self._submit()
        while self._in_flight:
            returned = wait(self._in_flight, timeout=_LONGEST_WAIT, return_when=FIRST_COMPLETED).done
            for future in returned:
                done = self._receive(future)
                try:
                    self._submit()  # first, so that no worker waits while the caller handles the slice
                finally:
                    yield done  # even on the way out, since its finished runs are nowhere else
            if not returned:
                yield None
            interrupts.check()  # here, between slices, the caller has a whole state to save
            self._workers.attend(self._usable_threads)
            self._submit()  # a cluster may have grown

    def unfinished(self) -> Iterator[tuple[Backlog, RunBatch]]:
        """The latest known state of every run that has begun and not finished."""
        queued = [(backlog, batch) for backlog in self._backlogs for batch in backlog.begun]
        for backlog, batch in [*self._in_flight.values(), *queued]:
            yield backlog, batch[batch.columns[:, STEPS] > 0]

    def _receive(self, future: Future[Advanced]) -> Slice:
        # The batch stays listed until it has come back whole, so that a checkpoint has it after a failure.
        backlog, sent = self._in_flight[future]
        batch, backlog.pace, processor = future.result()
        del self._in_flight[future]
        self._workers.processors.add(processor)
        finished = backlog.give_back(batch)
        taken = batch.columns[:, STEPS] - sent.columns[:, STEPS]
        steps = np.bincount(batch.cells, weights=taken, minlength=len(backlog.group.cells))
        return Slice(backlog, finished, steps)

    def _usable_threads(self) -> int:
        """How many blocks of lanes the unfinished runs would fill."""
        return sum(
            ceil((backlog.waiting + backlog.in_flight) / backlog.kernels.step.width) for backlog in self._backlogs
        )

    def _submit(self) -> None:
        while self._backlogs and self._backlogs[0].is_done:
            self._backlogs.popleft()
        threads = self._workers.count()
        # One spare slice keeps the workers busy while finished runs are being handled.
        most_in_flight = threads + 1
        for backlog in self._backlogs:
            while backlog.waiting > 0 and len(self._in_flight) < most_in_flight:
                # Random starts may have to wait for the compiler. Runs that have not begun have nothing to lose.
                with nullcontext() if backlog.begun else interrupts.allowed():
                    batch = backlog.take(threads)
                self._in_flight[self._workers.submit(backlog.kernels, batch, backlog.pace)] = backlog, batch
            if len(self._in_flight) >= most_in_flight:
                break
