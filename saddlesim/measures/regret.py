"""Regret, as in online learning."""

from saddlesim.arrays import Array, Real
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.optimizer import Optimizer
from saddlesim.errors import InputError


class Regret(Measure, name="regret"):
    """The sum of f_t(x_t) - f_t(x*), where f_t is the loss that step t saw and x* minimises f.

    Added noise counts as a linear term of the loss. The landscape must know its `minimiser`, or be given one.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Reddi(), ss.Adam(0.01), measures="regret", max_steps=1000)
    """

    total: Real

    def initial_state(self, here: Iterate) -> State:
        _minimiser(here)  # refuses at the start
        return {"total": 0.0}

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        self.total = self.total + (here.loss(here.x) - here.loss(_minimiser(here)))

    def result(self, steps: Array) -> Real:
        return self.total


def _minimiser(here: Iterate) -> Array:
    if here.landscape.minimiser is None:
        raise InputError("regret needs the point where f is least; give the landscape a `minimiser`")
    return here.landscape.minimiser
