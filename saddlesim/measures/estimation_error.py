"""How well a moving average estimates the preconditioner."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.compiler.linalg import eigh
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate
from saddlesim.components.measure import Measure
from saddlesim.components.optimizer import Optimizer
from saddlesim.optimizers.adaptive import Adaptive


class EstimationError(Measure, name="estimation_error"):
    """The root mean square of the operator norm of Ahat - A(x); null for a method with no Ahat.

    Ahat is the preconditioner that an `Adaptive` method used, and A(x) the one that the true moment gives.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.RMSProp(), noise=ss.Gaussian(), measures="estimation_error", max_steps=99)
    """

    total: Real

    def initial_state(self, here: Iterate) -> State:
        return {"total": 0.0}

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        if not isinstance(optimizer, Adaptive):
            self.total = np.nan
            return
        error = optimizer.inverse(optimizer.estimate(here)) - optimizer.inverse(optimizer.target(here))
        if optimizer.diagonal:
            eigenvalues = error
        else:
            eigenvalues, _ = eigh(error)
        self.total = self.total + np.max(eigenvalues**2)

    def result(self, steps: Array) -> Real:
        return np.sqrt(self.total / steps)
