"""What a stop rule must define."""

from typing import TYPE_CHECKING

from saddlesim.arrays import Truth
from saddlesim.components.component import Component

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate


class Stop(Component):
    """A test of each iterate. It ends the run or, as a milestone, notes the first step that passes.

    Examples
    --------
    >>> import saddlesim as ss
    >>> class Crossed(ss.Stop):
    ...     def met(self, here):
    ...         return here.x[0] < 0
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(), start=0.5, stop=Crossed())
    """

    kind = "stop"

    def met(self, here: Iterate) -> Truth:
        raise self.lacks("met")
