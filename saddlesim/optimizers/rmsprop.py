"""RMSProp."""

from dataclasses import replace

import numpy as np

from saddlesim.arrays import Array, Truth
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import (
    DECAY,
    NOT_NEGATIVE,
    ByConvention,
    count,
    flag,
    number,
    number_or_word,
    rate,
)
from saddlesim.errors import InputError
from saddlesim.optimizers.adaptive import Adaptive
from saddlesim.optimizers.momentum import accelerated, limit_with_momentum


class RMSProp(Adaptive, name="rmsprop"):
    """v <- beta v + (1 - beta) g^2, then x <- x - eta g / (v^power + eps).

    The diagonal method of Staib et al., 2019, arXiv:1901.09149. It has no bias correction, so from v = 0
    its first steps are up to 1 / sqrt(1 - beta) times longer.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.RMSProp(eta=1e-3, beta="1 - eta^(2/3)")
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 0.01
    beta = rate(ByConvention(torch=0.99, optax=0.9, paper=0.99), "the decay of the average v", DECAY)
    eps = Adaptive.eps  # restated, so that it is listed here
    eps_inside = Adaptive.eps_inside.with_default(ByConvention(torch=False, optax=True, paper=True))
    power = number(0.5, "the power of v, or of v + eps with eps_inside; 0 gives SGD", NOT_NEGATIVE)
    init = number_or_word(
        "zero", "v at the start: zero, exact (the true E[g^2] there) or a number", NOT_NEGATIVE, words=("zero", "exact")
    )
    burn_in = count(0, "start v at the mean of this many samples, which are not steps", NOT_NEGATIVE)
    centered = flag(False, "divide by the variance of g: take the square of its average from v")
    momentum = rate(0.0, "the decay of the running sum of directions", DECAY)
    nesterov = flag(False, "look one step ahead")
    momentum_after_eta = flag(
        ByConvention(torch=False, optax=True, paper=False),
        "let momentum sum steps, not directions, which matters only if eta changes",
    )

    mean: Array
    velocity: Array

    def direction(self, g: Array, here: Iterate) -> Array:
        self.v = self.beta * self.v + (1 - self.beta) * g**2
        if self.centered:
            self.mean = self.beta * self.mean + (1 - self.beta) * g
        return self.divide(g, self.estimate(here))  # g / (sqrt(v) + eps), by default

    def step(self, g: Array, here: Iterate) -> Array:
        u = self.direction(g, here)
        if not self.has_momentum:
            return self.eta * u
        if self.momentum_after_eta:
            step, self.velocity = accelerated(self.eta * u, self.velocity, self.momentum, self.nesterov)
            return step
        u, self.velocity = accelerated(u, self.velocity, self.momentum, self.nesterov)
        return self.eta * u

    def estimate(self, here: Iterate) -> Array:
        return np.maximum(self.v - self.mean**2, 0) if self.centered else self.v

    def target(self, here: Iterate) -> Array:
        return here.variance if self.centered else self.second_moment(here)

    def root(self, v: Array) -> Array:
        return np.sqrt(v) if self.is_square_root else v**self.power

    def prepare(self) -> None:
        super().prepare()
        self.starts_exact, self.first_v = read_init(self.init, self.burn_in)
        self.has_momentum = self.momentum != 0
        self.is_square_root = self.power == 0.5  # which is several times faster than any other power

    def initial_state(self, here: Iterate) -> State:
        state = {"v": self.second_moment(here) if self.starts_exact else self.first_v * np.ones(self.d)}
        if self.has_momentum:
            state["velocity"] = np.zeros(self.d)
        if self.centered:
            state["mean"] = here.gradient if self.starts_exact else np.zeros(self.d)
        return state

    def burn_in_samples(self) -> float:
        return self.burn_in

    def absorb(self, g: Array) -> None:
        self.v = self.v + g**2 / self.burn_in
        if self.centered:
            self.mean = self.mean + g / self.burn_in

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        if self.centered:
            raise InputError("a centered average takes a change of the gradient for noise, which leaps leave out")
        limit = self.limit_of_average(here, self.beta, starts_settled(self.starts_exact, self.burn_in, self.beta))
        limit = replace(limit, error=limit.error * np.maximum(2 * self.power, 1) ** 2)
        if not self.has_momentum:
            return limit
        before, after = (self.eta, 1.0) if self.momentum_after_eta else (1.0, self.eta)
        mean = before * limit.preconditioner * here.gradient
        return limit_with_momentum(limit, mean, self.velocity, self.momentum, self.nesterov, after)


def starts_settled(starts_exact: bool, burn_in: float, beta: float) -> Truth:
    """Whether v starts as near to its mean as a moving average ever is, within a factor of two."""
    return np.logical_or(starts_exact, burn_in * (1 - beta) >= 0.5)


def read_init(init: float | str, burn_in: float) -> tuple[bool, float]:
    """Whether v starts at the true second moment; and the number that it starts at otherwise."""
    if burn_in > 0 and init not in ("zero", 0):
        raise InputError("init and burn_in both set v at the start; give one of them")
    if isinstance(init, str):
        return init == "exact", 0.0
    return False, init
