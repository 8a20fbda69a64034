"""AdaGrad."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import (
    NOT_NEGATIVE,
    ByConvention,
    flag,
    number,
)
from saddlesim.errors import InputError
from saddlesim.optimizers.adaptive import Adaptive


class AdaGrad(Adaptive, name="adagrad"):
    """v <- v + g^2, then x <- x - eta g / (sqrt(v) + eps).

    The method of Duchi, Hazan and Singer (2011). v only grows, so the steps shrink by themselves.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.AdaGrad(eta=0.1, init=0.1)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 0.01
    init = number(ByConvention(torch=0.0, optax=0.1, paper=0.0), "v at the start", NOT_NEGATIVE)
    eps = Adaptive.eps.with_default(ByConvention(torch=1e-10, optax=1e-7, paper=1e-10))
    eps_inside = Adaptive.eps_inside.with_default(ByConvention(torch=False, optax=True, paper=False))
    diagonal = flag(True, "false sums g g' and takes the matrix root")

    def direction(self, g: Array, here: Iterate) -> Array:
        self.v = self.v + self.square(g)
        return self.divide(g, self.v)

    def initial_state(self, here: Iterate) -> State:
        identity = np.ones(self.d) if self.diagonal else np.eye(self.d)
        return {"v": self.init * identity}

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        raise InputError("the sum that AdaGrad divides by never settles")
