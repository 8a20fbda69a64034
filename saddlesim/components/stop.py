"""What a stop rule must define."""

from typing import TYPE_CHECKING, ClassVar

from saddlesim.arrays import Truth
from saddlesim.components.component import Component
from saddlesim.components.inheritance import ANY_HELPER
from saddlesim.components.parameters import size
from saddlesim.components.reach import Reach

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate


class Stop(Component):
    """A test of each iterate. It ends the run or, as a milestone, notes the first step that passes.

    Parameters
    ----------
    every
        Test only the iterates after 0, `every`, 2 `every`, ... steps. `met` is not called for the others.

    Examples
    --------
    >>> import saddlesim as ss
    >>> class Crossed(ss.Stop):
    ...     def met(self, here):
    ...         return here.x[0] < 0
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(), start=0.5, stop=Crossed())
    """

    kind = "stop"
    follows_from = {"is_out_of_reach": ("met", ANY_HELPER)}
    tests_curvature: ClassVar[bool] = False  # so rows get their `lambda_min`, however large the data

    every = size(1, "test only each n-th iterate, from the start on", "[1, 1e15]")

    def met(self, here: Iterate) -> Truth:
        """Whether this iterate passes the test."""
        raise self.lacks("met")

    def is_out_of_reach(self, here: Iterate, reach: Reach) -> Truth:
        """Whether the rule is met neither here nor anywhere within the reach of a leap. Only leaps need it.

        A false answer is always safe: the leap is shortened, and at last gives way to exact steps.
        """
        raise self.lacks("is_out_of_reach")
