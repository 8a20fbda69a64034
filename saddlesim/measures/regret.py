"""Regret, and the quantities in its proof (Reddi, Kale and Kumar, 2018)."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.errors import InputError
from saddlesim.optimizers.adam import Adam
from saddlesim.optimizers.adaptive import Adaptive
from saddlesim.tracing.primitives import Array


class Regret(Measure, name="regret"):
    """The sum of f_t(x_t) - f_t(x*), where f_t is the loss that step t saw and x* minimises f."""

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        if here.landscape.minimiser is None:
            raise InputError("regret needs the point where f is least; give the landscape a `minimiser`")
        return {"total": 0.0}

    def observe(self, here: Iterate, optimizer: Any) -> None:
        self.total: Array = self.total + (here.loss(here.local_x) - here.loss(here.landscape.minimiser))

    def result(self, steps: np.ndarray) -> np.ndarray:
        return self.total


class RegretBound(Measure, name="regret_bound"):
    """The right side of AMSGrad's Theorem 4, from the run's own gradients; null but for Adam and AMSGrad."""

    eta: Array  # these three as they were at the first step
    beta1: Array
    beta2: Array

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        if here.landscape.box is None:
            raise InputError("regret_bound needs a bounded set; give the landscape a `box`")
        return {"squares": np.zeros(self.d), **dict.fromkeys(("eta", "beta1", "beta2", "first", "second"), np.nan)}

    def observe(self, here: Iterate, optimizer: Any) -> None:
        if not isinstance(optimizer, Adam) or here.landscape.box is None:
            return
        for name in ("eta", "beta1", "beta2"):
            setattr(self, name, np.where(here.t == 1, getattr(optimizer, name), getattr(self, name)))
        low, high = here.landscape.box
        self.squares: Array = self.squares + here.g**2
        self.first: Array = np.max(high - low) ** 2 * np.sum(np.sqrt(optimizer.estimate(here)))
        self.second: Array = np.where(here.t == 1, 0.0, self.second) + self.first * optimizer.beta1 / optimizer.eta

    def result(self, steps: np.ndarray) -> np.ndarray:
        gamma, kept = self.beta1 / np.sqrt(self.beta2), 1 - self.beta1
        noise = self.eta * np.sqrt(1 + np.log(steps)) / (kept**2 * (1 - gamma) * np.sqrt(1 - self.beta2))
        bound = (
            self.first * np.sqrt(steps) / (self.eta * kept)
            + self.second / (2 * kept)
            + noise * np.sqrt(self.squares).sum(axis=1)
        )
        return np.where(gamma < 1, bound, np.nan)


class _Decreases(Measure):
    """The proof needs sqrt(v_t) / eta_t never to fall. It is 1 / eta_t for SGD, and null for a full matrix."""

    previous: Array
    total: Array

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"previous": np.zeros(self.d), "total": 0.0}

    def count(self, fall: Array) -> Array:
        raise NotImplementedError

    def observe(self, here: Iterate, optimizer: Any) -> None:
        adaptive = isinstance(optimizer, Adaptive)
        if adaptive and not optimizer.diagonal:
            self.total = np.nan
            return
        now = (optimizer.root(optimizer.estimate(here)) if adaptive else np.ones(self.d)) / optimizer.step_size(here)
        self.total += np.mean(self.count(self.previous - now))
        self.previous = now


class DecreaseShare(_Decreases, name="decrease_share"):
    """How often sqrt(v_t) / eta_t falls: the share of steps and coordinates."""

    def count(self, fall: Array) -> Array:
        return np.where(fall > 1e-14 * self.previous, 1.0, 0.0)  # less than that is rounding

    def result(self, steps: np.ndarray) -> np.ndarray:
        return self.total / (steps - 1)


class DecreaseTotal(_Decreases, name="decrease_total"):
    """How far sqrt(v_t) / eta_t falls: the sum of its falls, as a mean over coordinates."""

    def count(self, fall: Array) -> Array:
        return np.maximum(fall, 0)

    def result(self, steps: np.ndarray) -> np.ndarray:
        return self.total
