"""Arranges runs in lanes so that they can share their normal draws.

Run i has the same stream in every cell. Runs whose streams are in the same state will draw the same numbers, and
they form a *stack*. A *cohort* is as many stacks as there are lanes, all of one height. So it fills that many
blocks, and one tape of normals serves them all.
"""

from typing import NamedTuple

import numpy as np

IDLE = -1

_TALLEST = 64  # by then the draws cost a hundredth of a step
_FLOATS_IN_A_COHORT = 2**21


class Cohorts(NamedTuple):
    """`seats` has a row for each block, with the run in each of its lanes. Each cohort takes so many rows in turn."""

    seats: np.ndarray
    heights: np.ndarray


def tallest(floats_in_a_block: int) -> int:
    """The most blocks that a cohort may have."""
    return max(1, min(_TALLEST, _FLOATS_IN_A_COHORT // floats_in_a_block))


def in_stacks(cells: np.ndarray, runs: np.ndarray, height: int) -> np.ndarray:
    """An order for a queue of runs, in which those that can share their draws come together.

    It takes so many cells at a time, so that the first cells are still the first to be complete.
    """
    _, ranks = np.unique(cells, return_inverse=True)
    return np.lexsort((runs, ranks // height))


def _alike(streams: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """An order that brings equal rows together, with where each set of them starts in it, and its size."""
    order = np.argsort(streams[:, 0], kind="stable")
    ordered = streams[order]
    starts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)])
    return order, starts, np.diff(starts, append=len(order))


def arranged(runs: np.ndarray, streams: np.ndarray, width: int, most_blocks: int) -> Cohorts:
    """Seat every run, the tallest cohorts first. Only the last block can have idle lanes.

    Parameters
    ----------
    runs, streams
        For each run, the number to seat it by, and its stream's state as a row of integers.
    width
        The lanes of a block.
    most_blocks
        In a cohort.
    """
    order, starts, sizes = _alike(streams)
    seats, heights = [], []
    for height in range(min(most_blocks, sizes.max()), 0, -1):
        offered = sizes // height
        # Stacks that cannot fill a cohort wait for a lower one. At height 1, a run draws for itself.
        count = offered.sum() if height == 1 else offered.sum() // width * width
        if count == 0:
            continue
        ends = np.minimum(np.cumsum(offered), count)
        taken = np.diff(ends, prepend=0)
        bottoms = np.repeat(starts - height * (ends - taken), taken) + height * np.arange(count)
        stacks = np.full((-(-count // width) * width, height), IDLE)
        stacks[:count] = runs[order[bottoms[:, None] + np.arange(height)]]
        seats.append(stacks.reshape(-1, width, height).transpose(0, 2, 1).reshape(-1, width))
        heights += [height] * (len(stacks) // width)
        starts, sizes = starts + height * taken, sizes - height * taken
    return Cohorts(np.ascontiguousarray(np.concatenate(seats)), np.array(heights))
