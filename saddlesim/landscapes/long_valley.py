"""A valley that lengthens as the tolerance tau shrinks."""

import numpy as np

from saddlesim.arrays import Real
from saddlesim.compiler.control_flow import when
from saddlesim.components.parameters import POSITIVE, REQUIRED, number
from saddlesim.landscapes.valley import Valley

_TANH_IS_ONE_FROM = 20  # in float64
_MOST_NEWTON_STEPS = 200


class LongValley(Valley, name="long_valley"):
    """h = -3 tau^(3/2) log cosh(y / sqrt(tau)) + 3 tau^2 y^2 / 2: a slope just above tau, 1 / tau long.

    f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others. Past the saddle at 0 the slope is
    3 tau, and it falls linearly to 0 at the minima, near y = 1 / tau and y = -1 / tau. So no point is
    (tau, sqrt(tau))-stationary until a run has gone two thirds of the way.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.LongValley(tau=0.1)
    >>> result = ss.simulate(landscape, ss.RMSProp(0.003), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(0.1))
    """

    tau = number(REQUIRED, "the tolerance that the valley is built to defeat; give the stop rule the same", POSITIVE)

    def prepare(self) -> None:
        # h = bend y^2 / 2 - depth log cosh(sharpness y), and descent = depth sharpness
        self.sharpness = self.tau**-0.5
        self.depth = 3 * self.tau**1.5
        self.descent = 3 * self.tau
        self.bend = 3 * self.tau**2

    def profile(self, y: Real) -> tuple[Real, Real, Real]:
        u = self.sharpness * y
        # Most of a run is spent far from the saddle, where tanh need not be computed.
        tanh = when(np.abs(u) < _TANH_IS_ONE_FROM, lambda: np.tanh(u), otherwise=np.sign(u))
        log_cosh = np.abs(u) - np.log1p(np.abs(tanh))  # cosh itself would overflow
        height = 0.5 * self.bend * y**2 - self.depth * log_cosh
        slope = self.bend * y - self.descent * tanh
        curvature = self.bend - self.descent * self.sharpness * (1 - tanh**2)
        return height, slope, curvature

    def bottom(self) -> float:
        if self.tau >= 1:  # h is then convex
            return 0.0
        # Newton's method, which falls monotonically from the right.
        y = 1 / self.tau
        for _ in range(_MOST_NEWTON_STEPS):
            _height, slope, curvature = self.profile(y)
            y -= float(slope / curvature)
            if np.abs(slope) < 1e-15 * self.descent:
                break
        return y
