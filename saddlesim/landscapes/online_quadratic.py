"""Quadratic losses that change at each step, for the study of regret."""

import numpy as np

from saddlesim.arrays import Array, Random, Real, Truth
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import NOT_NEGATIVE, number, vector


class OnlineQuadratic(Landscape, name="online_quadratic"):
    """f_t = sum (x_i - y_i)^2 / 2 over the coordinates that step t sees, with y = centre +- scatter.

    f is the mean loss. With no scatter every loss is least at the centre, which is called interpolation.
    A low frequency makes the gradients sparse.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.OnlineQuadratic(d=4, frequency="1 / i")
    >>> result = ss.simulate(landscape, ss.AdaGrad(0.1), measures="regret", max_steps=1000)
    """

    separable = True
    smooth = True
    sampled = True
    cheap_gradient = True

    centre = vector(0.5, "the mean of y")
    scatter = number(0.5, "how far each y lies from the centre, to one side or the other", NOT_NEGATIVE)
    frequency = vector(1.0, "the chance that a step sees each coordinate", "[0, 1]")

    def value(self, x: Array) -> Real:
        return np.sum(self.frequency * ((x - self.centre) ** 2 + self.scatter**2)) / 2

    def draw(self, t: Real, random: Random) -> tuple[Truth, Array]:
        """Which coordinates the step sees, and y."""
        u = random.random(self.d)
        seen = u < self.frequency
        # Where a coordinate is seen, u is uniform below its frequency, so the same draw can choose the side.
        y = self.centre + np.where(2 * u < self.frequency, self.scatter, -self.scatter)
        return seen, y

    def batch_value(self, x: Array, batch: tuple[Truth, Array]) -> Real:
        seen, y = batch
        return np.sum(seen * (x - y) ** 2) / 2

    def covariance(self, x: Array) -> Array:
        return self.frequency * ((1 - self.frequency) * (x - self.centre) ** 2 + self.scatter**2)

    def default_minimiser(self) -> Array:
        return self.project(self.centre)
