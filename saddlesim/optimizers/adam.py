"""Adam."""

from dataclasses import replace

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import (
    DECAY,
    flag,
    rate,
)
from saddlesim.optimizers.adaptive import Adaptive


class Adam(Adaptive, name="adam"):
    """m and v average g and g^2, then x <- x - eta (m / c1) / (sqrt(v / c2) + eps).

    The method of Kingma and Ba (2015). c is the weight that an average has gathered: 1 - beta^t,
    or 1 - prod(beta_t) under a schedule.

    Parameters
    ----------
    eps_inside
        Divide by sqrt(v / c2 + eps).

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.Adam(eta="0.01 / sqrt(t)", beta2=0.99)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 1e-3
    beta1 = rate(0.9, "the decay of m", DECAY)
    beta2 = rate(0.999, "the decay of v", DECAY)
    bias_correction = flag(True, "divide by c1 and c2")

    m: Array
    c1: float
    c2: float

    def direction(self, g: Array, here: Iterate) -> Array:
        self.advance_moments(g)
        over_c1, _ = self.corrections()
        return self.divide(self.m * over_c1, self.estimate(here))

    def advance_moments(self, g: Array) -> None:
        """Take g into the averages m and v."""
        self.m = self.beta1 * self.m + (1 - self.beta1) * g
        self.v = self.beta2 * self.v + (1 - self.beta2) * g**2
        if self.bias_correction:  # the same averages, of the constant 1
            self.c1 = self.beta1 * self.c1 + (1 - self.beta1) * 1
            self.c2 = self.beta2 * self.c2 + (1 - self.beta2) * 1

    def estimate(self, here: Iterate) -> Array:
        _, over_c2 = self.corrections()
        return self.v * over_c2

    def corrections(self) -> tuple[float, float]:
        """1 / c1 and 1 / c2. Division is slow, so one serves for both."""
        if not self.bias_correction:
            return 1.0, 1.0
        over_both = 1 / (self.c1 * self.c2)
        return over_both * self.c2, over_both * self.c1

    def initial_state(self, here: Iterate) -> State:
        weight = 0.0 if self.bias_correction else 1.0
        return {"m": np.zeros(self.d), "v": np.zeros(self.d), "c1": weight, "c2": weight}

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        limit = self.limit_of_average(here, self.beta2)
        inertia = self.beta1 / (1 - self.beta1)
        return replace(
            limit,
            state=limit.state | {"m": here.gradient, "c1": 1.0, "c2": 1.0},
            unsettled=np.maximum(limit.unsettled, self.beta1**here.t),
            inertia=inertia,
            coasting=self.eta * inertia * limit.preconditioner * (self.m - here.gradient),
        )
