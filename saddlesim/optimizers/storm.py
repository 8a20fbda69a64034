"""Stochastic recursive momentum."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import NOT_NEGATIVE, POSITIVE, flag, number, rate
from saddlesim.errors import InputError


class STORM(Optimizer, name="storm"):
    """m <- g(x) + (1 - a) (m - g(last x)), then x <- x - eta m. Both gradients see the same batch and noise.

    Stochastic recursive momentum, which reduces the variance without a full gradient. The first m is g.
    A step costs two gradients.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.STORM(eta=0.01, a=0.01), noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 1e-3
    a = rate(0.1, "the share of m that is forgotten in a step; 1 gives SGD", "[0, 1]")
    adaptive = flag(
        False, "take the step size eta_t = eta / (w + the sum of all |g|^2 so far)^(1/3), and a = min(1, c eta_t^2)"
    )
    w = number(0.1, "with adaptive, the start of that sum", POSITIVE)
    c = number(100.0, "with adaptive, a is c times the square of the last step size", NOT_NEGATIVE)

    m: Array
    last_x: Array
    sum_of_squares: float  # w + the sum of all |g|^2 so far
    next_a: float

    def step(self, g: Array, here: Iterate) -> Array:
        if self.adaptive:
            self.sum_of_squares = self.sum_of_squares + np.dot(g, g)
            eta, a = self.eta / np.cbrt(self.sum_of_squares), self.next_a
            self.next_a = np.minimum(1, self.c * eta**2)
        else:
            eta, a = self.eta, self.a
        kept = np.where(here.t == 1, 0.0, 1 - a)
        self.m = g + kept * (self.m - here.g_at(self.last_x))
        self.last_x = here.x
        return eta * self.m

    def initial_state(self, here: Iterate) -> State:
        state = {"m": np.zeros(self.d), "last_x": here.x}
        return {**state, "sum_of_squares": self.w, "next_a": 1.0} if self.adaptive else state

    def prepare(self) -> None:
        for key in ("a",) if self.adaptive else ("w", "c"):
            if key in self.given:
                raise InputError(f"{key} has no effect with adaptive = {str(self.adaptive).lower()}")
