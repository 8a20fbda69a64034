"""What a noise must or may define."""

from typing import Self, cast

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.component import Component
from saddlesim.components.inheritance import ANY_HELPER
from saddlesim.components.landscape import Landscape
from saddlesim.errors import InputError


class Noise(Component):
    """What is added to the gradient at each step.

    A noise defines `sample`. `ideal_rmsprop`, `init = "exact"` and theory also need its `covariance`.
    One that is correlated in time names what it remembers in `initial_state`.
    One that depends on f or its derivatives reads them from `self.landscape`.
    Leaps need the `covariance` too. Under RMSProp and Adam they also need `symmetric` and `largest_kurtosis`.
    One with heavy tails can leap only if it states `largest_kurtosis` or `tail_index`.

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
    follows_from = {
        "covariance": ("sample",),
        "symmetric": ("sample", ANY_HELPER),
        "largest_kurtosis": ("sample", ANY_HELPER),
        "tail_index": ("sample", ANY_HELPER),
    }
    symmetric = False  # a draw is as likely as its negative

    _landscape = cast("Landscape | None", None)  # an annotation would declare a parameter

    @property
    def landscape(self) -> Landscape:
        """The cell's landscape, with `value`, `gradient` and `hessian_at`. It and x are in one frame."""
        if self._landscape is None:
            raise InputError("a noise has self.landscape only in sample, covariance and initial_state")
        return self._landscape

    def with_landscape(self, landscape: Landscape) -> Self:
        """Give a landscape to this copy of the noise, which is one from `at`."""
        self._landscape = landscape
        return self

    def sample(self, x: Array, random: Random) -> Array:
        """One draw at x, from the run's own stream."""
        raise self.lacks("sample")

    def covariance(self, x: Array) -> Array:
        """The covariance matrix of a draw, or its diagonal if the rest is zero."""
        raise self.lacks("covariance")

    def largest_kurtosis(self) -> Real:
        """A bound on E z^4 / (E z^2)^2, for a draw's part z along any direction. It is 3 for a normal."""
        return np.inf

    def tail_index(self) -> Real:
        """The power a, if the chance of a draw beyond z falls only as z^-a. It matters to leaps if it is at most 4."""
        return np.inf
