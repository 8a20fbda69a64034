"""The online problem on which Adam ends at the worst point."""

from typing import Any

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import count, flag, number
from saddlesim.tracing.primitives import Array


class Reddi(Landscape, name="reddi"):
    """Linear losses with a rare large gradient and a frequent small one of the other sign.

    The counterexample of Reddi, Kale and Kumar (2018). f is the mean loss.
    """

    default_d = 1
    separable = sampled = True

    stochastic = flag(False, "spikes come at random, not at t = 1, period + 1, ...")
    spike = number(1010.0, "the rare gradient")
    usual = number(-10.0, "the gradient otherwise")
    period = count(101, "the steps between spikes, if they are not random", "[1, inf)")
    probability = number(0.01, "the chance of a spike, if they are random", "[0, 1]")
    box = Landscape.box.with_default([-1, 1])

    def prepare(self) -> None:
        self.share = self.probability if self.stochastic else 1 / self.period
        self.slope = self.usual + self.share * (self.spike - self.usual)

    def value(self, x: Array) -> Array:
        return self.slope * np.sum(x)

    def draw(self, t: Array, random: Any) -> Array:
        spiking = random.random(self.d) < self.probability if self.stochastic else (t - 1) % self.period == 0
        return np.where(spiking, self.spike, self.usual)

    def batch_value(self, x: Array, batch: Array) -> Array:
        return np.sum(batch * x)

    def covariance(self, x: Array) -> Array:
        """Over a period, if the spikes are not random."""
        return np.broadcast_to(self.share * (1 - self.share) * (self.spike - self.usual) ** 2, (self.d,))

    def default_minimiser(self) -> np.ndarray | None:
        if self.box is None:
            return None
        corner = self.box[0 if self.slope > 0 else 1]
        return corner if np.isfinite(corner).all() else None
