"""AMSGrad."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import (
    ByConvention,
    flag,
)
from saddlesim.errors import InputError
from saddlesim.optimizers.adam import Adam


class AMSGrad(Adam, name="amsgrad"):
    """Adam, dividing by the largest v so far.

    The method of Reddi, Kale and Kumar (2018): largest <- max(largest, v), then
    x <- x - eta (m / c1) / (sqrt(largest / c2) + eps).

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.AMSGrad(eta=1e-3, convention="paper")
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    bias_correction = Adam.bias_correction.with_default(ByConvention(torch=True, optax=True, paper=False))
    correct_first = flag(
        ByConvention(torch=False, optax=True, paper=False), "keep the largest v / c2, not the largest v"
    )

    largest: Array

    def advance_moments(self, g: Array) -> None:
        super().advance_moments(g)
        _, over_c2 = self.corrections()
        self.largest = np.maximum(self.largest, self.v * over_c2 if self.correct_first else self.v)

    def estimate(self, here: Iterate) -> Array:
        _, over_c2 = self.corrections()
        return self.largest if self.correct_first else self.largest * over_c2

    def initial_state(self, here: Iterate) -> State:
        return super().initial_state(here) | {"largest": np.zeros(self.d)}

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        raise InputError("amsgrad divides by the largest v so far, which depends on every step")
