"""How well a moving average estimates the preconditioner."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.optimizers.adaptive import Adaptive
from saddlesim.tracing.primitives import Array, eigh


class EstimationError(Measure, name="estimation_error"):
    """The root mean square of the operator norm of Ahat - A(x); null for a method with no Ahat."""

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"total": 0.0}

    def observe(self, here: Iterate, optimizer: Any) -> None:
        if not isinstance(optimizer, Adaptive):
            self.total: Array = np.nan
            return
        error = optimizer.inverse(optimizer.estimate(here)) - optimizer.inverse(optimizer.target(here))
        self.total += np.max((error if optimizer.diagonal else eigh(error)[0]) ** 2)

    def result(self, steps: np.ndarray) -> np.ndarray:
        return np.sqrt(self.total / steps)
