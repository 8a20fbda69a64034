"""The quantity that non-convex convergence rates bound."""

from saddlesim.arrays import Array, Real
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.optimizer import Optimizer


class MeanSquaredGradient(Measure, name="mean_squared_gradient"):
    """The mean of |grad f|^2 over a run's steps.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(), noise=ss.Gaussian(), measures="mean_squared_gradient", max_steps=99)
    """

    total: Real

    def initial_state(self, here: Iterate) -> State:
        return {"total": 0.0}

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        self.total = self.total + here.grad_norm_squared

    def result(self, steps: Array) -> Real:
        return self.total / steps
