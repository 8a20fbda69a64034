"""What a measure must define."""

from typing import TYPE_CHECKING, Any

import numpy as np

from saddlesim.components.component import Component

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate


class Measure(Component):
    """A number for each run, accumulated over its steps."""

    kind = "measure"

    def observe(self, here: "Iterate", optimizer: Any) -> None:
        """Update the state. `here` is where the step began; the optimizer has seen its gradient."""
        raise self.lacks("observe")

    def result(self, steps: np.ndarray) -> np.ndarray:
        """The value for many runs, given each state attribute as an array over those runs."""
        raise self.lacks("result")
