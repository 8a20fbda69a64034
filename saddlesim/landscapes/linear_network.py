"""A deep linear network with one unit in each layer."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.landscapes.sampled import Sampled


class LinearNetwork(Sampled, name="linear_network"):
    """f = (1 - w_1 ... w_d)^2, the mean of (s - w_1 ... w_d s)^2 over standard normal inputs s.

    x holds the weights w. At the saddle 0 the Hessian's eigenvalues are 2 and -2 for d = 2, and all 0 for a
    deeper network. The sampling noise vanishes there, so every weight starts at 0.1.

    Parameters
    ----------
    d : int, default 2
        The number of layers.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.LinearNetwork(d=3)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), start=0.1, max_steps=1000)
    """

    def value(self, x: Array) -> Real:
        return (1 - np.prod(x)) ** 2

    def draw(self, t: Real, random: Random) -> Real:
        """The loss depends on a batch only through the mean of s^2."""
        return np.sum(random.standard_normal(self.batch) ** 2) / self.batch

    def batch_value(self, x: Array, batch: Real) -> Real:
        return batch * self.value(x)

    def covariance(self, x: Array) -> Array:
        """A sample's gradient is s^2 g, and s^2 has the variance 2."""
        g = self.gradient(x)
        return 2 / self.batch * np.outer(g, g)

    def default_start(self) -> Array:
        return np.full(self.d, 0.1)

    def default_minimiser(self) -> Array:
        return np.ones(self.d)
