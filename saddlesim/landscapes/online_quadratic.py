"""Quadratic losses that change at each step, for the study of regret."""

from typing import Any

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import NOT_NEGATIVE, number, vector
from saddlesim.tracing.primitives import Array


class OnlineQuadratic(Landscape, name="online_quadratic"):
    """f_t = sum (x_i - y_i)^2 / 2 over the coordinates that step t sees, with y = centre +- scatter.

    With no scatter every loss is least at the centre, which is called interpolation.
    """

    separable = sampled = True

    centre = vector(0.5, "the mean of y")
    scatter = number(0.5, "how far each y lies from the centre, to one side or the other", NOT_NEGATIVE)
    frequency = vector(1.0, "the chance that a step sees each coordinate", "[0, 1]")

    def value(self, x: Array) -> Array:
        return np.sum(self.frequency * ((x - self.centre) ** 2 + self.scatter**2)) / 2

    def draw(self, t: Array, random: Any) -> tuple[Array, Array]:
        u = random.random(self.d)
        return u < self.frequency, self.centre + np.where(2 * u < self.frequency, self.scatter, -self.scatter)

    def batch_value(self, x: Array, batch: tuple[Array, Array]) -> Array:
        seen, y = batch
        return np.sum(seen * (x - y) ** 2) / 2

    def covariance(self, x: Array) -> Array:
        return self.frequency * ((1 - self.frequency) * (x - self.centre) ** 2 + self.scatter**2)

    def default_minimiser(self) -> np.ndarray:
        return self.project(self.centre)
