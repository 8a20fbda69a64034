"""Feeds runs through the lanes of a kernel that makes its own draws. `cache.load` compiles a copy of this file."""

import numpy as np
from numba import njit

from saddlesim.engine.blocks import attend, enter, leave, rows_in_a_lane, shadow, steps_to_pause
from saddlesim.engine.header import RUNNING, STATUS, STEPS
from saddlesim.lanes.processor import FLUSH_SUBNORMALS, call_kernel, swap_subnormal_mode

_SIGNATURE = "i8(intp, f8[:, ::1], f8[:, :, ::1], f8[:, ::1], i8[::1], f8[::1], i8[::1], i8, i8, b1, b1)"


@njit(inline="always")
def shadow_of(run: int) -> int:
    """The owner of an idle lane that holds a copy of this run, and so need not copy it again. It is below -1."""
    return -2 - run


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
    period: int,
    burning: bool,
    flush: bool,
) -> int:
    """Advance the runs in `columns`, in place, for `budget` steps of the block; return what is left.

    A kernel returns as soon as a lane stops, diverges or is due a trace point. A run that has ended gives
    its lane to the next at once. `owners` starts at -1 and says which run each lane holds.
    A run waits for its lane until its steps and the block's agree modulo `period`.
    """
    mode = swap_subnormal_mode(FLUSH_SUBNORMALS if flush else 0)
    rows, width = rows_in_a_lane(columns, traces), len(owners)
    waiting = 0
    while budget > 0:
        busy_lane, stride = -1, float(budget)
        # Any run in the block tells the phase of all, or else the first to enter sets it.
        phase = -1
        if period > 1:
            for lane in range(width):
                if owners[lane] >= 0:
                    phase = int(block[STEPS, lane]) % period
        for lane in range(width):
            while owners[lane] < 0 and waiting < len(columns):
                if columns[waiting, STATUS] == RUNNING and (columns[waiting, STEPS] < 0) == burning:
                    if period > 1:
                        own_phase = int(columns[waiting, STEPS]) % period
                        if phase >= 0 and own_phase != phase:
                            stride = min(stride, (own_phase - phase) % period)
                            break
                        phase = own_phase
                    owners[lane] = waiting
                    enter(block, lane, columns, waiting, rows)
                waiting += 1
            if owners[lane] >= 0:
                busy_lane = lane
                # A burn-in ends at step 0.
                ahead = -block[STEPS, lane] if burning else steps_to_pause(block, lane, traces, owners[lane])
                if ahead < stride:
                    stride = ahead
        if busy_lane < 0:
            break
        for lane in range(width):
            if owners[lane] < 0 and owners[lane] != shadow_of(owners[busy_lane]):
                owners[lane] = shadow_of(owners[busy_lane])
                shadow(block, lane, busy_lane, rows)

        no_tape = shared
        taken = call_kernel(kernel, block, shared, sizes, no_tape, int(stride))
        budget -= taken + 1  # the last test costs about as much as a step

        for lane in range(width):
            block[STEPS, lane] += taken
            run = owners[lane]
            if run < 0:
                continue
            if not burning:
                attend(block, lane, columns, traces, run, rows)
            if block[STATUS, lane] != RUNNING or budget <= 0 or (burning and block[STEPS, lane] == 0):
                owners[lane] = -1
                leave(block, lane, columns, run, rows)
    swap_subnormal_mode(mode)
    return budget
