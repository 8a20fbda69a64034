"""A valley that lengthens as the tolerance tau shrinks."""

import numpy as np

from saddlesim.components.parameters import POSITIVE, REQUIRED, number
from saddlesim.landscapes.valley import Valley
from saddlesim.tracing.primitives import Array, when


class LongValley(Valley, name="long_valley"):
    """h = -3 tau^(3/2) log cosh(y / sqrt(tau)) + 3 tau^2 y^2 / 2: a slope just above tau, 1 / tau long."""

    tau = number(REQUIRED, "the tolerance that the valley is built to defeat", POSITIVE)

    def prepare(self) -> None:
        self.sharpness, self.depth = self.tau**-0.5, 3 * self.tau**1.5
        self.slope, self.bend = 3 * self.tau, 3 * self.tau**2

    def profile(self, y: Array) -> tuple[Array, Array, Array]:
        u = self.sharpness * y
        # tanh is exactly 1 from here on, and most of a run is spent there.
        tanh = when(np.abs(u) < 20, lambda: np.tanh(u), otherwise=np.sign(u))
        log_cosh = np.abs(u) - np.log1p(np.abs(tanh))
        return (
            0.5 * self.bend * y**2 - self.depth * log_cosh,
            self.bend * y - self.slope * tanh,
            self.bend - self.slope * self.sharpness * (1 - tanh**2),
        )

    def bottom(self) -> float:
        y = np.float64(1 / self.tau)
        for _ in range(200 if self.tau < 1 else 0):  # Newton's method, falling from the right
            _, slope, bend = self.profile(y)
            y -= slope / bend
            if abs(slope) < 1e-15 * self.slope:
                break
        return y if self.tau < 1 else 0.0
