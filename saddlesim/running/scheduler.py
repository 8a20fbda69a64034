"""Shares backlogs among workers in short slices, which allows progress, Ctrl-C and checkpoints."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

import numpy as np

from saddlesim.engine.header import STEPS
from saddlesim.engine.kernel import Batch, advance
from saddlesim.running.backlog import Backlog
from saddlesim.running.workers import Workers


@dataclass
class Slice:
    """What one slice of work achieved."""

    backlog: Backlog
    finished: Batch
    steps: np.ndarray  # taken, for each cell of the group


class Scheduler:
    def __init__(self, backlogs: list[Backlog], workers: Workers) -> None:
        self._open, self._workers = deque(backlogs), workers
        self._away: dict[Future, tuple[Backlog, Batch]] = {}

    def _submit(self) -> None:
        while self._open and not (self._open[0].waiting or self._open[0].away):
            self._open.popleft()
        count = self._workers.count()
        for backlog in self._open:
            # One spare slice keeps the workers busy while finished runs are being handled.
            while backlog.waiting and len(self._away) <= count:
                batch = backlog.take(count)
                future = self._workers.executor.submit(
                    advance, *backlog.kernels, batch, backlog.pace, self._workers.seconds
                )
                self._away[future] = backlog, batch
            if len(self._away) > count:
                break

    def __iter__(self) -> Iterator[Slice]:
        self._submit()
        while self._away:
            for future in wait(self._away, timeout=0.5, return_when=FIRST_COMPLETED).done:
                backlog, sent = self._away[future]
                batch, backlog.pace = future.result()
                del self._away[future]
                finished = backlog.give_back(batch)
                self._submit()
                taken = batch.columns[:, STEPS] - sent.columns[:, STEPS]
                yield Slice(backlog, finished, np.bincount(batch.cells, taken, len(backlog.group.cells)))

    def unfinished(self) -> Iterator[tuple[Backlog, Batch]]:
        """The latest known state of every run that has begun and not finished."""
        held = [(backlog, batch) for backlog in self._open for batch in backlog.begun]
        for backlog, batch in [*self._away.values(), *held]:
            yield backlog, batch[batch.columns[:, STEPS] > 0]
