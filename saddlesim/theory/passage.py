"""The mean time to meet a stop rule, as the first passage of a diffusion along the way out of a saddle.

On a quadratic this is `laws.exit_time`. It also follows the slope and the preconditioner as they change.
"""

import copy
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Array, Truth
from saddlesim.components.cell import Cell
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.formulas.deferred import Deferred
from saddlesim.limits import MAX_DENSE_D
from saddlesim.stops.distance import Distance
from saddlesim.stops.first_order import FirstOrder
from saddlesim.stops.value_below import ValueBelow
from saddlesim.theory.local import Local

# Where the assumptions are taken to fail.
_CRITICAL_GRADIENT_SQUARED = 1e-20
_LONGEST_STEP = 0.2  # as an eigenvalue of eta A H
_FEWEST_STEPS = 50
_LAG_SHARE = 0.1  # of the predicted time
_LARGE_STEP_MARGIN = 3  # the first large step must come after this many times the mean
_DRIFT_TOLERANCE = 0.02  # how far the way out may bend, or differ from its mirror image, as a share of the drift
_JITTER_IN_F = 0.2  # of the fall in f
_JITTER_ALONG_A_DIRECTION = 0.02  # of the squared radius
_JITTER_IN_X = 0.05  # of the squared distance moved

_FARTHEST = 1e12
_BISECTIONS = 40
_SLIGHT_DECAY = 1e-5  # below it, the exact formula loses more to rounding than its limit errs


class Prediction(NamedTuple):
    """The mean number of `steps` to meet a rule; or NaN, and the reason that it is `withheld`."""

    steps: float
    withheld: str = ""


class _Withheld(Exception):
    pass


def _need(assumption: Truth, otherwise: str) -> None:
    if not assumption:
        raise _Withheld(otherwise)


def rule_at(cell: Cell, rule: Stop) -> Callable[[Array], bool]:
    """The rule as a test of any point, for a run that began at the cell's start."""
    rule = copy.copy(rule)
    for name, value in rule.initial_state(cell.first_iterate()).items():
        setattr(rule, name, value)
    return lambda x: bool(rule.met(cell.iterate(x)))


def _local(cell: Cell, x: Array) -> Local:
    local = Local.of(cell, x)
    if local is None:
        raise _Withheld("the method has no fixed preconditioner to reason with")
    return local


def _saddle(cell: Cell) -> Local:
    """The start, if it is a saddle with one way out, and the steps there can be taken for a diffusion."""
    _need(cell.noise is None or not cell.noise.defines("initial_state"), "the noise has a memory")
    _need(not any(isinstance(value, Deferred) for value in vars(cell.optimizer).values()), "a rate changes with t")
    start = _local(cell, cell.first_iterate().x)
    _need(start.here.own_frame.has_derivatives(), "the start is on a corner of f")
    _need(start.here.grad_norm_squared <= _CRITICAL_GRADIENT_SQUARED, "the start is not a critical point")
    rates, _ = start.modes
    _need(rates[0] < 0, "no direction leads down from the start")
    _need(np.all(rates[1:] > 0), "more than one direction is flat or leads down")
    _need(np.abs(rates).max() < _LONGEST_STEP, "the steps are too long to be taken for a diffusion")
    return start


def _least_distance(holds: Callable[[float], bool], low: float) -> float:
    """The least distance from `low` on at which a test holds, given that it goes on holding."""
    high = low
    while not holds(high):
        _need(high < _FARTHEST, "theory follows only a straight line from the saddle, and the rule is not met on it")
        low, high = high, 2 * high
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if holds(middle):
            high = middle
        else:
            low = middle
    return high


def _stations(width: float, radius: float) -> Array:
    """Distances from 0 to the radius, closest together at both ends, where the drift changes fastest."""
    first_half = np.geomspace(min(width, radius) / 30, radius / 2, 50)
    second_half = radius - np.geomspace(radius / 2, radius / 1000, 20)[1:]
    return np.concatenate([[0], first_half, second_half, [radius]])


def _jitter(start: Local) -> Array:
    """The covariance at which x settles in the stable directions."""
    rates, vectors = start.modes
    stable_rates, stable_vectors, to_modes = rates[1:], vectors[:, 1:], np.linalg.inv(vectors)[1:]
    in_modes = to_modes @ start.scatter @ to_modes.T / np.add.outer(stable_rates, stable_rates)
    return stable_vectors @ in_modes @ stable_vectors.T


def _is_jitter_small(rule: Stop, start: Local, end: Local) -> Truth:
    """Whether the other directions matter little to the rule."""
    jitter, H = _jitter(start), start.here.hessian
    if isinstance(rule, FirstOrder):
        return np.trace(H @ jitter @ H) <= rule.tau**2
    if isinstance(rule, ValueBelow):
        return np.trace(H @ jitter) / 2 <= _JITTER_IN_F * (start.here.f - end.here.f)
    if isinstance(rule, Distance) and rule.direction is not None:
        direction = start.here.turned(rule.direction)
        return direction @ jitter @ direction <= _JITTER_ALONG_A_DIRECTION * rule.radius**2
    moved = end.here.x - start.here.x
    return np.trace(jitter) <= _JITTER_IN_X * (moved @ moved)


def _mean_time(distance: Array, drift: Array, variance: Array) -> float:
    """The integral of q, where q' variance / 2 + q drift = 1 and q(0) = 0.

    Each interval is cut in ten. Over one part, drift and variance are taken as constant, and q is solved exactly.
    """
    last = len(distance) - 1
    fine = np.interp(0.1 * np.arange(10 * last + 1), np.arange(last + 1), distance)
    widths, middles = np.diff(fine), (fine[1:] + fine[:-1]) / 2
    gain = 2 * widths / np.interp(middles, distance, variance)
    decay = np.maximum(gain * np.interp(middles, distance, drift), 1e-12)  # not zero, since it is divided by
    kept_shares, additions = np.exp(-decay), -gain * np.expm1(-decay) / decay
    q = [0.0]
    for kept, added in zip(kept_shares.tolist(), additions.tolist(), strict=True):
        q.append(kept * q[-1] + added)
    # q may reach its new level early in a part, so the trapezoid rule would be late by half a part.
    mean_kept = -np.expm1(-decay) / decay
    mean_added = gain * np.where(decay < _SLIGHT_DECAY, 0.5, (1 - mean_kept) / decay)
    return float(widths @ (mean_kept * q[:-1] + mean_added))


def _passage(cell: Cell, rule: Stop) -> float:
    _need(cell.d <= MAX_DENSE_D, "d is too large")
    _need(isinstance(rule, FirstOrder | ValueBelow | Distance), "theory does not know this rule")
    _need(rule.every == 1, "the rule does not test every iterate")
    met, x0 = rule_at(cell, rule), cell.first_iterate().x
    _need(not met(x0), "the start already meets the rule")
    start = _saddle(cell)

    rates, vectors = start.modes
    way = vectors[:, 0]
    along = np.linalg.inv(vectors)[0]  # its product with a step is how far that goes along the way
    variance = along @ start.scatter @ along
    _need(variance > 0, "no noise acts along the way out")

    def has_ended(distance: float) -> bool:
        x = x0 + distance * way
        return met(x) or bool(cell.iterate(x).gradient @ way >= 0)

    width = np.sqrt(variance / -rates[0])  # within it, noise outweighs the drift
    radius = _least_distance(has_ended, 1e-3 * width)
    _need(
        met(x0 + radius * way),
        "theory follows only a straight line from the saddle, and f rises along it before the rule is met; "
        "the runs may still arrive by a curved path",
    )

    distances = _stations(width, radius)
    line = [_local(cell, x0 + distance * way) for distance in distances]
    drifts = np.array([point.drift for point in line])
    speeds = drifts @ along
    sideways = np.linalg.norm(drifts - np.outer(speeds, way), axis=1)
    _need(sideways.max() <= _DRIFT_TOLERANCE * np.abs(speeds).max(), "the way out is not straight")
    mirrored = np.array([_local(cell, x0 - distance * way).drift for distance in distances[::10]])
    _need(np.allclose(mirrored, -drifts[::10], atol=_DRIFT_TOLERANCE * np.abs(drifts).max()), "the two ways out differ")
    _need(_is_jitter_small(rule, start, line[-1]), "the jitter in the other directions is too large for this rule")

    steps = _mean_time(distances, speeds, np.array([along @ point.scatter @ along for point in line]))
    _need(steps > _FEWEST_STEPS, "it takes too few steps to be taken for a diffusion")
    _need(
        start.method.lag <= _LAG_SHARE * steps,
        "the method's averages are too rough or too slow to be taken for the true moments",
    )
    period = cell.optimizer.large_step_every
    _need(period is None or _LARGE_STEP_MARGIN * steps < period, "large steps come before the end")
    return steps


def passage_time(cell: Cell, rule: Stop) -> Prediction:
    """The mean number of steps for a run of this cell to meet the rule, unless an assumption fails.

    `docs/model.md` lists the assumptions. `saddlesim.explain` gives this for each cell of a scenario.
    """
    try:
        with np.errstate(all="ignore"):
            return Prediction(_passage(cell, rule))
    except (_Withheld, InputError) as reason:
        return Prediction(np.nan, str(reason))
    except np.linalg.LinAlgError:
        return Prediction(np.nan, "the Hessian or the preconditioner is degenerate at the start")
