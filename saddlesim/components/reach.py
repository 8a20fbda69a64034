"""Where a run may go during a leap, for a rule that must know whether it could be met on the way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.components.matrices import diagonal, diagonal_of_sandwich, times


@dataclass(eq=False)
class Reach:
    """Bounds on the move from `here.x` at every step of a leap. They fail with a chance too small to shift the times.

    `Stop.is_out_of_reach` gets one, and most rules need only `least` or `radius`. Like `here`, it is in the
    optimizer's frame. The move is `modes @ y`, and near `here` each entry of y relaxes at its own rate.

    Attributes
    ----------
    modes
        A matrix with a column for each mode, or its diagonal.
    curvatures
        The second derivative of f along each of those columns.
    mean, covariance
        Of y at the end of the leap. The covariance may be given by its diagonal.
    deviations
        How many standard deviations the bounds allow for.
    is_slow
        For each mode, whether it has yet to relax at the end of the leap.
    """

    modes: Array
    curvatures: Array
    mean: Array
    covariance: Array
    deviations: Real
    is_slow: Truth

    def least(self, direction: Array) -> Real:
        """A lower bound on `direction @ move`."""
        weights = times(self.modes.T, direction)
        variance = np.maximum(weights @ times(self.covariance, weights), 0)
        return np.sum(np.minimum(weights * self.mean, 0)) - self.deviations * np.sqrt(variance)

    @property
    def radius(self) -> Real:
        """An upper bound on the length of the move."""
        drift = times(np.abs(self.modes), np.abs(self.mean))
        variance = np.sum(diagonal_of_sandwich(self.modes, self.covariance))
        return np.sqrt(drift @ drift) + self.deviations * np.sqrt(np.maximum(variance, 0))

    @cached_property
    def ranges(self) -> tuple[Array, Array]:
        """The lower and the upper bound on each entry of y."""
        spread = self.deviations * np.sqrt(np.maximum(diagonal(self.covariance), 0))
        return np.minimum(self.mean, 0) - spread, np.maximum(self.mean, 0) + spread

    def slow_part(self, gradient: Array) -> Array:
        """A direction along which the gradient changes only with the slow modes, and is positive now."""
        return times(self.modes, np.where(self.is_slow, times(self.modes.T, gradient), 0))

    def least_change_of_f(self, gradient: Array) -> Real:
        """A lower bound on f's quadratic model, less its present value."""
        low, high = self.ranges
        slopes, curvatures = times(self.modes.T, gradient), self.curvatures
        bottom = np.clip(-slopes / np.where(curvatures > 0, curvatures, np.inf), low, high)
        at_low, at_high, at_bottom = (slopes * y + curvatures * y**2 / 2 for y in (low, high, bottom))
        mode_by_mode = np.sum(np.minimum(np.minimum(at_low, at_high), at_bottom))
        # The worst cases of many modes do not come together, so far from a minimum this bound is the better one.
        along_the_slope = self.least(gradient) + np.sum(np.minimum(curvatures, 0) * np.maximum(low**2, high**2)) / 2
        return np.maximum(mode_by_mode, along_the_slope)
