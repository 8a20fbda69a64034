"""Stop at a stationary point of the true function."""

from typing import Any

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import NOT_NEGATIVE, REQUIRED, number, require_dense
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.tracing.primitives import Array, eigenvalues_at_least, when


class FirstOrder(Stop, name="first_order"):
    """|grad f| <= tau."""

    tau = number(REQUIRED, "the largest gradient norm", NOT_NEGATIVE)

    def met(self, here: Iterate) -> Array:
        return here.grad_norm_squared <= self.tau**2


class SecondOrder(FirstOrder, name="second_order"):
    """|grad f| <= tau and lambda_min(Hessian) >= -sqrt(rho tau)."""

    tau = FirstOrder.tau  # first, so that it may be given without its name
    rho = number(1.0, "the Hessian's Lipschitz constant", NOT_NEGATIVE)
    tau_h = number("sqrt(rho * tau)", "the bound on negative curvature, in place of rho", NOT_NEGATIVE)
    downhill: Array

    def prepare(self) -> None:
        if "rho" in self.given and "tau_h" in self.given:
            raise InputError("give either rho or tau_h")

    def initial_state(self, here: Iterate) -> dict[str, Any]:
        if here.landscape.separable:
            return {"downhill": 0.0}
        require_dense(self.d, "testing this landscape's Hessian")
        return {"downhill": np.zeros(self.d)}

    def met(self, here: Iterate) -> Array:
        flat = super().met(here)
        return when(flat, lambda: self._curves_up(here, flat)) > 0

    def _curves_up(self, here: Iterate, flat: Array) -> Array:
        """Near a saddle this runs at nearly every step, so the last way down is tried before any factoring."""
        if here.landscape.separable:
            return np.min(here.local_hessian) >= -self.tau_h
        v = self.downhill
        still_down = v @ here.landscape.hessian_times(here.local_x)(v) < -(1 + 1e-12) * self.tau_h * (v @ v)
        unsure = flat & ~still_down
        return when(unsure, lambda: eigenvalues_at_least(here.local_hessian, -self.tau_h, unsure, v))
