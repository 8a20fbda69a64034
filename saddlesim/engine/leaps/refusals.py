"""Refuses, with the reason, a cell whose steps have no limit that a leap could follow."""

import re

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.components.nesting import leaves
from saddlesim.components.readers import require_dense, symmetric
from saddlesim.engine.leaps.attempt import ROUNDING
from saddlesim.engine.leaps.linear import Dynamics
from saddlesim.engine.step import first_states
from saddlesim.errors import InputError, located
from saddlesim.formulas.deferred import Deferred
from saddlesim.limits import MAX_EXACT_STEPS

_SINGLES_OUT_STEPS = re.compile(r"%|==|!=|\b(mod|floor|ceil|round)\b.*\bt\b")


def _check_components(cell: Cell) -> None:
    for measure in cell.measures:
        raise InputError(f"the measure {measure.label} observes every step, and a leap skips them; trace f instead")
    for rule in cell.rules:
        if rule.every > 1:
            raise InputError(f"{rule.name} has every = {rule.every}, but a leap already skips its tests; leave it out")
        if not rule.defines("is_out_of_reach"):
            raise InputError(f"{rule.name} could be met unseen during a leap, unless it defines is_out_of_reach")
    if cell.landscape.defines("project"):
        raise InputError(f"{cell.landscape.name} has its own projection, which a leap cannot foresee; a box works")
    optimizer = cell.optimizer
    if (optimizer.large_step_every or 0) > MAX_EXACT_STEPS:
        raise InputError(f"large_step_every must be at most {MAX_EXACT_STEPS:.0e}")
    for name in optimizer.parameters:
        schedule = getattr(optimizer, name)
        if isinstance(schedule, Deferred) and _SINGLES_OUT_STEPS.search(str(schedule)):
            raise InputError(
                f"{name} = {schedule} may jump and come back unseen during a leap; "
                "use large_step, or comparisons such as t < 1000"
            )


def _check_preconditioner(A: np.ndarray) -> None:
    if not np.isfinite(A).all():
        return  # such a run diverges, or takes exact steps
    values = A if A.ndim == 1 else np.linalg.eigvalsh(symmetric("the preconditioner", A))
    if values.min() < -ROUNDING * values.max():
        raise InputError("the preconditioner must be positive semi-definite")


def _check_limit(cell: Cell, accepted_error: float) -> None:
    x, name = cell.first_point(), cell.optimizer.name
    state, *others = first_states(cell, x)
    if cell.noise is not None and others[0]:
        raise InputError(f"{cell.noise.name} remembers its earlier draws, and a leap needs independent ones")
    first, last = (Dynamics.of(cell, x, t, state) for t in (1.0, cell.max_steps))
    if leaves(first.limit.state).keys() != leaves(state).keys():
        raise InputError(f"{name}.diffusion_limit must say where each entry of the state settles: {', '.join(state)}")
    if first.covariance.ndim == 2 or not cell.landscape.separable:
        require_dense(cell.d, "a leap")
    _check_preconditioner(first.A)
    error = float(min(first.limit.error, last.limit.error))
    if error > accepted_error * (1 + ROUNDING):
        raise InputError(
            f"is {accepted_error:g}, but {name} differs from its limit by about {error:.2g}, since its averages are "
            "short; raise leap, or bring beta nearer to 1"
        )


def refuse_what_cannot_leap(cell: Cell) -> None:
    assert cell.leap is not None
    with located("leap"), np.errstate(all="ignore"):
        _check_components(cell)
        _check_limit(cell, cell.leap.error)
