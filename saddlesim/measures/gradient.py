"""The quantity that non-convex convergence rates bound."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.tracing.primitives import Array


class MeanSquaredGradient(Measure, name="mean_squared_gradient"):
    """The mean of |grad f|^2 over a run's steps."""

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"total": 0.0}

    def observe(self, here: Iterate, optimizer: Any) -> None:
        self.total: Array = self.total + here.grad_norm_squared

    def result(self, steps: np.ndarray) -> np.ndarray:
        return self.total / steps
