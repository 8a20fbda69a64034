"""Sharpness-aware minimisation."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import NOT_NEGATIVE, flag, rate


class SAM(Optimizer, name="sam"):
    """x <- x - eta g(x + rho g / |g|), where both gradients see the same batch and the same noise.

    Sharpness-aware minimisation. A step costs two gradients.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SAM(eta=0.01, rho=0.1), noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 1e-3
    rho = rate(0.05, "the length of the ascent", NOT_NEGATIVE)
    normalized = flag(True, "divide the ascent by |g|; without that, it is rho g")

    def direction(self, g: Array, here: Iterate) -> Array:
        length = np.linalg.norm(g) if self.normalized else 1.0
        ascent = np.where(length > 0, self.rho / length, 0.0) * g
        return here.g_at(here.x + ascent)
