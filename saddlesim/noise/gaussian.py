"""Normal noise."""

from saddlesim.arrays import Array, Random, Real
from saddlesim.noise.scaled import ScaledNoise


class Gaussian(ScaledNoise, name="gaussian"):
    """Normal noise.

    Parameters
    ----------
    std : float, vector or formula in x, default 1
        The deviation of each coordinate.
    cov : matrix, optional
        The covariance, in place of `std`.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(std=[1, 0.1]), max_steps=1000)
    """

    symmetric = True

    def standard(self, random: Random) -> Array:
        return random.standard_normal(self.d)

    def largest_kurtosis(self) -> Real:
        return 3.0
