"""What a driver does to one lane of a block, in compiled code.

`traces[run, k, 0]` is the step of a run's trace point k. There a driver takes a snapshot into the run's window
(see `header`), and pauses the run if that is full.
"""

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
from saddlesim.lanes.datatypes import inline


@inline
def rows_in_a_lane(columns: np.ndarray, traces: np.ndarray) -> int:
    """All of a column's but its window."""
    has_windows = traces.shape[1] > 0 and len(columns) > 0
    return int(columns[0, WINDOW_START]) if has_windows else columns.shape[1]


@inline
def enter(block: np.ndarray, lane: int, columns: np.ndarray, run: int, rows: int) -> None:
    for row in range(rows):
        block[row, lane] = columns[run, row]


@inline
def leave(block: np.ndarray, lane: int, columns: np.ndarray, run: int, rows: int) -> None:
    for row in range(rows):
        columns[run, row] = block[row, lane]


@inline
def shadow(block: np.ndarray, lane: int, busy: int, rows: int) -> None:
    """An idle lane copies a busy one, so that it has no event of its own and needs no mask."""
    for row in range(rows):
        block[row, lane] = block[row, busy]


@inline
def steps_to_pause(block: np.ndarray, lane: int, traces: np.ndarray, run: int) -> float:
    """How far a run may go before it needs the driver: to its next trace point, or to the end of its budget."""
    pause, cursor = block[LIMIT, lane], int(block[CURSOR, lane])
    if cursor < traces.shape[1] and traces[run, cursor, 0] < pause:
        pause = traces[run, cursor, 0]
    return pause - block[STEPS, lane]


@inline
def attend(block: np.ndarray, lane: int, columns: np.ndarray, traces: np.ndarray, run: int, rows: int) -> None:
    """End a run if it has spent its budget, and take its snapshot if it is at a trace point."""
    steps, cursor, points = block[STEPS, lane], int(block[CURSOR, lane]), traces.shape[1]
    if block[STATUS, lane] == RUNNING and steps == block[LIMIT, lane]:
        block[STATUS, lane] = SPENT
    if cursor < points and traces[run, cursor, 0] == steps:
        block[CURSOR, lane] += 1
        size = int(columns[run, SNAPSHOT_ROWS])
        first = rows + int(columns[run, SNAPSHOTS]) * size
        for row in range(size):
            columns[run, first + row] = block[HEADER + row, lane]
        columns[run, SNAPSHOTS] += 1
        is_full = first + size == columns.shape[1] - FOOTER
        if is_full and cursor + 1 < points and block[STATUS, lane] == RUNNING:
            block[STATUS, lane] = PAUSED
