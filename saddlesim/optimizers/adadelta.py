"""Adadelta."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import (
    DECAY,
    POSITIVE,
    number,
    rate,
)
from saddlesim.errors import InputError
from saddlesim.optimizers.adaptive import Adaptive


class Adadelta(Adaptive, name="adadelta"):
    """v and u average g^2 and step^2, and step = g sqrt(u + eps) / sqrt(v + eps).

    The method of Zeiler (2012). Then x <- x - eta step.

    Parameters
    ----------
    eta
        A factor on the step.
    eps_inside
        False adds eps to each root instead.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.Adadelta(rho=0.95)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 1.0
    rho = rate(0.9, "the decay of both averages", DECAY)
    eps = number(1e-6, "keeps the divisor away from zero, and sets the size of the first steps", POSITIVE)
    eps_inside = True

    u: Array

    def direction(self, g: Array, here: Iterate) -> Array:
        self.v = self.rho * self.v + (1 - self.rho) * g**2
        step = g * self.divisor(self.u) / self.divisor(self.v)
        self.u = self.rho * self.u + (1 - self.rho) * step**2
        return step

    def initial_state(self, here: Iterate) -> State:
        return {"v": np.zeros(self.d), "u": np.zeros(self.d)}

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        raise InputError("the step size of adadelta feeds on itself, and never settles")
