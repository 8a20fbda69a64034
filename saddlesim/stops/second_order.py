"""Stop at a second-order stationary point of the true function."""

import numpy as np

from saddlesim.arrays import Array, Truth
from saddlesim.compiler.control_flow import for_each_row, when
from saddlesim.compiler.linalg import eigh
from saddlesim.components.component import Component, State
from saddlesim.components.iterate import Iterate
from saddlesim.components.matrices import times
from saddlesim.components.parameters import NOT_NEGATIVE, number, require_dense
from saddlesim.components.reach import Reach
from saddlesim.errors import InputError
from saddlesim.stops.first_order import FirstOrder

# How far to go from the lower end of its range to the upper, for the mode that curves down most and for the others.
_CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


class SecondOrder(FirstOrder, name="second_order"):
    """|grad f| <= tau and lambda_min(Hessian) >= -sqrt(rho tau).

    On a corner of f, the test must hold on every side.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.RMSProp(0.003), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(1e-3))
    """

    tau = FirstOrder.tau  # restated, so that it is the first parameter
    rho = number(1.0, "the Hessian's Lipschitz constant", NOT_NEGATIVE)
    tau_h = number("sqrt(rho * tau)", "the bound on negative curvature, in place of rho", NOT_NEGATIVE)

    tests_curvature = True
    hints = ("downhill",)
    downhill: Array

    def prepare(self) -> None:
        check_one_bound(self)

    def initial_state(self, here: Iterate) -> State:
        return {"downhill": no_way_down_yet(here)}

    def met(self, here: Iterate) -> Truth:
        met, self.downhill = here.own_frame.is_second_order_stationary(self.tau, self.tau_h, self.downhill)
        return met

    def is_out_of_reach(self, here: Iterate, reach: Reach) -> Truth:
        stays_steep = super().is_out_of_reach(here, reach)
        return when(np.logical_not(stays_steep), lambda: self._keeps_curving_down(here, reach), otherwise=stays_steep)

    def _keeps_curving_down(self, here: Iterate, reach: Reach) -> Truth:
        """Whether the direction of least curvature is below the bound here, and at four corners of the reach."""
        hessian, (low, high) = here.compact_hessian, reach.ranges
        values, vectors = (hessian, np.ones(here.d)) if hessian.ndim == 1 else eigh(hessian)
        way_down = times(vectors, np.where(np.arange(here.d) == np.argmin(values), 1.0, 0.0))
        is_lowest = reach.curvatures == np.min(reach.curvatures)

        def curvature_at(corner: Array) -> list[Array]:
            y = low + np.where(is_lowest, corner[0], corner[1]) * (high - low)
            return [way_down @ here.landscape.hessian_times(here.x + times(reach.modes, y), way_down)]

        (curvatures,) = for_each_row(_CORNERS, curvature_at, like=here.x)
        return (np.min(values) < -self.tau_h) & np.all(curvatures < -self.tau_h)


def check_one_bound(component: Component) -> None:
    if "rho" in component.given and "tau_h" in component.given:
        raise InputError("give either rho or tau_h")


def no_way_down_yet(here: Iterate) -> Array:
    """The first `downhill` of `Point.is_second_order_stationary`. A separable landscape needs none."""
    if here.own_frame.landscape.separable:
        return np.zeros(0)
    require_dense(here.d, "testing this landscape's Hessian")
    return np.zeros(here.d)
