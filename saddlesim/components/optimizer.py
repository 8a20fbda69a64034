"""What an optimizer must or may define."""

from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.component import Component
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.inheritance import ANY_HELPER
from saddlesim.components.parameters import NOT_NEGATIVE, Parameter, Variables, choice, count, rate
from saddlesim.errors import InputError

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate


class Optimizer(Component):
    """x <- x - eta * direction(g).

    A method defines `direction`, or `step` if its step is not a multiple of eta. What it remembers between
    steps, it names in `initial_state`.

    Parameters
    ----------
    eta
        The step size. Inside a method it is this step's size, and so `large_step` when that is due.

    Examples
    --------
    >>> import numpy as np
    >>> import saddlesim as ss
    >>> class Signum(ss.Optimizer):
    ...     beta: float = 0.9
    ...
    ...     def initial_state(self, here):
    ...         return {"m": np.zeros(self.d)}
    ...
    ...     def direction(self, g, here):
    ...         self.m = self.beta * self.m + (1 - self.beta) * g
    ...         return np.sign(self.m)
    >>> result = ss.simulate(ss.Staib(), Signum(eta=1e-3), noise=ss.Gaussian(), max_steps=1000)
    """

    kind = "optimizer"
    follows_from = {"diffusion_limit": ("direction", "step", "initial_state", "at", "eta_of_step", ANY_HELPER)}
    # Whether a built-in draws random numbers of its own. Hints take it that a user's method may.
    adds_noise: ClassVar[bool] = False

    eta: Parameter[Real] = rate(1e-3, "the step size", NOT_NEGATIVE)
    large_step = rate(None, "the step size of every large_step_every-th step", NOT_NEGATIVE)
    large_step_every = count(None, "the period of the large step", "[1, inf)")
    convention = choice("torch", "whose defaults to use, where they differ", words=("torch", "optax", "paper"))

    ordinary_eta: Real  # this step's eta as it would be without `large_step`

    def direction(self, g: Array, here: Iterate) -> Array:
        """What eta multiplies, given a stochastic gradient. It may update the state."""
        raise self.lacks("direction")

    def step(self, g: Array, here: Iterate) -> Array:
        """What is subtracted from x."""
        return self.eta * self.checked("direction", self.direction(g, here), (self.d,))

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        """What many small steps near this point come to. A method that defines it can leap."""
        raise InputError(f"{self.name} does not define diffusion_limit, which says what many of its steps come to")

    def burn_in_samples(self) -> float:
        """How many gradients the method takes in at the start, before its first step."""
        return 0.0

    def absorb(self, g: Array) -> None:
        """Take in one of the gradients of the burn-in."""

    def resolve(self, variables: Variables) -> Self:
        resolved = super().resolve(variables)
        if (resolved.large_step is None) != (resolved.large_step_every is None):
            raise InputError("give both large_step and large_step_every, or neither")
        return resolved

    def at(self, t: Real, x: Array) -> Self:
        """A copy for step t, whose `eta` is the size of that step."""
        now = super().at(t, x)
        now.ordinary_eta = now.eta
        now.eta = now.eta_of_step(t)
        return now

    def eta_of_step(self, t: Real) -> Real:
        """`ordinary_eta`, or `large_step` if t is a multiple of its period."""
        if self.large_step is None or self.large_step_every is None:
            return self.ordinary_eta
        return np.where(t % self.large_step_every == 0, self.large_step, self.ordinary_eta)
