"""Heavy-ball and Nesterov momentum, as torch and optax run them."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import DECAY, flag, rate
from saddlesim.tracing.primitives import Array


class WithMomentum(Optimizer):
    """b <- momentum b + u, and the step follows b, or u + momentum b with `nesterov`."""

    momentum = rate(0.0, "the decay of the running sum of directions", DECAY)
    nesterov = flag(False, "look one step ahead")

    def prepare(self) -> None:
        super().prepare()
        self.has_momentum = self.momentum != 0

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return super().initial_state(here) | ({"velocity": np.zeros(self.d)} if self.has_momentum else {})

    def accelerate(self, u: Array) -> Array:
        if not self.has_momentum:
            return u
        self.velocity: Array = self.momentum * self.velocity + u
        return u + self.momentum * self.velocity if self.nesterov else self.velocity

    def lag(self) -> float:
        return super().lag() + 5 * self.momentum / (1 - self.momentum)

    def stability_limit(self) -> float:
        return 2 * (1 + self.momentum) / (1 - self.momentum) / (1 + 2 * self.momentum * self.nesterov)
