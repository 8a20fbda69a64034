"""A saddle that flattens with the tolerance tau."""

from saddlesim.arrays import Real
from saddlesim.components.parameters import POSITIVE, REQUIRED, number
from saddlesim.landscapes.valley import Valley


class CriticalSaddle(Valley, name="critical_saddle"):
    """h = -sqrt(tau) y^2 + y^4 / (12 sqrt(tau)): a saddle only just too sharp to stop at.

    f = h(y) + |z|^2 / 2, where y is the last coordinate and z the others. The curvature at the saddle 0 is
    -2 sqrt(tau), twice what a (tau, sqrt(tau))-stationary point may have. The minima are at y^2 = 6 tau.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.CriticalSaddle(tau=0.04)
    >>> result = ss.simulate(landscape, ss.RMSProp(1e-3), noise=ss.Gaussian([1, 0.1]), stop=ss.SecondOrder(0.04))
    """

    tau = number(REQUIRED, "the tolerance that the saddle is built to defeat; give the stop rule the same", POSITIVE)

    def prepare(self) -> None:
        # h' = cubic y^3 - linear y
        self.linear = 2 * self.tau**0.5
        self.cubic = 1 / (3 * self.tau**0.5)

    def profile(self, y: Real) -> tuple[Real, Real, Real]:
        rise = self.cubic * y**2
        height = y**2 * (0.25 * rise - 0.5 * self.linear)
        slope = y * (rise - self.linear)
        curvature = 3 * rise - self.linear
        return height, slope, curvature

    def bottom(self) -> float:
        return (6 * self.tau) ** 0.5
