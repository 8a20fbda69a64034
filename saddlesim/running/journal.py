"""Collects finished runs, and gets them and the unfinished ones onto the disk as work goes on."""

import time
from collections import defaultdict

import pyarrow as pa

from saddlesim.engine.header import DIVERGED, LIMIT, STATUS, STEPS
from saddlesim.running.backlog import Backlog
from saddlesim.running.plan import Placed, Plan
from saddlesim.running.records import rows_of, states_of, traces_of
from saddlesim.running.scheduler import Scheduler, Slice
from saddlesim.storage.folder import Folder, Part

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0  # seconds between saves
_MOST_UNSAVED = 2**26  # bytes


class Journal:
    def __init__(self, plan: Plan, places: dict[Backlog, Placed], folder: Folder | None) -> None:
        self._plan, self._places, self._folder = plan, places, folder
        self.kept: dict[str, list[pa.Table]] = defaultdict(list)
        self._unsaved: list[tuple[str, pa.Table]] = []
        self._began = self._saved = time.monotonic()

    def note(self, done: Slice) -> None:
        placed, batch = self._places[done.backlog], done.finished
        if not len(batch):
            return
        new = {"runs": rows_of(self._plan, placed, batch)}
        if batch.traces.shape[1]:
            new["traces"] = traces_of(self._plan, placed, batch)
        for kind, table in new.items():
            self.kept[kind].append(table)
        if self._folder:
            # A run that spent its budget can go on later, under a larger one.
            spent = batch[(batch.columns[:, STEPS] == batch.columns[:, LIMIT]) & (batch.columns[:, STATUS] != DIVERGED)]
            self._unsaved += [*new.items(), *([("states", states_of(self._plan, placed, spent))] if len(spent) else [])]

    @property
    def is_due(self) -> bool:
        """Saves grow rarer as a sweep goes on, so that a night's work is not a million files."""
        now = time.monotonic()
        pause = min(max((now - self._began) / 20, _SHORTEST_PAUSE), _LONGEST_PAUSE)
        return now - self._saved > pause or sum(table.nbytes for _, table in self._unsaved) > _MOST_UNSAVED

    def save(self, scheduler: Scheduler) -> None:
        """Rows go last, so a saved row always has its trace and its state."""
        if self._folder is None:
            return
        for kind in ("states", "traces", "runs"):
            if tables := [table for name, table in self._unsaved if name == kind]:
                self._folder.append(Part(kind), pa.concat_tables(tables))
        self._unsaved = []
        if states := [states_of(self._plan, self._places[backlog], batch) for backlog, batch in scheduler.unfinished()]:
            self._folder.checkpoint(pa.concat_tables(states))
        self._saved = time.monotonic()
