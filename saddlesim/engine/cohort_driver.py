"""Advances a cohort of blocks that share their draws (see `cohorts`). `cache.load` compiles a copy of this file.

It fills a tape with the normals of some steps, and each block takes those steps while the tape is in the cache.
"""

import numpy as np
from numba import njit

from saddlesim.engine.blocks import attend, enter, leave, rows_in_a_lane, shadow, steps_to_pause
from saddlesim.engine.cohorts import IDLE
from saddlesim.engine.header import RUNNING, STATUS, STEPS
from saddlesim.lanes.datatypes import inline
from saddlesim.lanes.processor import FLUSH_SUBNORMALS, call_kernel, swap_subnormal_mode

_SIGNATURE = (
    "i8(intp, intp, f8[:, ::1], f8[:, :, ::1], i8[:, ::1], i8[::1], f8[:, :, ::1], f8[:, :, ::1], f8[:, ::1], i8,"
    " f8[::1], i8[::1], i8)"
)


@inline
def _has_event(block: np.ndarray) -> bool:
    found = False
    for lane in range(block.shape[1]):
        found |= block[STATUS, lane] != RUNNING
    return found


@inline
def _enter_all(
    blocks: np.ndarray, seats: np.ndarray, columns: np.ndarray, rows: int, streams: np.ndarray, stream_row: int
) -> None:
    """Fill a cohort's blocks and its streams. An idle lane starts as a shadow of its block's first run."""
    for level in range(len(seats)):
        block = blocks[level]
        for lane in range(seats.shape[1]):
            enter(block, lane, columns, seats[level, 0 if seats[level, lane] == IDLE else lane], rows)
    for word in range(len(streams)):
        for lane in range(seats.shape[1]):
            streams[word, lane] = blocks[0, stream_row + word, lane]


@inline
def _attend_all(
    block: np.ndarray, seats: np.ndarray, columns: np.ndarray, traces: np.ndarray, rows: int, at_pause: bool
) -> None:
    """At a pause any run may need it, and otherwise only those that have had an event."""
    for lane in range(len(seats)):
        if seats[lane] != IDLE and (at_pause or block[STATUS, lane] != RUNNING):
            attend(block, lane, columns, traces, seats[lane], rows)


@inline
def _release(
    block: np.ndarray,
    seats: np.ndarray,
    columns: np.ndarray,
    rows: int,
    streams: np.ndarray,
    stream_row: int,
    round_is_over: bool,
) -> None:
    """Write back, with their streams, the runs that have stopped, or all of them."""
    for lane in range(len(seats)):
        if seats[lane] != IDLE and (round_is_over or block[STATUS, lane] != RUNNING):
            for word in range(len(streams)):
                block[stream_row + word, lane] = streams[word, lane]
            leave(block, lane, columns, seats[lane], rows)
            seats[lane] = IDLE


@inline
def _fill_idle_lanes(block: np.ndarray, seats: np.ndarray, rows: int) -> bool:
    """Whether any run is left. A shadow has other draws than its model, so after an event it copies again."""
    busy = -1
    for lane in range(len(seats)):
        if seats[lane] != IDLE:
            busy = lane
    for lane in range(len(seats)):
        if busy >= 0 and seats[lane] == IDLE and block[STATUS, lane] != RUNNING:
            shadow(block, lane, busy, rows)
    return busy >= 0


@inline
def _steps_to_any_pause(blocks: np.ndarray, seats: np.ndarray, traces: np.ndarray, most: int) -> int:
    least = float(most)
    for level in range(len(seats)):
        block = blocks[level]
        for lane in range(seats.shape[1]):
            if seats[level, lane] != IDLE:
                ahead = steps_to_pause(block, lane, traces, seats[level, lane])
                least = ahead if ahead < least else least
    return int(least)


@njit(_SIGNATURE, nogil=True, cache=True, error_model="numpy")
def drive(
    kernel: int,
    draw: int,
    columns: np.ndarray,
    traces: np.ndarray,
    all_seats: np.ndarray,
    heights: np.ndarray,
    blocks: np.ndarray,
    tape: np.ndarray,
    streams: np.ndarray,
    stream_row: int,
    shared: np.ndarray,
    sizes: np.ndarray,
    steps: int,
) -> int:
    """Advance every seated run by so many steps, in place, unless it ends. Return the steps of a block that this took.

    `kernel` and `draw` are the addresses of the step and of what fills the tape, which has a matrix of normals for
    each step. `streams` has room for a cohort's streams, which lie in a column from `stream_row` on.
    """
    mode = swap_subnormal_mode(FLUSH_SUBNORMALS)
    rows, width = rows_in_a_lane(columns, traces), all_seats.shape[1]
    is_live = np.empty(len(blocks), np.bool_)
    work = first = 0
    for height in heights:
        seats = all_seats[first : first + height]
        first += height
        _enter_all(blocks, seats, columns, rows, streams, stream_row)
        for level in range(height):
            is_live[level] = True

        live, left = height, steps
        to_pause = _steps_to_any_pause(blocks, seats, traces, left)
        while live > 0:
            # A run's stream is right only at the tape's end, so the tape ends wherever any run may have to go on from.
            stride = to_pause if to_pause < len(tape) else len(tape)
            pairs_of_normals = stride * tape.shape[1] // 2
            call_kernel(draw, streams, shared, sizes, tape, pairs_of_normals)
            left -= stride
            to_pause -= stride

            for level in range(height):
                block, done = blocks[level], 0
                while is_live[level]:
                    taken = call_kernel(kernel, block, shared, sizes, tape[done:], stride - done)
                    done += taken
                    work += taken + 1
                    for lane in range(width):
                        block[STEPS, lane] += taken
                    at_pause = to_pause == 0 and done == stride
                    if at_pause or _has_event(block):
                        _attend_all(block, seats[level], columns, traces, rows, at_pause)
                        _release(block, seats[level], columns, rows, streams, stream_row, at_pause and left == 0)
                        is_live[level] = _fill_idle_lanes(block, seats[level], rows)
                        live -= 0 if is_live[level] else 1
                    if done == stride:
                        break

            if to_pause == 0:
                to_pause = _steps_to_any_pause(blocks, seats, traces, left)
    swap_subnormal_mode(mode)
    return work
