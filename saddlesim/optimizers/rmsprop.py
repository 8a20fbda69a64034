"""RMSProp: diagonal, full-matrix and idealised (Staib et al., 2019, arXiv:1901.09149)."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import DECAY, NOT_NEGATIVE, ByConvention, count, flag, number, number_or_word, rate
from saddlesim.errors import InputError
from saddlesim.optimizers.adaptive import Adaptive, average, memory
from saddlesim.optimizers.momentum import WithMomentum
from saddlesim.tracing.primitives import Array


class _Whitening(Adaptive):
    eta = 0.01
    eps_inside = Adaptive.eps_inside.with_default(ByConvention(torch=False, optax=True, paper=True))

    def ideal(self, here: Iterate) -> Array:
        return self.inverse(self.target(here))


class _MovingAverage(_Whitening):
    beta = rate(ByConvention(torch=0.99, optax=0.9, paper=0.99), "the decay of the average v", DECAY)
    init = number_or_word(
        "zero", "v at the start: zero, exact (the true G) or a number", NOT_NEGATIVE, words=("zero", "exact")
    )
    burn_in = count(0, "start v at the mean of this many samples, which are not steps", NOT_NEGATIVE)

    def prepare(self) -> None:
        super().prepare()
        if self.burn_in and self.init not in ("zero", 0):
            raise InputError("init and burn_in both set v at the start; give one of them")

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        if self.init == "exact":
            return {"v": self.second_moment(here)}
        return {"v": self.identity() * (0 if self.init == "zero" else self.init)}

    def lag(self) -> float:
        return memory(self.beta, from_zero=not (self.burn_in or self.init == "exact"))

    def burn_in_samples(self) -> float:
        return self.burn_in

    def absorb(self, g: Array) -> None:
        self.v = self.v + self.square(g) / self.burn_in

    def direction(self, g: Array, here: Iterate) -> Array:
        self.v = average(self.v, self.square(g), self.beta)
        return self.divide(g, self.estimate(here))


class RMSProp(WithMomentum, _MovingAverage, name="rmsprop"):
    """v <- beta v + (1 - beta) g^2, then x <- x - eta g / (v^power + eps)."""

    power = number(0.5, "the power of v; 0 gives SGD", NOT_NEGATIVE)
    centered = flag(False, "divide by the variance of g: take the square of its average from v")
    momentum_after_eta = flag(ByConvention(torch=False, optax=True, paper=False), "momentum sums steps, not directions")
    mean: Array

    def prepare(self) -> None:
        super().prepare()
        self.is_square_root = self.power == 0.5  # which is several times faster

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        mean = here.gradient if self.init == "exact" else np.zeros(self.d)
        return super().initial_state(here) | ({"mean": mean} if self.centered else {})

    def absorb(self, g: Array) -> None:
        super().absorb(g)
        if self.centered:
            self.mean = self.mean + g / self.burn_in

    def root(self, v: Array) -> Array:
        return v ** (0.5 if self.is_square_root else self.power)

    def estimate(self, here: Iterate) -> Array:
        return np.maximum(self.v - self.mean**2, 0) if self.centered else self.v

    def target(self, here: Iterate) -> Array:
        return here.variance if self.centered else self.second_moment(here)

    def step(self, g: Array, here: Iterate) -> Array:
        if self.centered:
            self.mean = average(self.mean, g, self.beta)
        u, eta = self.direction(g, here), self.step_size(here)
        return self.accelerate(eta * u) if self.momentum_after_eta else eta * self.accelerate(u)

    def ideal(self, here: Iterate) -> Array:
        return super().ideal(here) / (1 - self.momentum)


class FullRMSProp(_MovingAverage, name="full_rmsprop"):
    """V <- beta V + (1 - beta) g g', then x <- x - eta (V^(1/2) + eps I)^(-1) g."""

    diagonal = False


class IdealRMSProp(_Whitening, name="ideal_rmsprop"):
    """x <- x - eta (G^(1/2) + eps I)^(-1) g, with the true G(x) = E[g g']."""

    diagonal = flag(False, "use only the diagonal of G")

    def estimate(self, here: Iterate) -> Array:
        return self.target(here)

    def direction(self, g: Array, here: Iterate) -> Array:
        return self.divide(g, self.estimate(here))
