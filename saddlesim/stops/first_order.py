"""Stop at a first-order stationary point of the true function."""

import numpy as np

from saddlesim.arrays import Array, Truth
from saddlesim.components.iterate import Iterate
from saddlesim.components.matrices import times
from saddlesim.components.parameters import NOT_NEGATIVE, REQUIRED, number
from saddlesim.components.reach import Reach
from saddlesim.components.stop import Stop


class FirstOrder(Stop, name="first_order"):
    """|grad f| <= tau.

    A point at which f or its gradient jumps has no gradient, and never passes.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.1), start=0.3, stop=ss.FirstOrder(1e-6))
    """

    tau = number(REQUIRED, "the largest gradient norm", NOT_NEGATIVE)

    def met(self, here: Iterate) -> Truth:
        return here.own_frame.is_flat(self.tau)

    def is_out_of_reach(self, here: Iterate, reach: Reach) -> Truth:
        """The gradient is longer than tau if its part along some direction is.

        Stiff modes swing through zero during a long leap, so the second direction leaves them out.
        """
        gradient, hessian = here.gradient, here.compact_hessian

        def stays_steep_along(u: Array) -> Truth:
            return u @ gradient + reach.least(times(hessian, u)) > self.tau * np.sqrt(u @ u)

        return stays_steep_along(gradient) | stays_steep_along(reach.slow_part(gradient))
