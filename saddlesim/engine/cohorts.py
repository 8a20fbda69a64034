"""Arranges runs in lanes so that they can share their normal draws.

Run i has the same stream in every cell. Runs whose streams are in the same state will draw the same numbers, and
they form a *stack*. A *cohort* is as many stacks as there are lanes, all of one height. So it fills that many
blocks, and one tape of normals serves them all.
"""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

IDLE = -1

_TALLEST = 64  # by then the draws cost a hundredth of a step
_FLOATS_IN_A_COHORT = 2**21
# What a seating costs, in steps of one run: for each run, and once.
_COST_OF_A_SEAT, _COST_OF_A_SEATING = 50, 150_000


class Cohorts(NamedTuple):
    """`seats` has a row for each block, with the run in each of its lanes. Each cohort takes so many rows in turn."""

    seats: np.ndarray
    heights: np.ndarray


def tallest(floats_in_a_block: int) -> int:
    """The most blocks that a cohort may have."""
    return max(1, min(_TALLEST, _FLOATS_IN_A_COHORT // floats_in_a_block))


def round_length(age: float, runs: int, any_has_ended: bool) -> float:
    """How many steps some runs should take before they are seated again.

    Seating costs time, and so does the lane of a run that has ended, which is idle until then. If a run lasts
    about `age` steps more, this length makes the two costs equal. While none ends, the age may double.
    """
    cost = _COST_OF_A_SEAT + _COST_OF_A_SEATING / runs
    balanced = sqrt(2 * cost * (age + cost))
    return balanced if any_has_ended else max(balanced, age)


def in_stacks(cells: np.ndarray, runs: np.ndarray, height: int) -> np.ndarray:
    """An order for a queue of runs, in which those that can share their draws come together.

    It takes so many cells at a time, so that the first cells are still the first to be complete.
    """
    _, ranks = np.unique(cells, return_inverse=True)
    return np.lexsort((runs, ranks // height))


def arranged(runs: np.ndarray, streams: np.ndarray, width: int, most_blocks: int) -> Cohorts:
    """Seat every run, the tallest cohorts first. Only the last block can have idle lanes.

    Parameters
    ----------
    runs, streams
        For each run, the number to seat it by, and its stream's state as a row of integers.
        Only neighbours are stacked, so they should be in the order of `in_stacks`.
    width
        The lanes of a block.
    most_blocks
        In a cohort.
    """
    starts = np.flatnonzero(np.r_[True, (streams[1:] != streams[:-1]).any(axis=1)])
    sizes = np.diff(starts, append=len(runs))
    seats, heights = [], []
    for height in range(min(most_blocks, sizes.max(), ceil(len(runs) / width)), 0, -1):
        offered = sizes // height
        # Stacks that cannot fill a cohort wait for a lower one. At height 1, a run draws for itself.
        count = offered.sum() if height == 1 else offered.sum() // width * width
        if count == 0:
            continue
        ends = np.minimum(np.cumsum(offered), count)
        taken = np.diff(ends, prepend=0)
        number_among_its_like = np.arange(count) - np.repeat(ends - taken, taken)
        bottoms = np.repeat(starts, taken) + height * number_among_its_like  # each stack's first run
        stacks = np.full((ceil(count / width) * width, height), IDLE)
        stacks[:count] = runs[bottoms[:, None] + np.arange(height)]
        seats.append(stacks.reshape(-1, width, height).transpose(0, 2, 1).reshape(-1, width))
        heights += [height] * (len(stacks) // width)
        is_left = sizes > height * taken
        starts, sizes = (starts + height * taken)[is_left], (sizes - height * taken)[is_left]
    return Cohorts(np.ascontiguousarray(np.concatenate(seats)), np.array(heights))
