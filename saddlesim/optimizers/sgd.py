"""Stochastic gradient descent."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.matrices import times
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import (
    DECAY,
    flag,
    rate,
    vector_or_matrix,
)
from saddlesim.optimizers.momentum import accelerated, limit_with_momentum


class SGD(Optimizer, name="sgd"):
    """x <- x - eta A g, with a fixed A.

    With momentum, b <- momentum b + A g, and b takes the place of A g.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.SGD(eta=0.01, momentum=0.9)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 1e-3
    preconditioner = vector_or_matrix(None, "A, or its diagonal; the identity if omitted")
    momentum = rate(0.0, "the decay of the running sum of directions", DECAY)
    nesterov = flag(False, "look one step ahead: follow A g + momentum b")

    velocity: Array

    def direction(self, g: Array, here: Iterate) -> Array:
        A = self.preconditioner
        if A is None:
            u = g
        elif np.ndim(A) == 1:
            u = A * g
        else:
            u = A @ g
        if self.has_momentum:
            u, self.velocity = accelerated(u, self.velocity, self.momentum, self.nesterov)
        return u

    def prepare(self) -> None:
        super().prepare()
        self.has_momentum = self.momentum != 0

    def initial_state(self, here: Iterate) -> State:
        return {"velocity": np.zeros(self.d)} if self.has_momentum else {}

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        A = np.ones(self.d) if self.preconditioner is None else self.preconditioner
        if not self.has_momentum:
            return DiffusionLimit(A)
        mean = times(A, here.gradient)
        return limit_with_momentum(DiffusionLimit(A), mean, self.velocity, self.momentum, self.nesterov, self.eta)
