"""Phase retrieval with Gaussian measurements."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components import portable
from saddlesim.components.parameters import vector
from saddlesim.errors import InputError
from saddlesim.landscapes.sampled import Sampled


class PhaseRetrieval(Sampled, name="phase_retrieval"):
    """f = (3|x|^4 - 2|x|^2 - 4 (x.z)^2 + 3) / 4, the mean of ((a.x)^2 - (a.z)^2)^2 / 4 over normal a.

    The task is to recover the unit vector z, up to its sign, from the squares of its random projections.
    Runs start on the ring of saddles, where x is orthogonal to z and |x|^2 = 1/3.

    Parameters
    ----------
    d
        The dimension, unless `signal` is a list. It must be 2 or more, and by default is 2.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.PhaseRetrieval(signal=[3, 4])
    >>> result = ss.simulate(landscape, ss.SGD(1e-3), start="random", max_steps=1000)
    """

    signal = vector("1 if i == d else 0", "the direction of z, whose length is 1")

    def prepare(self) -> None:
        if self.d < 2 or not self.signal.any():
            raise InputError("it needs d of 2 or more, and a signal that is not zero")
        self.z = self.signal / portable.norm(self.signal)

    def value(self, x: Array) -> Real:
        xx, xz = x @ x, x @ self.z
        return 0.75 * xx**2 - 0.5 * xx - xz**2 + 0.75

    def draw(self, t: Real, random: Random) -> Array:
        """A row for each measurement a."""
        return random.standard_normal((self.batch, self.d))

    def batch_value(self, x: Array, batch: Array) -> Real:
        residuals = (batch @ x) ** 2 - (batch @ self.z) ** 2
        return np.sum(residuals**2) / (4 * self.batch)

    def covariance(self, x: Array) -> Array:
        """By Stein's lemma, from the moments of a.x and a.z."""
        z = self.z
        xx, xz = x @ x, x @ z
        g = self.gradient(x)
        second_moment = (
            (15 * xx**3 - 6 * xx**2 + 3 * xx + (12 - 24 * xx) * xz**2) * np.eye(self.d)
            + (90 * xx**2 - 24 * xx - 48 * xz**2 + 6) * np.outer(x, x)
            + (24 - 48 * xx) * xz * (np.outer(x, z) + np.outer(z, x))
            + (12 * xx - 12 * xx**2 + 24 * xz**2) * np.outer(z, z)
        )
        return (second_moment - np.outer(g, g)) / self.batch

    def default_start(self) -> Array:
        """The saddle nearest to the axis that has the least of z."""
        index = np.argmin(np.abs(self.z))
        axis = np.zeros(self.d)
        axis[index] = 1
        orthogonal = axis - self.z[index] * self.z
        return orthogonal / portable.norm(orthogonal) / np.sqrt(3)

    def default_minimiser(self) -> Array:
        return self.z
