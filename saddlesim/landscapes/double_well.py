"""A fixed saddle between two wells."""

from saddlesim.arrays import Real
from saddlesim.landscapes.valley import Valley


class DoubleWell(Valley, name="double_well"):
    """h = -y^2 / 2 + y^4 / 4: a fixed saddle.

    f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others. The saddle is at 0, with the
    curvature -1, and the minima are at y = 1 and y = -1.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.DoubleWell(d=10)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), noise=ss.Gaussian(0.1), stop=ss.ValueBelow(-0.2))
    """

    def profile(self, y: Real) -> tuple[Real, Real, Real]:
        height = y**2 * (0.25 * y**2 - 0.5)
        slope = y * (y**2 - 1)
        curvature = 3 * y**2 - 1
        return height, slope, curvature

    def bottom(self) -> float:
        return 1.0
