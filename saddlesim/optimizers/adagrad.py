"""AdaGrad (Duchi, Hazan and Singer, 2011) and Adadelta (Zeiler, 2012)."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import DECAY, NOT_NEGATIVE, POSITIVE, ByConvention, flag, number, rate
from saddlesim.optimizers.adaptive import Adaptive, average
from saddlesim.tracing.primitives import Array


class AdaGrad(Adaptive, name="adagrad"):
    """v <- v + g^2, then x <- x - eta g / (sqrt(v) + eps)."""

    diagonal = flag(True, "false sums g g' and takes the matrix root")
    init = number(ByConvention(torch=0.0, optax=0.1, paper=0.0), "v at the start", NOT_NEGATIVE)
    eta = 0.01
    eps = Adaptive.eps.with_default(ByConvention(torch=1e-10, optax=1e-7, paper=1e-10))
    eps_inside = Adaptive.eps_inside.with_default(ByConvention(torch=False, optax=True, paper=False))

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"v": self.identity() * self.init}

    def direction(self, g: Array, here: Iterate) -> Array:
        self.v = self.v + self.square(g)
        return self.divide(g, self.v)


class FullAdaGrad(AdaGrad, name="full_adagrad"):
    """V <- V + g g', then x <- x - eta (V^(1/2) + eps I)^(-1) g."""

    diagonal = False


class Adadelta(Adaptive, name="adadelta"):
    """v and u average g^2 and step^2, and step = g sqrt(u + eps) / sqrt(v + eps)."""

    rho = rate(0.9, "the decay of both averages", DECAY)
    eps = number(1e-6, "it also sets the size of the first steps", POSITIVE)
    eta = 1.0
    eps_inside = True
    u: Array

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"v": np.zeros(self.d), "u": np.zeros(self.d)}

    def direction(self, g: Array, here: Iterate) -> Array:
        self.v = average(self.v, g * g, self.rho)
        step = self.divide(g * self.divisor(self.u), self.v)
        self.u = average(self.u, step * step, self.rho)
        return step
