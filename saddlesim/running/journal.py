"""Collects finished runs, and gets them and the unfinished ones onto the disk as work goes on."""

import time

import pyarrow as pa

from saddlesim.running.backlog import Backlog
from saddlesim.running.plan import PlacedGroup, Plan
from saddlesim.running.records import is_traced, out_of_budget, rows_of, traces_of
from saddlesim.running.scheduler import Scheduler, Slice
from saddlesim.running.states import states_of
from saddlesim.storage.folder import Folder, Part

_SHORTEST_PAUSE = 0.5  # seconds between saves
_LONGEST_PAUSE = 30.0
_SHARE_AT_RISK = 1 / 20  # of the time spent so far, between those two bounds
_MOST_UNSAVED_BYTES = 2**26

# Rows go last, so that a saved row always has its trace and its state.
_ORDER_OF_SAVING = (Part.STATES, Part.TRACES, Part.RUNS)


class Journal:
    """The record of one spell of computing.

    Parameters
    ----------
    plan
        The cells.
    places
        The group of each backlog.
    folder
        Where to save, or None to keep the results only in memory.

    Attributes
    ----------
    rows, traces
        The tables of the runs that have finished, in the order of their arrival.
    """

    def __init__(self, plan: Plan, places: dict[Backlog, PlacedGroup], folder: Folder | None) -> None:
        self.rows: list[pa.Table] = []
        self.traces: list[pa.Table] = []
        self._plan = plan
        self._places = places
        self._folder = folder
        self._unsaved: list[tuple[Part, pa.Table]] = []
        self._began = time.monotonic()
        self._last_saved = self._began

    def note(self, done: Slice) -> None:
        """Take in the runs that a slice finished."""
        batch = done.finished
        if len(batch) == 0:
            return
        placed = self._places[done.backlog]
        rows = rows_of(self._plan, placed, batch)
        parts = [(Part.RUNS, rows)]
        self.rows.append(rows)
        if is_traced(batch):
            traces = traces_of(self._plan, placed, batch)
            parts.append((Part.TRACES, traces))
            self.traces.append(traces)
        if self._folder is None:
            return
        resumable = out_of_budget(batch)
        if len(resumable) > 0:
            parts.append((Part.STATES, states_of(self._plan, placed, resumable)))
        # All at once, so that Ctrl-C cannot leave a row to be saved without its trace or its state.
        self._unsaved += parts

    def is_due(self) -> bool:
        """Whether it is time to save. Saves grow rarer, so that a night's work is not a million files."""
        now = time.monotonic()
        pause = min(max(_SHARE_AT_RISK * (now - self._began), _SHORTEST_PAUSE), _LONGEST_PAUSE)
        unsaved_bytes = sum(table.nbytes for _, table in self._unsaved)
        return now - self._last_saved > pause or unsaved_bytes > _MOST_UNSAVED_BYTES

    def save(self, scheduler: Scheduler) -> None:
        """Write the runs that have finished since the last save, and a checkpoint of those under way."""
        if self._folder is None:
            return
        for kind in _ORDER_OF_SAVING:
            tables = [table for part, table in self._unsaved if part == kind]
            if tables:
                self._folder.append(kind, pa.concat_tables(tables))
        self._unsaved = []
        states = [states_of(self._plan, self._places[backlog], batch) for backlog, batch in scheduler.unfinished()]
        if states:
            self._folder.checkpoint(pa.concat_tables(states))
        self._last_saved = time.monotonic()
