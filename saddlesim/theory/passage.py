"""The mean time to meet a stop rule, as the first passage of a diffusion along the way out of a saddle.

On a quadratic this is `laws.exit_time`. It also follows the slope and the preconditioner as they change.
"""

import copy
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.formulas.deferred import Deferred
from saddlesim.limits import MAX_DENSE_D
from saddlesim.stops.escape import Distance, ValueBelow
from saddlesim.stops.stationary import FirstOrder
from saddlesim.theory.local import Local


class Prediction(NamedTuple):
    steps: float  # NaN if it is withheld
    withheld: str = ""  # why


class _Withheld(Exception):
    pass


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise _Withheld(otherwise)


def rule_at(cell: Cell, rule: Stop) -> Callable[[np.ndarray], bool]:
    """The rule as a test of any point, for a run that began at the cell's start."""
    rule = copy.copy(rule)
    vars(rule).update(rule.initial_state(cell.first_iterate()))
    return lambda x: bool(rule.met(cell.iterate(x)))


def _first(test: Callable[[float], bool], low: float) -> float:
    """The least distance at which a test holds, given that it goes on holding."""
    high = low
    while not test(high):
        _need(high < 1e12, "the rule is not met anywhere on the way out")
        low, high = high, 2 * high
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (low, middle) if test(middle) else (middle, high)
    return high


def _saddle(cell: Cell) -> Local:
    _need(not (cell.noise and cell.noise.defines("initial_state")), "the noise has a memory")
    start = Local.of(cell, cell.first_iterate().x)
    _need(not any(isinstance(value, Deferred) for value in vars(cell.optimizer).values()), "a rate changes with t")
    _need(start.A is not None, "the method has no fixed preconditioner to reason with")
    _need(start.here.grad_norm_squared <= 1e-20, "the start is not a critical point")
    rates, _ = start.modes
    _need(rates[0] < 0, "no direction leads down from the start")
    _need(np.all(rates[1:] > 0), "more than one direction is flat or leads down")
    _need(np.abs(rates).max() < 0.2, "the steps are too long to be taken for a diffusion")
    return start


def _check_jitter(rule: Stop, start: Local, end: Local) -> None:
    """The other directions must matter little to the rule."""
    rates, vectors = start.modes
    inverse = np.linalg.inv(vectors)[1:]
    spread = (
        vectors[:, 1:] @ (inverse @ start.scatter @ inverse.T / np.add.outer(rates[1:], rates[1:])) @ vectors[:, 1:].T
    )
    H, moved = start.here.hessian, end.here.x - start.here.x
    if isinstance(rule, FirstOrder):
        small = np.trace(H @ spread @ H) <= rule.tau**2
    elif isinstance(rule, ValueBelow):
        small = np.trace(H @ spread) / 2 <= 0.2 * (start.here.f - end.here.f)
    elif isinstance(rule, Distance) and rule.direction is not None:
        direction = start.here.turned(rule.direction)
        small = direction @ spread @ direction <= 0.02 * rule.radius**2
    else:
        small = np.trace(spread) <= 0.05 * (moved @ moved)
    _need(small, "the jitter in the other directions is too large for this rule")


def _mean_time(distance: np.ndarray, drift: np.ndarray, variance: np.ndarray) -> float:
    """The integral of q, where q' variance / 2 + q drift = 1 and q(0) = 0."""
    fine = np.interp(np.arange(0, len(distance) - 0.99, 0.1), np.arange(len(distance)), distance)
    widths, middles = np.diff(fine), (fine[1:] + fine[:-1]) / 2
    gain = 2 * widths / np.interp(middles, distance, variance)
    loss = np.maximum(gain * np.interp(middles, distance, drift), 1e-12)
    q = [0.0]
    for kept, added in zip(np.exp(-loss).tolist(), (-gain * np.expm1(-loss) / loss).tolist(), strict=True):
        q.append(kept * q[-1] + added)
    return float(np.trapezoid(q, fine))


def _passage(cell: Cell, rule: Stop) -> float:
    _need(cell.d <= MAX_DENSE_D, "d is too large")
    _need(isinstance(rule, FirstOrder | ValueBelow | Distance), "theory does not know this rule")
    met, x0 = rule_at(cell, rule), cell.first_iterate().x
    _need(not met(x0), "the start already meets the rule")
    start = _saddle(cell)
    rates, vectors = start.modes
    way, along = vectors[:, 0], np.linalg.inv(vectors)[0]
    variance = along @ start.scatter @ along
    _need(variance > 0, "no noise acts along the way out")

    width = np.sqrt(variance / -rates[0])  # within it, noise outweighs the drift
    radius = _first(lambda r: met(x0 + r * way) or cell.iterate(x0 + r * way).gradient @ way >= 0, 1e-3 * width)
    _need(met(x0 + radius * way), "the rule is not met on the way out, before the ground rises again")
    inner = np.geomspace(min(width, radius) / 30, radius / 2, 50)
    distance = np.r_[0, inner, radius - np.geomspace(radius / 2, radius / 1000, 20)[1:], radius]
    line = [Local.of(cell, x0 + r * way) for r in distance]
    drifts = np.array([point.drift for point in line])
    astray = np.linalg.norm(drifts - np.outer(drifts @ along, way), axis=1).max()
    _need(astray <= 0.02 * np.abs(drifts @ along).max(), "the way out is not straight")
    mirrored = np.array([Local.of(cell, x0 - r * way).drift for r in distance[::10]])
    _need(np.allclose(mirrored, -drifts[::10], atol=0.02 * np.abs(drifts).max()), "the two ways out differ")
    _check_jitter(rule, start, line[-1])

    steps = _mean_time(distance, drifts @ along, np.array([along @ point.scatter @ along for point in line]))
    optimizer = cell.optimizer
    _need(steps > 50, "it takes too few steps to be taken for a diffusion")
    _need(
        optimizer.lag() <= 0.1 * steps,
        "the method's averages are too rough or too slow to be taken for the true moments",
    )
    _need(
        optimizer.large_step_every is None or 3 * steps < optimizer.large_step_every, "large steps come before the end"
    )
    return steps


def passage_time(cell: Cell, rule: Stop) -> Prediction:
    """The mean number of steps to meet the rule, unless an assumption fails."""
    try:
        with np.errstate(all="ignore"):
            return Prediction(_passage(cell, rule))
    except (_Withheld, InputError) as reason:
        return Prediction(np.nan, str(reason))
    except np.linalg.LinAlgError:
        return Prediction(np.nan, "the Hessian or the preconditioner is degenerate at the start")
