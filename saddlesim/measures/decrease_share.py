"""How often an adaptive step size grows."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.measures.decreases import Decreases

_ROUNDING = 1e-14  # a smaller relative fall is not counted


class DecreaseShare(Decreases, name="decrease_share"):
    """How often sqrt(v_t) / eta_t falls: the share of steps and coordinates.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.Adam(0.01), measures="decrease_share", max_steps=1000)
    """

    def count(self, fall: Array) -> Array:
        return np.where(fall > _ROUNDING * self.previous, 1.0, 0.0)

    def result(self, steps: Array) -> Real:
        return self.total / (steps - 1)
