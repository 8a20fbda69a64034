"""Feeds runs through the lanes of any kernel. `cache.load` compiles a copy of this file."""

import numpy as np
from numba import njit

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
from saddlesim.lanes.processor import FLUSH_SUBNORMALS, call_kernel, swap_subnormal_mode

_SIGNATURE = "i8(intp, f8[:, ::1], f8[:, :, ::1], f8[:, ::1], i8[::1], f8[::1], i8[::1], i8, b1, b1)"


@njit(_SIGNATURE, nogil=True, cache=True, error_model="numpy")
def drive(
    kernel: int,
    columns: np.ndarray,
    traces: np.ndarray,
    block: np.ndarray,
    owners: np.ndarray,
    shared: np.ndarray,
    sizes: np.ndarray,
    budget: int,
    burning: bool,
    flush: bool,
) -> int:
    """Advance the runs in `columns`, in place, for `budget` steps of the block; return what is left.

    A kernel returns as soon as a lane stops, diverges or is due a trace point. `owners` starts at
    -1 and says which run each lane holds. `traces[run, k, 0]` is the step of a run's point k.
    There the driver takes a snapshot into the run's window (see `header`), and pauses the run if that is full.
    """
    mode = swap_subnormal_mode(FLUSH_SUBNORMALS if flush else 0)
    runs, rows = columns.shape
    width, points = len(owners), traces.shape[1]
    window_end = rows - FOOTER
    if points > 0 and runs > 0:
        rows = int(columns[0, WINDOW_START])
    waiting = 0
    while budget > 0:
        busy, stride = -1, float(budget)
        for lane in range(width):
            while owners[lane] < 0 and waiting < runs:
                if columns[waiting, STATUS] == RUNNING and (columns[waiting, STEPS] < 0) == burning:
                    owners[lane] = waiting
                    for row in range(rows):
                        block[row, lane] = columns[waiting, row]
                waiting += 1
            if owners[lane] >= 0:
                busy, cursor = lane, int(block[CURSOR, lane])
                # The step at which this run next needs the driver.
                pause = block[LIMIT, lane]
                if burning:
                    pause = 0.0
                elif cursor < points and traces[owners[lane], cursor, 0] < pause:
                    pause = traces[owners[lane], cursor, 0]
                if pause - block[STEPS, lane] < stride:
                    stride = pause - block[STEPS, lane]
        if busy < 0:
            break
        # An idle lane shadows a busy one, so it raises no event and needs no mask. Its owner is then
        # -2 - run, which is still negative, and tells that it need not copy that run again.
        for lane in range(width):
            if owners[lane] < 0 and owners[lane] != -2 - owners[busy]:
                owners[lane] = -2 - owners[busy]
                for row in range(rows):
                    block[row, lane] = block[row, busy]

        taken = call_kernel(kernel, block, shared, sizes, int(stride))
        budget -= taken + 1  # the last test costs about as much as a step

        for lane in range(width):
            block[STEPS, lane] += taken
            run, steps, cursor = owners[lane], block[STEPS, lane], int(block[CURSOR, lane])
            if run < 0:
                continue
            if not burning and block[STATUS, lane] == RUNNING and steps == block[LIMIT, lane]:
                block[STATUS, lane] = SPENT
            if not burning and cursor < points and traces[run, cursor, 0] == steps:
                block[CURSOR, lane] += 1
                size = int(columns[run, SNAPSHOT_ROWS])
                first = rows + int(columns[run, SNAPSHOTS]) * size
                for row in range(size):
                    columns[run, first + row] = block[HEADER + row, lane]
                columns[run, SNAPSHOTS] += 1
                if first + size == window_end and cursor + 1 < points and block[STATUS, lane] == RUNNING:
                    block[STATUS, lane] = PAUSED
            if block[STATUS, lane] != RUNNING or budget <= 0 or (burning and steps == 0):
                owners[lane] = -1
                for row in range(rows):
                    columns[run, row] = block[row, lane]
    swap_subnormal_mode(mode)
    return budget
