"""Three landscapes x1^2 / 2 + h(x2), from an easy saddle to a hard one, for the study of tau."""

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import POSITIVE, REQUIRED, number
from saddlesim.tracing.primitives import Array, when


class Valley(Landscape):
    """f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others."""

    separable = True

    def profile(self, y: Array) -> tuple[Array, Array, Array]:
        """h and its first two derivatives."""
        raise NotImplementedError

    def bottom(self) -> float:
        """A y where h is least."""
        raise NotImplementedError

    def default_minimiser(self) -> np.ndarray:
        return np.r_[np.zeros(self.d - 1), self.bottom()]

    def value(self, x: Array) -> Array:
        return 0.5 * np.sum(x[:-1] ** 2) + self.profile(x[-1])[0]

    def gradient(self, x: Array) -> Array:
        return np.concatenate([x[:-1], [self.profile(x[-1])[1]]])

    def hessian_at(self, x: Array) -> Array:
        return np.concatenate([np.ones(self.d - 1), [self.profile(x[-1])[2]]])


class DoubleWell(Valley, name="double_well"):
    """h = -y^2 / 2 + y^4 / 4: a fixed saddle."""

    def profile(self, y: Array) -> tuple[Array, Array, Array]:
        return y**2 * (0.25 * y**2 - 0.5), y * (y**2 - 1), 3 * y**2 - 1

    def bottom(self) -> float:
        return 1.0


class CriticalSaddle(Valley, name="critical_saddle"):
    """h = -sqrt(tau) y^2 + y^4 / (12 sqrt(tau)): a saddle only just too sharp to stop at."""

    tau = number(REQUIRED, "the tolerance that the saddle is built to defeat", POSITIVE)

    def prepare(self) -> None:
        self.c, self.q = 2 * self.tau**0.5, 1 / (3 * self.tau**0.5)

    def profile(self, y: Array) -> tuple[Array, Array, Array]:
        bend = self.q * y**2
        return y**2 * (0.25 * bend - 0.5 * self.c), y * (bend - self.c), 3 * bend - self.c

    def bottom(self) -> float:
        return (6 * self.tau) ** 0.5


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
