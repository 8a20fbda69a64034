"""How well the linear steps hold over a leap, judged at four points where it might end.

The probes have draws of their own. If the leap's own draw decided whether it is taken, the runs would be biased.
"""

from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.compiler.control_flow import for_each_row
from saddlesim.components.cell import Cell
from saddlesim.components.component import State
from saddlesim.components.matrices import diagonal, diagonal_of_sandwich, product, times
from saddlesim.engine.leaps.linear import Dynamics, Linear, Move

# In deviations. The inner pair measures the error. The outer pair finds a wall or a ridge that only a long draw would
# meet, and is allowed as much more error as a smooth f gives it.
_OUTER = 2.5
_SIDES = np.array([[1.0], [-1.0], [_OUTER], [-_OUTER]])
_TINY = 1e-300
_ROUNDING = 1e-12  # a move of this share of x is not worth getting right
_AT_REST = 1e-4  # a mode that is this much slower than the fastest is held to that speed, and not to its own


class Findings(NamedTuple):
    """What has changed between the start of a leap and its end.

    Attributes
    ----------
    error
        The largest relative change that the linear steps leave out: of the drift, the noise or A.
    defect
        For each mode, the drift that they leave out, on average over the inner probes.
    trend, jitter
        For each mode, the relative change of A that the probes agree on, and half of their difference.
    """

    error: Real
    defect: Array
    trend: Array
    jitter: Array


def _trend_and_jitter(changes: Array) -> tuple[Array, Array]:
    return (changes[0] + changes[1]) / 2, (changes[0] - changes[1]) / 2


def _relative_changes(probed: Array, before: Array) -> Array:
    return (probed - before) / (before + _AT_REST**2 * np.max(before) + _TINY)


def _weak_error(changes: Array) -> Real:
    """A change that goes either way with the noise cancels on average, and counts only by its square."""
    trend, jitter = _trend_and_jitter(changes)
    return np.max(np.abs(trend) + jitter**2)


def _speeds(linear: Linear, t: Real) -> Array:
    """For each mode, the drift that an error in its drift is measured against.

    Where noise moves it, that is the drift which would move it as far before it relaxes, or in the time so far.
    """
    by_noise = np.sqrt(np.maximum(diagonal(linear.scatter), 0) * np.maximum(np.abs(linear.rates), 1 / t) / 2)
    speeds = np.abs(linear.drift) + by_noise
    return speeds + _AT_REST * np.max(speeds) + _TINY


def probe(cell: Cell, state: State, start: Dynamics, linear: Linear, move: Move, t: Real, signs: Array) -> Findings:
    """Look at the mean end of a leap, at step t, and either side of it in the direction of some signs."""
    x, aside = start.here.x, times(move.root, signs)

    def on_side(side: Array) -> list[Array]:
        y = move.mean + side[0] * aside
        there = Dynamics.of(cell, x + times(linear.modes, y), t, state)
        to_step = there.eta * product(linear.to_modes, there.A)  # from g, in modes
        defect = -times(to_step, there.here.gradient) - (linear.drift - linear.rates * y)
        return [defect, diagonal_of_sandwich(to_step, there.covariance), diagonal_of_sandwich(linear.to_modes, there.A)]

    defects, scatters, preconditioners = for_each_row(_SIDES, on_side, like=x)
    of_A = _relative_changes(preconditioners, diagonal_of_sandwich(linear.to_modes, start.A))
    of_noise = _relative_changes(scatters, diagonal(linear.scatter))
    by_rounding = _ROUNDING * times(np.abs(linear.to_modes), np.abs(x)) / move.gains
    of_drift = np.abs(defects) / (_speeds(linear, t) + by_rounding)
    inner, outer = (
        np.maximum(np.max(of_drift[pair]), np.maximum(_weak_error(of_noise[pair]), _weak_error(of_A[pair])))
        for pair in (slice(0, 2), slice(2, 4))
    )
    error = np.maximum(inner, outer / _OUTER**2)
    return Findings(error, (defects[0] + defects[1]) / 2, *_trend_and_jitter(of_A))
