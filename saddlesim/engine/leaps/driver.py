"""Lets the kernel of exact steps and the kernel of leaps take turns on some runs.

Each kernel gets only the runs that want it, so an exact step costs what it does in a cell that never leaps.
During a turn, the header counts the steps or the attempts of that turn.
"""

from collections.abc import Callable

import numpy as np

from saddlesim.engine.header import (
    CURSOR,
    FOOTER,
    HEADER,
    LIMIT,
    PAUSED,
    RUNNING,
    SNAPSHOT_ROWS,
    SNAPSHOTS,
    SPENT,
    STATUS,
    STEPS,
    WINDOW_START,
)
from saddlesim.engine.leaps.rows import TURN_OVER, LeapRows, row

type Drive = Callable[[np.ndarray, np.ndarray, int], int]  # as `Kernel.drive`

# In steps of a block, which is the unit of work.
_COST_OF_AN_ATTEMPT, _COST_OF_A_ROUND = 32, 1000
_FEWEST_TURNS = 2  # the driver counts one for each call of a kernel
_NEVER = 2.0**62


class _Runs:
    """A copy of some columns without their windows, and views of its rows."""

    def __init__(self, rows: LeapRows, columns: np.ndarray, traces: np.ndarray) -> None:
        self._rows, self._columns, self._traces = rows, columns, traces
        self._is_traced = traces.shape[1] > 0
        self._own = own = columns[:, : int(columns[0, WINDOW_START]) if self._is_traced else None].copy()
        self._no_traces = np.empty((len(own), 0, 1))
        self._taken, self._max_steps, self._pause = (
            row(own, slot) for slot in (rows.taken, rows.max_steps, rows.pause)
        )
        self._wait, self._phase, self._pauses_in_leap = (
            row(own, slot) for slot in (rows.wait, rows.phase, rows.pauses_in_leap)
        )
        self._x, self._spare_x = own[:, HEADER : HEADER + rows.spare_x.shape[0]], own[:, rows.spare_x.rows]
        self._status = own[:, STATUS].copy()
        self._were_running = self._status == RUNNING

        resumed = self._were_running & (self._pauses_in_leap > 0)
        self._swap_x(resumed)
        self._pauses_in_leap[resumed] = 0
        self._set_pauses(np.flatnonzero(self._were_running))

    @property
    def any_is_running(self) -> bool:
        return bool((self._status == RUNNING).any())

    def _swap_x(self, runs: np.ndarray) -> None:
        self._x[runs], self._spare_x[runs] = self._spare_x[runs], self._x[runs]

    def _marks(self, runs: np.ndarray) -> np.ndarray:
        """The step of each run's next trace point."""
        marks = np.full(len(runs), _NEVER)
        cursors = self._own[runs, CURSOR].astype(int)
        has_more = cursors < self._traces.shape[1]
        marks[has_more] = np.minimum(self._traces[runs[has_more], cursors[has_more], 0], _NEVER)
        # The last mark is max_steps, rounded to a float.
        return np.where(marks == self._max_steps[runs].astype(float), self._max_steps[runs], marks.astype(np.int64))

    def _set_pauses(self, runs: np.ndarray) -> None:
        self._pause[runs] = np.minimum(self._marks(runs), self._max_steps[runs])

    def _turn(self, drive: Drive, chosen: np.ndarray, limits: np.ndarray | float, work: int) -> int:
        """Let one kernel advance the chosen runs, and return how much of the work it has done."""
        own, work = self._own, max(work, _FEWEST_TURNS)
        own[:, STEPS], own[:, LIMIT] = 0, limits
        own[:, STATUS] = np.where(chosen, RUNNING, PAUSED)
        return work - drive(own, self._no_traces, work)

    def step(self, drive: Drive, work: int) -> int:
        """Take the exact steps that runs are waiting for. A run at its pause takes none, but its rules are tested."""
        ahead = self._pause - self._taken
        chosen = (self._status == RUNNING) & ((self._wait > 0) | (ahead == 0))
        if not chosen.any():
            return 0
        used = self._turn(drive, chosen, np.minimum(self._wait, ahead), work)
        steps, status = self._own[:, STEPS], self._own[:, STATUS]
        self._taken += steps.astype(np.int64)
        self._wait -= steps
        self._phase += steps
        is_tested = chosen & (status != RUNNING)
        self._status = np.where(is_tested & (status != TURN_OVER), status, self._status)
        self._attend(np.flatnonzero(is_tested & (self._taken == self._pause)))
        return used

    def leap(self, drive: Drive, work: int) -> int:
        """Let runs leap until they want exact steps, or come to a pause."""
        chosen = (self._status == RUNNING) & (self._wait == 0) & (self._taken < self._pause)
        if not chosen.any():
            return 0
        used = self._turn(drive, chosen, _NEVER, work // _COST_OF_AN_ATTEMPT)
        self._attend(np.flatnonzero(chosen & (self._pauses_in_leap > 0)))
        return used * _COST_OF_AN_ATTEMPT

    def _attend(self, runs: np.ndarray) -> None:
        """For runs at their pause: end those that have reached max_steps, and take the snapshots."""
        if len(runs) == 0:
            return
        is_spent = (self._status[runs] == RUNNING) & (self._pause[runs] == self._max_steps[runs])
        self._status[runs[is_spent]] = SPENT
        self._take_snapshots(runs[self._marks(runs) == self._pause[runs]])
        self._swap_x(runs[is_spent & (self._pauses_in_leap[runs] > 0)])
        self._pauses_in_leap[runs[~is_spent]] = 0
        self._set_pauses(runs[~is_spent])

    def _take_snapshots(self, runs: np.ndarray) -> None:
        """A snapshot is just x, since no measure can leap."""
        if len(runs) == 0:
            return
        columns, d = self._columns, int(self._columns[0, SNAPSHOT_ROWS])
        firsts = self._own.shape[1] + columns[runs, SNAPSHOTS].astype(int) * d
        x = np.where(self._pauses_in_leap[runs, None] > 0, self._spare_x[runs], self._x[runs])
        columns[runs[:, None], firsts[:, None] + np.arange(d)] = x
        columns[runs, SNAPSHOTS] += 1
        self._own[runs, CURSOR] += 1
        is_full = firsts + d == columns.shape[1] - FOOTER
        has_more = self._own[runs, CURSOR] < self._traces.shape[1]
        self._status[runs[is_full & has_more & (self._status[runs] == RUNNING)]] = PAUSED

    def write_back(self) -> None:
        own = self._own
        own[:, STEPS], own[:, LIMIT], own[:, STATUS] = self._rows.steps(own), self._max_steps, self._status
        self._columns[self._were_running, : own.shape[1]] = own[self._were_running]


def drive(step: Drive, leap: Drive, rows: LeapRows, columns: np.ndarray, traces: np.ndarray, work: int) -> int:
    """Advance the runs in `columns`, in place, for about `work` steps of a block; return what is left."""
    runs = _Runs(rows, columns, traces)
    while work > 0 and runs.any_is_running:
        work -= runs.step(step, work) + runs.leap(leap, work) + _COST_OF_A_ROUND
    runs.write_back()
    return work
