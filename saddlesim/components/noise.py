"""What a noise must or may define."""

from saddlesim.arrays import Array, Random
from saddlesim.components.component import Component


class Noise(Component):
    """What is added to the gradient at each step.

    A noise defines `sample`. `ideal_rmsprop`, `init = "exact"` and theory also need its `covariance`.
    One that is correlated in time names what it remembers in `initial_state`.

    Examples
    --------
    >>> import numpy as np
    >>> import saddlesim as ss
    >>> class Proportional(ss.Noise):
    ...     scale: float = 0.1
    ...
    ...     def sample(self, x, random):
    ...         return self.scale * x * random.standard_normal(self.d)
    ...
    ...     def covariance(self, x):
    ...         return (self.scale * x) ** 2
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=Proportional(), start=0.1, max_steps=1000)
    """

    kind = "noise"
    follows_from = {"covariance": ("sample",)}

    def sample(self, x: Array, random: Random) -> Array:
        """One draw at x, from the run's own stream."""
        raise self.lacks("sample")

    def covariance(self, x: Array) -> Array:
        """The covariance matrix of a draw, or its diagonal if the rest is zero."""
        raise self.lacks("covariance")
