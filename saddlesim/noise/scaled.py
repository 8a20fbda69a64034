"""Noise that is a standard draw, scaled by `std` or `cov`."""

import numpy as np

from saddlesim.arrays import Array, Random
from saddlesim.components import portable
from saddlesim.components.noise import Noise
from saddlesim.components.parameters import NOT_NEGATIVE, matrix, symmetric, vector_of_x
from saddlesim.errors import InputError

_ROUNDING = 1e-10  # how far below zero an eigenvalue of cov may be, as a share of the largest


def _mixing_matrix(cov: Array) -> Array | None:
    """The symmetric root of a covariance; None if it is diagonal, so that no coordinates are mixed."""
    values, vectors = portable.eigh(cov)
    least, largest = values[0], values[-1]
    if least < -_ROUNDING * largest or np.diag(cov).min() < 0:
        raise InputError(f"cov: must be positive semi-definite, but has the eigenvalue {least:.3g}")
    if np.array_equal(cov, np.diag(np.diag(cov))):
        return None
    values[values < len(cov) * np.finfo(float).eps * largest] = 0  # rounding would leak 1e-8 into a null space
    return np.einsum("ik,jk->ij", vectors * np.sqrt(values), vectors)


class ScaledNoise(Noise):
    """The base of noises that scale a draw with zero mean and identity covariance. A subclass defines `standard`.

    Examples
    --------
    >>> import saddlesim as ss
    >>> class Uniform(ss.ScaledNoise):
    ...     def standard(self, random):
    ...         return 12**0.5 * (random.random(self.d) - 0.5)
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=Uniform(std=[1, 0.1]), max_steps=1000)
    """

    std = vector_of_x(1.0, "the deviation of each coordinate; it may depend on x", NOT_NEGATIVE)
    cov = matrix(None, "the covariance, in place of std")

    mixing: Array | None

    def standard(self, random: Random) -> Array:
        """One draw with zero mean and identity covariance."""
        raise self.lacks("standard")

    def prepare(self) -> None:
        self.mixing = None
        if self.cov is None:
            return
        if "std" in self.given:
            raise InputError("give either std or cov")
        self.cov = symmetric("cov", self.cov)
        self.mixing = _mixing_matrix(self.cov)
        self.std = np.sqrt(np.diag(self.cov))

    def sample(self, x: Array, random: Random) -> Array:
        z = self.standard(random)
        return self.std * z if self.mixing is None else self.mixing @ z

    def covariance(self, x: Array) -> Array:
        if self.cov is None or self.mixing is None:
            return np.broadcast_to(self.std**2, (self.d,))
        return self.cov
