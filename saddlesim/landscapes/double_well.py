"""A fixed saddle between two wells."""

from saddlesim.landscapes.valley import Valley
from saddlesim.tracing.primitives import Array


class DoubleWell(Valley, name="double_well"):
    """h = -y^2 / 2 + y^4 / 4: a fixed saddle."""

    def profile(self, y: Array) -> tuple[Array, Array, Array]:
        return y**2 * (0.25 * y**2 - 0.5), y * (y**2 - 1), 3 * y**2 - 1

    def bottom(self) -> float:
        return 1.0
