"""What a noise must or may define."""

from typing import TYPE_CHECKING, Any

from saddlesim.components.component import Component
from saddlesim.tracing.primitives import Array

if TYPE_CHECKING:
    pass


class Noise(Component):
    """What is added to the gradient at each step."""

    kind = "noise"
    follows_from = {"covariance": ("sample",)}

    def sample(self, x: Array, random: Any) -> Array:
        """One draw. `random` has a NumPy Generator's `standard_normal` and `random`."""
        raise self.lacks("sample")

    def covariance(self, x: Array) -> Array:
        """The covariance matrix of a draw, or its diagonal if the rest is zero."""
        raise self.lacks("covariance")
