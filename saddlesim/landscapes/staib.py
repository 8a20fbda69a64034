"""The saddle of Staib et al. (2019)."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import vector


class Staib(Landscape, name="staib"):
    """f = sum(c x^2 / 2 + x^10): a saddle at 0, between walls.

    From Staib, Reddi, Kale, Kumar and Sra, "Escaping Saddle Points with Adaptive Gradient Methods"
    (ICML 2019, arXiv:1901.09149), where c = (1, -0.1).

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Staib(curvature=[1, -0.1])
    >>> result = ss.simulate(landscape, ss.RMSProp(1e-3), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(1e-3))
    """

    separable = True
    smooth = True

    curvature = vector("-0.1 if i == d else 1", "c, the Hessian's diagonal at 0")

    def value(self, x: Array) -> Real:
        return np.sum(x**2 * (0.5 * self.curvature + x**8))

    def gradient(self, x: Array) -> Array:
        return x * (self.curvature + 10 * x**8)

    def hessian_at(self, x: Array) -> Array:
        return self.curvature + 90 * x**8

    def default_minimiser(self) -> Array:
        return (np.maximum(-self.curvature, 0) / 10) ** (1 / 8)
