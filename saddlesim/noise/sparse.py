"""Noise that is mostly zero."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.parameters import (
    number,
)
from saddlesim.noise.scaled import ScaledNoise


class Sparse(ScaledNoise, name="sparse"):
    """Each coordinate is normal with probability `density`, and otherwise zero.

    The normal draws are scaled up, so that the variance does not depend on the density.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Sparse(density=0.05), max_steps=1000)
    """

    symmetric = True

    density = number(0.1, "the chance that a coordinate is not zero", "(0, 1]")

    def prepare(self) -> None:
        super().prepare()
        self.gain = self.density**-0.5

    def standard(self, random: Random) -> Array:
        is_drawn = random.random(self.d) < self.density
        return np.where(is_drawn, self.gain * random.standard_normal(self.d), 0.0)

    def largest_kurtosis(self) -> Real:
        return 3 / self.density
