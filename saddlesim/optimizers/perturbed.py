"""Perturbed gradient descent (Jin et al., 2017, arXiv:1703.00887)."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import NOT_NEGATIVE, count, rate
from saddlesim.components.starts import in_ball
from saddlesim.tracing.primitives import Array, when


class PerturbedGD(Optimizer, name="perturbed_gd"):
    """x <- x - eta g, and a kick if |g| <= threshold and none came in the last t_thresh steps."""

    radius = rate(0.01, "a kick is uniform in a ball of this radius", NOT_NEGATIVE)
    threshold = rate(0.01, "the gradient norm at which kicks begin", NOT_NEGATIVE)
    t_thresh = count(100, "the fewest steps between kicks", NOT_NEGATIVE)
    last_kick: Array

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"last_kick": -np.inf}

    def step(self, g: Array, here: Iterate) -> Array:
        due = (g @ g <= self.threshold**2) & (here.t - self.last_kick > self.t_thresh)
        self.last_kick = np.where(due, here.t, self.last_kick)
        kick = when(due, lambda: self.radius * in_ball(here.random, self.d), np.zeros(self.d), stream=here.random)
        return self.step_size(here) * g - kick
