"""Where a run settles."""

from typing import Self

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.compiler.control_flow import when
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import (
    Variables,
)


class TailF(Measure, name="tail_f"):
    """The mean of f over the last tenth of max_steps; null if the run ended sooner.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(), measures="tail_f", max_steps=10_000)
    """

    max_steps: float
    steps_before_tail: float
    total: Real
    lost: Real  # what rounding has dropped from the total

    def resolve(self, variables: Variables) -> Self:
        resolved = super().resolve(variables)
        resolved.max_steps = float(variables["max_steps"])
        resolved.steps_before_tail = resolved.max_steps - np.ceil(resolved.max_steps / 10)
        return resolved

    def initial_state(self, here: Iterate) -> State:
        return {"total": 0.0, "lost": 0.0}

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        # Kahan's summation: tail_f - f_star is often far below the rounding of a plain sum.
        term = when(here.t > self.steps_before_tail, lambda: here.f) + self.lost
        total = self.total + term
        self.lost = term - (total - self.total)
        self.total = total

    def result(self, steps: Array) -> Real:
        mean = self.total / (self.max_steps - self.steps_before_tail)
        return np.where(steps == self.max_steps, mean, np.nan)
