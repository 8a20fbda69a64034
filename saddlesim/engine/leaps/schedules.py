"""How a method changes with t. Probes see only the end of a leap, so a schedule is bounded over all of its steps."""

import copy
from dataclasses import replace

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.cell import Cell
from saddlesim.components.optimizer import Optimizer
from saddlesim.engine.leaps.intervals import Bounds, bounds_of, is_schedule
from saddlesim.errors import located
from saddlesim.formulas.deferred import Deferred

_TINY = 1e-300


def _schedules(optimizer: Optimizer) -> dict[str, Deferred]:
    """Those that act during a leap, which never holds a large step."""
    return {name: value for name, value in vars(optimizer).items() if is_schedule(value) and name != "large_step"}


def change_of_schedules(optimizer: Optimizer, steps: Bounds, x: Array) -> Real:
    """A bound on the relative change of any schedule within these steps."""
    largest: Real = 0.0
    for name, schedule in _schedules(optimizer).items():
        with located(name):
            low, high = bounds_of(schedule, steps, x)
        size = np.abs(low)
        if name != "eta":  # it may be a decay, which acts through 1 - beta
            size = np.minimum(size, np.where(high < 1, 1 - high, np.inf))
        largest = np.maximum(largest, (high - low) / (size + _TINY))
    return largest


def without_schedules(cell: Cell, x: Array) -> Cell:
    """A copy in which each schedule keeps its first value."""
    optimizer = copy.copy(cell.optimizer)
    for name, schedule in _schedules(optimizer).items():
        setattr(optimizer, name, schedule.at(1.0, x))
    return replace(cell, optimizer=optimizer)
