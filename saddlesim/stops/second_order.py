"""Stop at a second-order stationary point of the true function."""

import numpy as np

from saddlesim.arrays import Array, Truth
from saddlesim.components.component import Component, State
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import NOT_NEGATIVE, number, require_dense
from saddlesim.errors import InputError
from saddlesim.stops.first_order import FirstOrder


class SecondOrder(FirstOrder, name="second_order"):
    """|grad f| <= tau and lambda_min(Hessian) >= -sqrt(rho tau).

    On a corner of f, the test must hold on every side.

    Parameters
    ----------
    tau : float
        The largest gradient norm.
    rho : float, default 1
        The Hessian's Lipschitz constant.
    tau_h : float, default sqrt(rho * tau)
        The bound on negative curvature, in place of rho.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.RMSProp(0.003), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(1e-3))
    """

    tau = FirstOrder.tau  # restated, so that it is the first parameter
    rho = number(1.0, "the Hessian's Lipschitz constant", NOT_NEGATIVE)
    tau_h = number("sqrt(rho * tau)", "the bound on negative curvature, in place of rho", NOT_NEGATIVE)

    hints = ("downhill",)
    downhill: Array

    def prepare(self) -> None:
        check_one_bound(self)

    def initial_state(self, here: Iterate) -> State:
        return {"downhill": no_way_down_yet(here)}

    def met(self, here: Iterate) -> Truth:
        met, self.downhill = here.own_frame.is_second_order_stationary(self.tau, self.tau_h, self.downhill)
        return met


def check_one_bound(component: Component) -> None:
    if "rho" in component.given and "tau_h" in component.given:
        raise InputError("give either rho or tau_h")


def no_way_down_yet(here: Iterate) -> Array:
    """The first `downhill` of `Point.is_second_order_stationary`. A separable landscape needs none."""
    if here.own_frame.landscape.separable:
        return np.zeros(0)
    require_dense(here.d, "testing this landscape's Hessian")
    return np.zeros(here.d)
