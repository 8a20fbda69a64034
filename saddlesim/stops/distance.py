"""Stop once a run has gone far enough from its start."""

import numpy as np

from saddlesim.arrays import Array, Truth
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import NOT_NEGATIVE, REQUIRED, number, vector
from saddlesim.components.reach import Reach
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError


class Distance(Stop, name="distance"):
    """|x - start| >= radius, or the same along one direction.

    Examples
    --------
    >>> import saddlesim as ss
    >>> rule = ss.Distance(0.3, direction=[0, 1])
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian([1, 0.1]), stop=rule)
    """

    radius = number(REQUIRED, "the distance from the start", NOT_NEGATIVE)
    direction = vector(None, "measure along this line, either way; it turns with the landscape")

    origin: Array

    def prepare(self) -> None:
        if self.direction is not None:
            if not self.direction.any():
                raise InputError("direction: must not be zero")
            self.direction = self.direction / np.linalg.norm(self.direction)

    def initial_state(self, here: Iterate) -> State:
        return {"origin": here.x}

    def met(self, here: Iterate) -> Truth:
        moved = here.x - self.origin
        if self.direction is None:
            return moved @ moved >= self.radius**2
        return np.abs(moved @ here.turned(self.direction)) >= self.radius

    def is_out_of_reach(self, here: Iterate, reach: Reach) -> Truth:
        moved = here.x - self.origin
        if self.direction is None:
            return moved @ moved - 2 * reach.least(-moved) + reach.radius**2 < self.radius**2
        line = here.turned(self.direction)
        return (moved @ line + reach.least(line) > -self.radius) & (moved @ line - reach.least(-line) < self.radius)
