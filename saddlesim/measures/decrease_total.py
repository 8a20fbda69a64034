"""How far an adaptive step size grows."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.measures.decreases import Decreases


class DecreaseTotal(Decreases, name="decrease_total"):
    """How far sqrt(v_t) / eta_t falls: the sum of its falls, as a mean over coordinates.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.Adam(0.01), measures="decrease_total", max_steps=1000)
    """

    def count(self, fall: Array) -> Array:
        return np.maximum(fall, 0)

    def result(self, steps: Array) -> Real:
        return self.total
