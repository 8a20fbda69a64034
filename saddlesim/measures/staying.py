"""Whether a run that has reached the target stays there."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.optimizer import Optimizer
from saddlesim.stops.second_order import SecondOrder, check_one_bound, no_way_down_yet


class Staying(Measure, name="staying"):
    """The share of later iterates that are second-order stationary, after the first; null if none is.

    Examples
    --------
    >>> import saddlesim as ss
    >>> noise = ss.Gaussian([1, 0.1])
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=noise, measures=ss.Staying(0.005), max_steps=10_000)
    """

    more_is_better = True

    tau = SecondOrder.tau
    rho = SecondOrder.rho
    tau_h = SecondOrder.tau_h

    hints = SecondOrder.hints
    downhill: Array
    inside: Real  # the stationary iterates
    since: Real  # all iterates, from the first of those on

    def prepare(self) -> None:
        check_one_bound(self)

    def initial_state(self, here: Iterate) -> State:
        return {"downhill": no_way_down_yet(here), "inside": 0.0, "since": 0.0}

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        met, self.downhill = here.own_frame.is_second_order_stationary(self.tau, self.tau_h, self.downhill)
        self.inside = self.inside + np.where(met, 1.0, 0.0)
        self.since = self.since + np.where(self.inside > 0, 1.0, 0.0)

    def result(self, steps: Array) -> Real:
        return np.where(self.since > 1, (self.inside - 1) / (self.since - 1), np.nan)
