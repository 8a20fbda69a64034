"""Random starts."""

from dataclasses import dataclass

import numpy as np

from saddlesim.arrays import Array, Random


def in_ball(random: Random, d: int) -> Array:
    """Uniform in the unit ball: a point on a sphere in d + 2 dimensions, less two coordinates."""
    z = random.standard_normal(d + 2)
    return z[:d] / np.linalg.norm(z)


@dataclass
class Scatter:
    """How each run's start differs from the cell's."""

    random: str  # "ball" or "gaussian"
    size: float  # the radius or the deviation

    def draw(self, random: Random, d: int) -> Array:
        return self.size * (in_ball(random, d) if self.random == "ball" else random.standard_normal(d))
