"""Noise of random signs."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.noise.scaled import ScaledNoise


class Rademacher(ScaledNoise, name="rademacher"):
    """Plus or minus one, in each coordinate.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Rademacher(std=0.5), max_steps=1000)
    """

    symmetric = True

    def standard(self, random: Random) -> Array:
        return np.where(random.random(self.d) < 0.5, -1.0, 1.0)

    def largest_kurtosis(self) -> Real:
        return 3.0  # a sum of many signs is normal
