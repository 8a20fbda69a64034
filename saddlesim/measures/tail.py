"""Where a run settles."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.parameters import Variables
from saddlesim.tracing.primitives import Array, when


class TailF(Measure, name="tail_f"):
    """The mean of f over the last tenth of max_steps; null if the run ended sooner."""

    last: float
    before: float
    total: Array
    lost: Array

    def resolve(self, variables: Variables) -> "TailF":
        resolved = super().resolve(variables)
        resolved.last = float(variables["max_steps"])
        resolved.before = resolved.last - np.ceil(resolved.last / 10)
        return resolved

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"total": 0.0, "lost": 0.0}

    def observe(self, here: Iterate, optimizer: Any) -> None:
        # Kahan's summation: tail_f - f_star is often far below the rounding of a plain sum.
        term = when(here.t > self.before, lambda: here.f) + self.lost
        self.total, self.lost = (total := self.total + term), term - (total - self.total)

    def result(self, steps: np.ndarray) -> np.ndarray:
        return np.where(steps == self.last, self.total / (self.last - self.before), np.nan)
