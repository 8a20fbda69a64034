"""Perturbed gradient descent."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.compiler.control_flow import when
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import (
    NOT_NEGATIVE,
    count,
    rate,
)
from saddlesim.components.starts import in_ball
from saddlesim.errors import InputError


class PerturbedGD(Optimizer, name="perturbed_gd"):
    """x <- x - eta g, and a kick if |g| <= threshold and none came in the last t_thresh steps.

    The method of Jin et al., 2017, arXiv:1703.00887.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.PerturbedGD(eta=0.1, radius=0.05), max_steps=1000)
    """

    adds_noise = True

    eta = 1e-3
    radius = rate(0.01, "a kick is uniform in a ball of this radius", NOT_NEGATIVE)
    threshold = rate(0.01, "the gradient norm at which kicks begin", NOT_NEGATIVE)
    t_thresh = count(100, "the fewest steps between kicks", NOT_NEGATIVE)

    last_kick: Real

    def step(self, g: Array, here: Iterate) -> Array:
        due = (g @ g <= self.threshold**2) & (here.t - self.last_kick > self.t_thresh)
        self.last_kick = np.where(due, here.t, self.last_kick)
        kick = when(due, lambda: self.radius * in_ball(here.random, self.d), np.zeros(self.d), stream=here.random)
        return self.eta * g - kick

    def initial_state(self, here: Iterate) -> State:
        return {"last_kick": -np.inf}

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        raise InputError("whether perturbed_gd kicks depends on each single gradient")
