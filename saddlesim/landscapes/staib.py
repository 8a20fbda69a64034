"""The saddle of Staib et al. (2019)."""

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import vector
from saddlesim.tracing.primitives import Array


class Staib(Landscape, name="staib"):
    """f = sum(c x^2 / 2 + x^10): a saddle at 0, between walls."""

    separable = True

    curvature = vector("-0.1 if i == d else 1", "c, the Hessian's diagonal at 0")

    def value(self, x: Array) -> Array:
        return np.sum(x**2 * (0.5 * self.curvature + x**8))

    def gradient(self, x: Array) -> Array:
        return x * (self.curvature + 10 * x**8)

    def hessian_at(self, x: Array) -> Array:
        return self.curvature + 90 * x**8

    def default_minimiser(self) -> np.ndarray:
        return (np.maximum(-self.curvature, 0) / 10) ** (1 / 8)
