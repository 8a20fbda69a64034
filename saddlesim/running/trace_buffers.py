"""The traces of runs that are under way.

What is traced is worked out from x and the components' states, which may be far larger than what a trace keeps.
So the driver takes only a few snapshots of those, into a window at the end of the run's column. Between slices,
each snapshot is reduced to a *point* of `RunBatch.traces`: the step, and then the `TracedValues`.
In a batch where some run keeps its path, x follows.
"""

import numpy as np

from saddlesim.engine.group import Group
from saddlesim.engine.header import CURSOR, FOOTER, PAUSED, RUNNING, SNAPSHOT_ROWS, SNAPSHOTS, STATUS, WINDOW_START
from saddlesim.running.slices import RunBatch
from saddlesim.running.traced_values import TracedValues

_FLOATS_IN_A_WINDOW = 2**14
_FEWEST_SNAPSHOTS = 4
_SHARE_OF_A_RUN = 1 / 4  # a run is copied whenever its window is full, so a large run gets a large window


class TraceBuffers:
    """Makes and fills the traces of one group's runs.

    Parameters
    ----------
    group
        The cells that the runs belong to.
    marks
        For each cell of the group, the steps to trace. The list is empty if these runs are not traced.
    paths
        The runs with an index below this one keep x at each point.
    values
        What follows the step in a point.
    """

    def __init__(self, group: Group, marks: list[np.ndarray], paths: float, values: TracedValues) -> None:
        self._group = group
        self._values = values
        self._marks = marks
        self._paths = paths if marks else 0
        self._points = max((len(steps) for steps in marks), default=0)
        self._before_x = 1 + values.size

    @property
    def floats_in_a_path(self) -> int:
        return self._points * self._group.d

    def keep_paths(self, runs: np.ndarray) -> np.ndarray:
        """For each run, whether it keeps x."""
        return runs < self._paths

    def _floats_in_a_point(self, with_paths: bool) -> int:
        return self._before_x + self._group.d if with_paths else self._before_x

    def _window_size(self, with_paths: bool) -> int:
        """In snapshots."""
        floats_in_a_run = self._group.rows + self._points * self._floats_in_a_point(with_paths)
        floats = max(_FLOATS_IN_A_WINDOW, int(_SHARE_OF_A_RUN * floats_in_a_run))
        return min(max(floats // self._values.snapshot_rows, _FEWEST_SNAPSHOTS), self._points)

    def floats_per_run(self, with_paths: bool) -> int:
        """In a run's trace and its window."""
        window = self._window_size(with_paths) * self._values.snapshot_rows
        return window + self._points * self._floats_in_a_point(with_paths)

    def new(self, cells: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """Traces that hold only their steps. Those of a cell with fewer than others are padded with infinity."""
        traces = np.zeros((len(runs), self._points, self._floats_in_a_point(bool(self.keep_paths(runs).any()))))
        if self._marks:
            traces[:, :, 0] = np.inf
            for trace, cell in zip(traces, cells, strict=True):
                trace[: len(self._marks[cell]), 0] = self._marks[cell]
        return traces

    def restore(self, batch: RunBatch, saved: list[np.ndarray]) -> np.ndarray:
        """Put each run's saved points into its new trace, and tell which runs have all that they must keep."""
        is_whole = np.full(len(batch), True)
        for run in np.flatnonzero(batch.columns[:, CURSOR]):
            points = saved[run].reshape(int(batch.columns[run, CURSOR]), -1)
            keeps_path = bool(self.keep_paths(batch.runs[run]))
            needed = self._floats_in_a_point(keeps_path)
            if points.shape[1] < needed or (keeps_path and np.isnan(points[0, -1])):
                is_whole[run] = False
            else:
                batch.traces[run, : len(points), :needed] = points[:, :needed]
        return is_whole

    def fitted(self, traces: np.ndarray, with_paths: bool) -> np.ndarray:
        """The same traces, with room for x or without it. An x that was not kept is NaN."""
        wanted = self._floats_in_a_point(with_paths)
        lacking = wanted - traces.shape[2]
        if lacking > 0:
            return np.pad(traces, [(0, 0), (0, 0), (0, lacking)], constant_values=np.nan)
        return np.ascontiguousarray(traces[:, :, :wanted])

    def empty_windows(self, runs: int, with_paths: bool) -> np.ndarray:
        """What the columns of so many runs end with when they go to the driver."""
        if not self._marks:
            return np.empty((runs, 0))
        windows = np.zeros((runs, self._window_size(with_paths) * self._values.snapshot_rows + FOOTER))
        windows[:, WINDOW_START] = self._group.rows
        windows[:, SNAPSHOT_ROWS] = self._values.snapshot_rows
        return windows

    def read_windows(self, batch: RunBatch) -> None:
        """Turn the snapshots of a batch that the driver has advanced into points, and let its paused runs go on."""
        if not self._marks:
            return
        group = self._group
        batch.columns[batch.columns[:, STATUS] == PAUSED, STATUS] = RUNNING
        windows = batch.columns[:, group.rows : -FOOTER].reshape(len(batch), -1, self._values.snapshot_rows)
        taken = batch.columns[:, SNAPSHOTS].astype(int)
        runs, places = np.nonzero(np.arange(windows.shape[1]) < taken[:, None])
        if len(runs) == 0:
            return
        snapshots = windows[runs, places]
        points = batch.columns[runs, CURSOR].astype(int) - taken[runs] + places
        steps = batch.traces[runs, points, 0]
        batch.traces[runs, points, 1 : self._before_x] = self._values(batch.cells[runs], snapshots, steps)
        if batch.traces.shape[2] > self._before_x:
            batch.traces[runs, points, self._before_x :] = snapshots[:, : group.d]
