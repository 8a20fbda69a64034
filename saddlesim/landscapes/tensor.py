"""Orthogonal decomposition of a fourth-order tensor."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components import portable
from saddlesim.components.parameters import Variables, size
from saddlesim.errors import InputError
from saddlesim.landscapes.sampled import Sampled


class TensorDecomposition(Sampled, name="tensor_decomposition"):
    """f = |sum a_i^(x4) - sum u_i^(x4)|^2, where the a_i are the axes and a sample is one of them.

    v^(x4) is the fourth tensor power of v, and x holds the vectors u_i in turn. Multiplied out, with n
    components, f = n - 2 sum_ij (u_i.a_j)^4 + sum_ij (u_i.u_j)^4. It is 0 where the u_i are the a_i, in any
    order and with any signs.

    The origin is flat, and the sampling noise cannot break the symmetry of the other saddles, so the u_i
    start orthogonal, in general position.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.TensorDecomposition(components=2)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), start="random", max_steps=1000)
    """

    components = size(3, "how many a_i there are; d is its square", "[1, 64]")

    def dimension(self, variables: Variables) -> int:
        return self.early("components", variables) ** 2

    def prepare(self) -> None:
        if self.d != self.components**2:
            raise InputError("d must be the square of components")

    def _weighted_value(self, x: Array, weights: Real) -> Real:
        U = x.reshape(self.components, -1)
        return self.components - 2 * np.sum(weights * U**4) + np.sum((U @ U.T) ** 4)

    def _weighted_gradient(self, x: Array, weights: Real) -> Array:
        U = x.reshape(self.components, -1)
        return 8 * np.ravel((U @ U.T) ** 3 @ U - weights * U**3)

    def value(self, x: Array) -> Real:
        return self._weighted_value(x, 1.0)

    def gradient(self, x: Array) -> Array:
        return self._weighted_gradient(x, 1.0)

    def draw(self, t: Real, random: Random) -> Array:
        """A weight for each axis: how often it was drawn, scaled to a mean of 1."""
        n = self.components
        drawn = np.floor(n * random.random((self.batch, 1)))
        one_hot = 1.0 * (drawn == np.arange(n))
        return np.sum(one_hot, axis=0) * (n / self.batch)

    def batch_value(self, x: Array, batch: Array) -> Real:
        return self._weighted_value(x, batch)

    def batch_gradient(self, x: Array, batch: Array) -> Array:
        return self._weighted_gradient(x, batch)

    def covariance(self, x: Array) -> Array:
        """Only the term -8 weights U^3 is random, and one sample's weights have the covariance n I - 1."""
        n = self.components
        of_weights = np.tile(n * np.eye(n) - 1, (n, n))
        return 64 / self.batch * of_weights * np.outer(x**3, x**3)

    def default_start(self) -> Array:
        patternless = np.cos(np.arange(1, self.d + 1) ** 2)  # and the same for every seed
        orthogonal = portable.orthonormal_columns(patternless.reshape(self.components, -1))
        return 0.8 * orthogonal.ravel()

    def default_minimiser(self) -> Array:
        return np.eye(self.components).ravel()
