"""Stop once a run has left the saddle."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import NOT_NEGATIVE, REQUIRED, number, vector
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.tracing.primitives import Array


class ValueBelow(Stop, name="value_below"):
    """f(x) < f."""

    f = number(REQUIRED, "the value to fall below")

    def met(self, here: Iterate) -> Array:
        return here.f < self.f


class Distance(Stop, name="distance"):
    """|x - start| >= radius, or the same along one direction."""

    radius = number(REQUIRED, "the distance from the start", NOT_NEGATIVE)
    direction = vector(None, "measure along this line, either way; it turns with the landscape")
    origin: Array

    def prepare(self) -> None:
        if self.direction is not None:
            if not self.direction.any():
                raise InputError("direction: must not be zero")
            self.direction = self.direction / np.linalg.norm(self.direction)

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        return {"origin": here.local_x}

    def met(self, here: Iterate) -> Array:
        moved = here.local_x - self.origin
        return (
            moved @ moved >= self.radius**2 if self.direction is None else np.abs(moved @ self.direction) >= self.radius
        )
