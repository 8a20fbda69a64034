"""Normal noise."""

from dataclasses import replace

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.matrices import times
from saddlesim.components.parameters import require_dense
from saddlesim.noise.scaled import ScaledNoise


class Gaussian(ScaledNoise, name="gaussian"):
    """Normal noise.

    With `cov = "hessian"` the covariance is std^2 |H(x)|, where |H| is the Hessian with each eigenvalue
    made positive. A vector `std` then scales each coordinate of a draw.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(std=[1, 0.1]), max_steps=1000)
    """

    std = ScaledNoise.std  # stated again, so that it stays the first parameter
    cov = replace(
        ScaledNoise.cov, doc='the covariance, in place of std; or "hessian", for std^2 |H(x)|', words=("hessian",)
    )

    symmetric = True
    follows_hessian = False

    def prepare(self) -> None:
        self.follows_hessian = isinstance(self.cov, str)
        if self.follows_hessian:
            self.mixing = None
        else:
            super().prepare()

    def _power_of_hessian(self, x: Array, power: float) -> Array:
        """|H(x)|^power, or its diagonal if the rest is zero."""
        if self.landscape.separable:
            return np.abs(self.landscape.hessian_at(x)) ** power
        require_dense(self.d, 'cov = "hessian"')
        eigenvalues, V = np.linalg.eigh(self.landscape.hessian_at(x))
        return (V * np.abs(eigenvalues) ** power) @ V.T

    def sample(self, x: Array, random: Random) -> Array:
        if not self.follows_hessian:
            return super().sample(x, random)
        return self.std * times(self._power_of_hessian(x, 0.5), self.standard(random))

    def covariance(self, x: Array) -> Array:
        if not self.follows_hessian:
            return super().covariance(x)
        size = self._power_of_hessian(x, 1)
        return size * (self.std**2 if size.ndim == 1 else np.outer(self.std, self.std))

    def standard(self, random: Random) -> Array:
        return random.standard_normal(self.d)

    def largest_kurtosis(self) -> Real:
        return 3.0
