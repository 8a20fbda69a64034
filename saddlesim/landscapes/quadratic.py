"""A quadratic form."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import matrix, symmetric, vector
from saddlesim.errors import InputError

_ROUNDING = 1e-14  # an eigenvalue this far below 0, relative to the greatest, is taken for 0


class Quadratic(Landscape, name="quadratic"):
    """f = x'Hx / 2.

    If H has a negative eigenvalue, 0 is a saddle or a maximum, and there is no `f_star`.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Quadratic(curvature=[1, -0.1])
    >>> result = ss.simulate(landscape, ss.SGD(0.01), noise=ss.Gaussian(0.1), stop=ss.Distance(1))
    """

    smooth = True

    curvature = vector(None, "the diagonal of H, if the rest is zero")
    hessian = matrix(None, "all of H, which must be symmetric; give this or curvature")

    def prepare(self) -> None:
        if self.curvature is not None and self.hessian is None:
            self.H = self.curvature
        elif self.hessian is not None and self.curvature is None:
            self.H = symmetric("hessian", self.hessian)
        else:
            raise InputError("give either curvature or hessian")
        self.separable = self.H.ndim == 1

    def _H_times(self, x: Array) -> Array:
        return self.H * x if self.H.ndim == 1 else self.H @ x

    def value(self, x: Array) -> Real:
        return 0.5 * (x @ self._H_times(x))

    def gradient(self, x: Array) -> Array:
        return self._H_times(x)

    def hessian_at(self, x: Array) -> Array:
        return self.H

    def default_minimiser(self) -> Array | None:
        eigenvalues = self.H if self.H.ndim == 1 else np.linalg.eigvalsh(self.H)
        if eigenvalues.min() < -_ROUNDING * eigenvalues.max():
            return None
        return np.zeros(self.d)
