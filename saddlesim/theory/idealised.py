"""What theory takes each method to be near one point: x <- x - eta A g, once its averages have settled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.optimizers.adam import Adam
from saddlesim.optimizers.full_rmsprop import FullRMSProp
from saddlesim.optimizers.ideal_rmsprop import IdealRMSProp
from saddlesim.optimizers.noisy_sgd import NoisySGD
from saddlesim.optimizers.rmsprop import RMSProp
from saddlesim.optimizers.sgd import SGD

_SMOOTH_BETA = 0.9  # with a faster decay, an average of g^2 is too rough to stand for its mean
_MEMORIES_TO_SETTLE = 5  # how many lengths of its memory momentum is given to settle


@dataclass(frozen=True)
class Idealised:
    """A method as x <- x - eta A g.

    Attributes
    ----------
    preconditioner
        A, or its diagonal.
    lag
        How many steps' worth of error comes from taking the method for this.
    stability_limit
        The largest eigenvalue of eta A H that the method can take.
    added_variance
        The variance of any noise that the method itself adds to each coordinate of g.
    """

    preconditioner: Array
    lag: float = 0.0
    stability_limit: float = 2.0
    added_variance: float = 0.0


def _second_moment_lag(beta: float, from_zero: bool) -> float:
    if beta < _SMOOTH_BETA:
        return np.inf
    memory = 1 / (1 - beta)
    # From zero, step t has 1 / (1 - beta^t) times the variance that it should.
    return memory * (1 + np.log(memory)) if from_zero else memory


def _momentum_lag(momentum: float) -> float:
    return _MEMORIES_TO_SETTLE * momentum / (1 - momentum)


def _momentum_limit(momentum: float, nesterov: bool = False) -> float:
    heavy_ball = 2 * (1 + momentum) / (1 - momentum)
    return heavy_ball / (1 + 2 * momentum) if nesterov else heavy_ball


def _sgd(method: SGD, here: Iterate, added_variance: float = 0.0) -> Idealised:
    A = np.ones(method.d) if method.preconditioner is None else method.preconditioner
    return Idealised(
        A / (1 - method.momentum),
        lag=_momentum_lag(method.momentum),
        stability_limit=_momentum_limit(method.momentum, method.nesterov),
        added_variance=added_variance,
    )


def _noisy_sgd(method: NoisySGD, here: Iterate) -> Idealised:
    return _sgd(method, here, added_variance=method.sigma**2)


def _starts_cold(method: RMSProp | FullRMSProp) -> bool:
    return method.burn_in == 0 and not method.starts_exact


def _rmsprop(method: RMSProp, here: Iterate) -> Idealised:
    return Idealised(
        method.inverse(method.target(here)) / (1 - method.momentum),
        lag=_second_moment_lag(method.beta, _starts_cold(method)) + _momentum_lag(method.momentum),
        stability_limit=_momentum_limit(method.momentum, method.nesterov),
    )


def _full_rmsprop(method: FullRMSProp, here: Iterate) -> Idealised:
    return Idealised(method.inverse(method.target(here)), lag=_second_moment_lag(method.beta, _starts_cold(method)))


def _ideal_rmsprop(method: IdealRMSProp, here: Iterate) -> Idealised:
    return Idealised(method.inverse(method.target(here)))


def _adam(method: Adam, here: Iterate) -> Idealised:
    return Idealised(
        method.inverse(method.target(here)),
        lag=_second_moment_lag(method.beta2, from_zero=not method.bias_correction) + _momentum_lag(method.beta1),
        stability_limit=_momentum_limit(method.beta1),
    )


# By exact class: AMSGrad is a subclass of Adam, but its largest v never settles at the mean.
_KNOWN: dict[type, Callable[[Any, Iterate], Idealised]] = {
    SGD: _sgd,
    NoisySGD: _noisy_sgd,
    RMSProp: _rmsprop,
    FullRMSProp: _full_rmsprop,
    IdealRMSProp: _ideal_rmsprop,
    Adam: _adam,
}


def idealise(optimizer: Optimizer, here: Iterate) -> Idealised | None:
    """The method near this point; None if it has no such form, or a user's subclass has changed it."""
    original = optimizer.lineage.unchanged_built_in()
    if original not in _KNOWN:
        return None
    with np.errstate(all="ignore"):
        return _KNOWN[original](optimizer, here)
