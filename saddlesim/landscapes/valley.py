"""What the landscapes for the study of tau have in common."""

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.tracing.primitives import Array


class Valley(Landscape):
    """f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others."""

    separable = True

    def profile(self, y: Array) -> tuple[Array, Array, Array]:
        """h and its first two derivatives."""
        raise NotImplementedError

    def bottom(self) -> float:
        """A y where h is least."""
        raise NotImplementedError

    def default_minimiser(self) -> np.ndarray:
        return np.r_[np.zeros(self.d - 1), self.bottom()]

    def value(self, x: Array) -> Array:
        return 0.5 * np.sum(x[:-1] ** 2) + self.profile(x[-1])[0]

    def gradient(self, x: Array) -> Array:
        return np.concatenate([x[:-1], [self.profile(x[-1])[1]]])

    def hessian_at(self, x: Array) -> Array:
        return np.concatenate([np.ones(self.d - 1), [self.profile(x[-1])[2]]])
