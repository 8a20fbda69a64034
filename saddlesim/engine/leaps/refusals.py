"""Refuses, with the reason, a cell whose steps have no limit that a leap could follow."""

from dataclasses import replace

import numpy as np

from saddlesim.components.cell import Cell, Leap
from saddlesim.components.component import BUILT_IN
from saddlesim.components.nesting import leaves
from saddlesim.components.noise import Noise
from saddlesim.components.readers import require_dense, symmetric
from saddlesim.engine.leaps.attempt import is_within
from saddlesim.engine.leaps.linear import Dynamics
from saddlesim.engine.leaps.tails import error_of_normal_noise, sampled_kurtosis
from saddlesim.engine.step import first_states
from saddlesim.errors import InputError, located
from saddlesim.limits import MAX_EXACT_STEPS

_ROUNDING = 1e-9  # how far below zero an eigenvalue may be, as a share of the largest


def _check_components(cell: Cell) -> None:
    if cell.measures:
        label = cell.measures[0].label
        raise InputError(f"the measure {label} observes every step, and a leap skips them; trace f instead")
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
    if optimizer.defines("eta_of_step"):
        raise InputError(
            f"{optimizer.name} has its own eta_of_step, which a leap cannot follow; give eta a formula in t"
        )
    if cell.noise is not None:
        _check_inherited_covariance(cell.noise)


def _check_inherited_covariance(noise: Noise) -> None:
    """Sampling would miss a small change, such as clipping at three deviations."""
    own = type(noise)
    built_in = next(base for base in own.__mro__ if base in (Noise, *BUILT_IN.get("noise", {}).values()))
    if noise.is_built_in() or built_in is Noise:
        return
    changes_draws = getattr(own, "standard", None) is not getattr(built_in, "standard", None)
    if changes_draws and own.covariance is getattr(built_in, "covariance", None):
        raise InputError(
            f"{noise.name} changes the draws of {built_in.__name__} but keeps its covariance; define covariance too, "
            "or derive it from ScaledNoise if its standard draw has the variance 1"
        )


def _check_preconditioner(A: np.ndarray) -> None:
    if not np.isfinite(A).all():
        return  # such a run diverges, or takes exact steps
    values = A if A.ndim == 1 else np.linalg.eigvalsh(symmetric("the preconditioner", A))
    if values.min() < -_ROUNDING * values.max():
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
    if not (np.isnan(error) or is_within(error, accepted_error)):
        raise InputError(
            f"is {accepted_error:g}, but {name} differs from its limit by about {error:.2g}, since its averages are "
            "short; raise leap, or bring beta nearer to 1"
        )


def _check_tails(cell: Cell, accepted_error: float) -> None:
    here = cell.iterate(cell.first_point())
    noise = here.own_noise
    if noise is None or noise.tail_index() > 4:
        return
    error = float(error_of_normal_noise(cell, here, cell.max_steps))
    if not is_within(error, accepted_error):
        raise InputError(
            f"is {accepted_error:g}, but the tails of {noise.name} are so heavy that even the sum of max_steps draws "
            f"differs from a normal one by about {error:.2g}; set leap = 0"
        )


def checked_leap(cell: Cell) -> Leap:
    """The cell's `leap`, with what sampling has shown of its noise. A cell that cannot leap is refused."""
    assert cell.leap is not None
    with located("leap"), np.errstate(all="ignore"):
        _check_components(cell)
        _check_limit(cell, cell.leap.error)
        _check_tails(cell, cell.leap.error)
        return replace(cell.leap, sampled_kurtosis=sampled_kurtosis(cell))
