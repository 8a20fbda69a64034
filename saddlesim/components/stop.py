"""What a stop rule must define."""

from typing import TYPE_CHECKING

from saddlesim.components.component import Component
from saddlesim.tracing.primitives import Array

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate


class Stop(Component):
    """A test of each iterate: it ends the run or, as a milestone, notes the first step that passes."""

    kind = "stop"

    def met(self, here: "Iterate") -> Array:
        raise self.lacks("met")
