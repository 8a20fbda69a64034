"""What an optimizer must or may define."""

from typing import TYPE_CHECKING, Self

import numpy as np

from saddlesim.components import parameters as declare
from saddlesim.components.component import Component
from saddlesim.components.parameters import NOT_NEGATIVE, Variables
from saddlesim.errors import InputError
from saddlesim.tracing.primitives import Array

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate


class Optimizer(Component):
    """x <- x - eta * direction(g)."""

    kind = "optimizer"
    follows_from = {"ideal": ("direction", "step", "step_size", "divide", "estimate", "accelerate", "advance_moments")}

    eta = declare.rate(1e-3, "the step size", NOT_NEGATIVE)
    large_step = declare.rate(None, "the step size of every large_step_every-th step", NOT_NEGATIVE)
    large_step_every = declare.count(None, "the period of the large step", "[1, inf)")
    convention = declare.choice("torch", "whose defaults to use, where they differ", words=("torch", "optax", "paper"))

    def direction(self, g: Array, here: "Iterate") -> Array:
        """What eta multiplies, given a stochastic gradient. It may assign the state anew."""
        raise self.lacks("direction")

    def step(self, g: Array, here: "Iterate") -> Array:
        """What is taken from x. A method whose step is not a multiple of eta defines this instead."""
        return self.step_size(here) * self.checked("direction", self.direction(g, here), (self.d,))

    def step_size(self, here: "Iterate") -> Array:
        if self.large_step is None:
            return self.eta
        return np.where(here.t % self.large_step_every == 0, self.large_step, self.eta)

    def burn_in_samples(self) -> float:
        """How many gradients the method takes in at the start, before its first step."""
        return 0.0

    def absorb(self, g: Array) -> None:
        """Take in one of the gradients of the burn-in."""

    def ideal(self, here: "Iterate") -> Array | None:
        """A or its diagonal, if near this point the method behaves like x <- x - eta A g."""
        return None

    def lag(self) -> float:
        """How many steps' worth of error comes from taking the method for its `ideal`."""
        return 0.0

    def stability_limit(self) -> float:
        """The largest eigenvalue of eta A H that the method can take."""
        return 2.0

    def added_variance(self) -> float:
        """The variance of any noise that the method itself adds to each coordinate of g."""
        return 0.0

    def resolve(self, variables: Variables) -> Self:
        resolved = super().resolve(variables)
        if (resolved.large_step is None) != (resolved.large_step_every is None):
            raise InputError("give both large_step and large_step_every, or neither")
        return resolved
