"""Whether a run that has reached the target stays there."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.stops.stationary import SecondOrder
from saddlesim.tracing.primitives import Array


class Staying(Measure, SecondOrder, name="staying"):
    """The share of later iterates that are second-order stationary, after the first; null if none is."""

    kind = "measure"

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return super().initial_state(here) | {"inside": 0.0, "since": 0.0}

    def observe(self, here: Iterate, optimizer: Any) -> None:
        self.inside: Array = self.inside + self.met(here)
        self.since: Array = self.since + (self.inside > 0)

    def result(self, steps: np.ndarray) -> np.ndarray:
        return np.where(self.since > 1, (self.inside - 1) / (self.since - 1), np.nan)
