"""Stop at a first-order stationary point of the true function."""

from saddlesim.arrays import Truth
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import NOT_NEGATIVE, REQUIRED, number
from saddlesim.components.stop import Stop


class FirstOrder(Stop, name="first_order"):
    """|grad f| <= tau.

    A point at which f or its gradient jumps has no gradient, and never passes.

    Parameters
    ----------
    tau : float
        The largest gradient norm.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.1), start=0.3, stop=ss.FirstOrder(1e-6))
    """

    tau = number(REQUIRED, "the largest gradient norm", NOT_NEGATIVE)

    def met(self, here: Iterate) -> Truth:
        return here.own_frame.is_flat(self.tau)
