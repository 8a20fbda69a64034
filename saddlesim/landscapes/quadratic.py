"""A quadratic form."""

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import matrix, symmetric, vector
from saddlesim.errors import InputError
from saddlesim.tracing.primitives import Array


class Quadratic(Landscape, name="quadratic"):
    """f = x'Hx / 2."""

    curvature = vector(None, "the diagonal of H, if the rest is zero")
    hessian = matrix(None, "H")

    def prepare(self) -> None:
        if self.curvature is not None and self.hessian is None:
            self.H = self.curvature
        elif self.hessian is not None and self.curvature is None:
            self.H = symmetric("hessian", self.hessian)
        else:
            raise InputError("give either curvature or hessian")
        self.separable = self.H.ndim == 1

    def value(self, x: Array) -> Array:
        return 0.5 * (x @ Quadratic.gradient(self, x))

    def gradient(self, x: Array) -> Array:
        return self.H * x if self.H.ndim == 1 else self.H @ x

    def hessian_at(self, x: Array) -> Array:
        return self.H

    def default_minimiser(self) -> np.ndarray | None:
        spectrum = self.H if self.H.ndim == 1 else np.linalg.eigvalsh(self.H)
        return np.zeros(self.d) if spectrum.min() >= -1e-14 * spectrum.max() else None
