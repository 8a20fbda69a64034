"""What `decrease_share` and `decrease_total` have in common."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.optimizer import Optimizer
from saddlesim.optimizers.adaptive import Adaptive


class Decreases(Measure):
    """Watches sqrt(v_t) / eta_t, which the proof of Adam's regret needs never to fall (Reddi, Kale and Kumar, 2018).

    It is 1 / eta_t for a method that is not adaptive, and null for a full matrix.
    """

    previous: Array
    total: Real

    def count(self, fall: Array) -> Array:
        """What each coordinate adds to the total, given how far it fell in this step."""
        raise self.lacks("count")

    def initial_state(self, here: Iterate) -> State:
        return {"previous": np.zeros(self.d), "total": 0.0}

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        if not isinstance(optimizer, Adaptive):
            root = np.ones(self.d)
        elif optimizer.diagonal:
            root = optimizer.root(optimizer.estimate(here))
        else:
            self.total = np.nan
            return
        now = root / optimizer.eta
        self.total = self.total + np.mean(self.count(self.previous - now))
        self.previous = now
