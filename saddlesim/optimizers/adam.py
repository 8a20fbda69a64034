"""Adam (Kingma and Ba, 2015) and AMSGrad (Reddi, Kale and Kumar, 2018)."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import DECAY, ByConvention, flag, rate
from saddlesim.optimizers.adaptive import Adaptive, average, memory
from saddlesim.tracing.primitives import Array


class Adam(Adaptive, name="adam"):
    """m and v average g and g^2, then x <- x - eta (m / c1) / (sqrt(v / c2) + eps).

    c is the weight that an average has gathered: 1 - beta^t, or 1 - prod(beta_t) under a schedule.
    """

    beta1 = rate(0.9, "the decay of m", DECAY)
    beta2 = rate(0.999, "the decay of v", DECAY)
    bias_correction = flag(True, "divide by c1 and c2")
    m: Array
    c1: Array
    c2: Array

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        weight = 0.0 if self.bias_correction else 1.0
        return {"m": np.zeros(self.d), "v": np.zeros(self.d), "c1": weight, "c2": weight}

    def advance_moments(self, g: Array) -> None:
        self.m = average(self.m, g, self.beta1)
        self.v = average(self.v, g * g, self.beta2)
        if self.bias_correction:
            self.c1, self.c2 = average(self.c1, 1, self.beta1), average(self.c2, 1, self.beta2)

    def corrections(self) -> tuple[Array, Array]:
        """1 / c1 and 1 / c2, from one division."""
        both = 1 / (self.c1 * self.c2)
        return (both * self.c2, both * self.c1) if self.bias_correction else (1.0, 1.0)

    def estimate(self, here: Iterate) -> Array:
        return self.v * self.corrections()[1]

    def direction(self, g: Array, here: Iterate) -> Array:
        self.advance_moments(g)
        return self.divide(self.m * self.corrections()[0], self.estimate(here))

    def ideal(self, here: Iterate) -> Array:
        return self.inverse(self.second_moment(here))

    def lag(self) -> float:
        return memory(self.beta2, from_zero=not self.bias_correction) + 5 * self.beta1 / (1 - self.beta1)

    def stability_limit(self) -> float:
        return 2 * (1 + self.beta1) / (1 - self.beta1)


class AMSGrad(Adam, name="amsgrad"):
    """Adam, dividing by the largest v so far."""

    bias_correction = Adam.bias_correction.with_default(ByConvention(torch=True, optax=True, paper=False))
    correct_first = flag(
        ByConvention(torch=False, optax=True, paper=False), "keep the largest v / c2, not the largest v"
    )
    largest: Array

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return super().initial_state(here) | {"largest": np.zeros(self.d)}

    def advance_moments(self, g: Array) -> None:
        super().advance_moments(g)
        self.largest = np.maximum(self.largest, self.v * self.corrections()[1] if self.correct_first else self.v)

    def estimate(self, here: Iterate) -> Array:
        return self.largest if self.correct_first else self.largest * self.corrections()[1]

    def ideal(self, here: Iterate) -> None:
        return None
