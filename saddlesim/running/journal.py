"""Collects finished runs, and gets them and the unfinished ones onto the disk as work goes on."""

import time

import pyarrow as pa

from saddlesim.running.backlog import Backlog
from saddlesim.running.demand import Demand
from saddlesim.running.plan import PlacedGroup, Plan
from saddlesim.running.pool import Workers
from saddlesim.running.records import is_traced, out_of_budget, rows_of, traces_of
from saddlesim.running.scheduler import Scheduler, Slice
from saddlesim.running.states import states_of
from saddlesim.storage.folder import Part
from saddlesim.storage.manifest import record_work
from saddlesim.storage.tables import Tables
from saddlesim.storage.writer import Writer

_SHORTEST_PAUSE = 0.5  # seconds between saves
_LONGEST_PAUSE = 30.0
_SHARE_AT_RISK = 1 / 20  # of the time spent so far, between those two bounds
_SHARE_SPENT_SAVING = 1 / 20  # at most, between those bounds, since a checkpoint may be large
_MOST_UNSAVED_BYTES = 2**26

# Rows go last, so that a saved row always has its trace and its state.
_ORDER_OF_SAVING = (Part.STATES, Part.TRACES, Part.RUNS)


class Journal:
    """The record of one spell of computing.

    Parameters
    ----------
    plan, demand
        The cells, and what they ask for.
    tables
        What the folder holds so far.
    places
        The group of each backlog.
    writer
        Where to save, or None to keep the results only in memory.
    workers
        Whose processors to record.

    Attributes
    ----------
    rows, traces
        The tables of the runs that have finished, in the order of their arrival.
    """

    def __init__(
        self,
        plan: Plan,
        demand: Demand,
        tables: Tables,
        places: dict[Backlog, PlacedGroup],
        writer: Writer | None,
        workers: Workers,
    ) -> None:
        self.rows: list[pa.Table] = []
        self.traces: list[pa.Table] = []
        self._plan = plan
        self._places = places
        self._tables = tables
        self._demand = demand
        self._writer = writer
        self._workers = workers
        self._unsaved: list[tuple[Part, pa.Table]] = []
        self._has_news = False
        self._began = time.monotonic()
        self._last_saved = self._began
        self._last_cost = 0.0  # in seconds

    def note(self, done: Slice) -> None:
        """Take in the runs that a slice finished."""
        self._has_news = True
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
        if self._writer is None:
            return
        resumable = out_of_budget(batch)
        if len(resumable) > 0:
            parts.append((Part.STATES, states_of(self._plan, self._demand, placed, resumable)))
        # All at once, so that Ctrl-C cannot leave a row to be saved without its trace or its state.
        self._unsaved += parts

    def is_due(self) -> bool:
        """Whether it is time to save. Saves grow rarer, so that a night's work is not a million files."""
        if not self._has_news:
            return False
        now = time.monotonic()
        wanted = max(_SHARE_AT_RISK * (now - self._began), self._last_cost / _SHARE_SPENT_SAVING, _SHORTEST_PAUSE)
        pause = min(wanted, _LONGEST_PAUSE)
        unsaved_bytes = sum(table.nbytes for _, table in self._unsaved)
        return now - self._last_saved > pause or unsaved_bytes > _MOST_UNSAVED_BYTES

    def _save_processors(self, writer: Writer) -> None:
        """Before any of their rows, so that a killed run has named them too."""
        manifest = self._tables.manifest
        named = manifest["processor"]
        record_work(manifest, self._workers.processors, computed=None)
        if manifest["processor"] != named:
            writer.describe(self._tables)

    def save(self, scheduler: Scheduler) -> None:
        """Write the runs that have finished since the last save, and a checkpoint of those under way."""
        if self._writer is None:
            return
        began = time.monotonic()
        self._save_processors(self._writer)
        for kind in _ORDER_OF_SAVING:
            tables = [table for part, table in self._unsaved if part == kind]
            if tables:
                self._writer.append(kind, pa.concat_tables(tables), self._tables.edition)
        self._unsaved = []
        states = [
            states_of(self._plan, self._demand, self._places[backlog], batch)
            for backlog, batch in scheduler.unfinished()
        ]
        if states:
            self._writer.checkpoint(pa.concat_tables(states), self._tables.edition)
        self._has_news = False
        self._last_saved = time.monotonic()
        self._last_cost = self._last_saved - began
