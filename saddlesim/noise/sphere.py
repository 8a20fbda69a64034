"""Noise of a fixed length."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.noise.scaled import ScaledNoise

_TINY = 1e-300  # keeps a draw of zero from being divided by


class Sphere(ScaledNoise, name="sphere"):
    """Uniform on the sphere of radius sqrt(d).

    At that radius each coordinate has unit variance.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Sphere(std=0.5), max_steps=1000)
    """

    symmetric = True

    def standard(self, random: Random) -> Array:
        z = random.standard_normal(self.d)
        return z * np.sqrt(self.d / np.maximum(z @ z, _TINY))

    def largest_kurtosis(self) -> Real:
        return 3.0  # which it nears as d grows
