"""The bound on regret of Reddi, Kale and Kumar (2018)."""

from typing import TypeGuard

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.component import State
from saddlesim.components.inheritance import Lineage
from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.optimizer import Optimizer
from saddlesim.errors import InputError
from saddlesim.optimizers.adam import Adam
from saddlesim.optimizers.amsgrad import AMSGrad


class RegretBound(Measure, name="regret_bound"):
    """The right side of AMSGrad's Theorem 4, from the run's own gradients; null but for Adam and AMSGrad.

    With D the longest side of the landscape's `box`, T the steps, gamma = beta1 / sqrt(beta2) < 1, and
    eta and the betas as they were at t = 1, it is the sum of three terms::

        D^2 sqrt(T) / (eta (1 - beta1))  sum_i sqrt(v_Ti)
        D^2 / (2 (1 - beta1))  sum_t sum_i beta1_t sqrt(v_ti) / eta_t
        eta sqrt(1 + log T) / ((1 - beta1)^2 (1 - gamma) sqrt(1 - beta2))  sum_i sqrt(sum_t g_ti^2)

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.AMSGrad("0.5 / sqrt(t)"), measures="regret_bound", max_steps=1000)
    """

    squares: Array  # sum_t g_t^2
    eta: Real
    beta1: Real
    beta2: Real
    roots: Real  # D^2 sum_i sqrt(v_ti), at the latest step
    weighted_roots: Real  # the sum over steps of roots beta1_t / eta_t

    def initial_state(self, here: Iterate) -> State:
        _box(here)  # refuses at the start
        unknown = dict.fromkeys(("eta", "beta1", "beta2", "roots", "weighted_roots"), np.nan)
        return {"squares": np.zeros(self.d), **unknown}

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        if not _is_adam_or_amsgrad(optimizer):
            return  # the theorem is about no other method
        is_first, eta = here.t == 1, optimizer.ordinary_eta
        self.eta = np.where(is_first, eta, self.eta)
        self.beta1 = np.where(is_first, optimizer.beta1, self.beta1)
        self.beta2 = np.where(is_first, optimizer.beta2, self.beta2)
        low, high = _box(here)
        self.squares = self.squares + here.g**2
        self.roots = np.max(high - low) ** 2 * np.sum(np.sqrt(optimizer.estimate(here)))
        self.weighted_roots = np.where(is_first, 0.0, self.weighted_roots) + self.roots * optimizer.beta1 / eta

    def result(self, steps: Array) -> Real:
        eta, beta1, beta2 = self.eta, self.beta1, self.beta2
        gamma = beta1 / np.sqrt(beta2)
        first = self.roots * np.sqrt(steps) / (eta * (1 - beta1))
        second = self.weighted_roots / (2 * (1 - beta1))
        factor = eta * np.sqrt(1 + np.log(steps)) / ((1 - beta1) ** 2 * (1 - gamma) * np.sqrt(1 - beta2))
        third = factor * np.sqrt(self.squares).sum(axis=1)
        return np.where(gamma < 1, first + second + third, np.nan)


def _is_adam_or_amsgrad(optimizer: Optimizer) -> TypeGuard[Adam]:
    """A subclass that replaces a method, as AdamW does, takes other steps. One with new defaults does not."""
    return Lineage(type(optimizer), Optimizer).unchanged_built_in() in (Adam, AMSGrad)


def _box(here: Iterate) -> Array:
    if here.landscape.box is None:
        raise InputError("regret_bound needs a bounded set; give the landscape a `box`")
    return here.landscape.box
