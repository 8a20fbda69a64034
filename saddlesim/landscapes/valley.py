"""What the landscapes for the study of tau have in common."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.landscape import Landscape


class Valley(Landscape):
    """f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others.

    A subclass defines h by `profile`, and says in `bottom` where it is least.
    """

    separable = True
    smooth = True

    def profile(self, y: Real) -> tuple[Real, Real, Real]:
        """h and its first two derivatives."""
        raise NotImplementedError

    def bottom(self) -> float:
        """A y where h is least."""
        raise NotImplementedError

    def value(self, x: Array) -> Real:
        bowl = 0.5 * np.sum(x[:-1] ** 2)
        height, _, _ = self.profile(x[-1])
        return bowl + height

    def gradient(self, x: Array) -> Array:
        z = x[:-1]
        _, slope, _ = self.profile(x[-1])
        return np.concatenate([z, [slope]])

    def hessian_at(self, x: Array) -> Array:
        _, _, curvature = self.profile(x[-1])
        return np.concatenate([np.ones(self.d - 1), [curvature]])

    def default_minimiser(self) -> Array:
        return np.append(np.zeros(self.d - 1), self.bottom())
