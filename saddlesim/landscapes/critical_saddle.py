"""A saddle that flattens with the tolerance tau."""

from saddlesim.components.parameters import POSITIVE, REQUIRED, number
from saddlesim.landscapes.valley import Valley
from saddlesim.tracing.primitives import Array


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
