"""Stop once f has fallen far enough."""

from saddlesim.arrays import Truth
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import REQUIRED, number
from saddlesim.components.reach import Reach
from saddlesim.components.stop import Stop


class ValueBelow(Stop, name="value_below"):
    """f(x) < f.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian([1, 0.1]), stop=ss.ValueBelow(-0.005))
    """

    f = number(REQUIRED, "the value to fall below")

    def met(self, here: Iterate) -> Truth:
        return here.f < self.f

    def is_out_of_reach(self, here: Iterate, reach: Reach) -> Truth:
        return here.f + reach.least_change_of_f(here.gradient) >= self.f
