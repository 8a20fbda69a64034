"""The online problem on which Adam ends at the worst point."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import count, flag, number


class Reddi(Landscape, name="reddi"):
    """Linear losses with a rare large gradient and a frequent small one of the other sign.

    Step t sees f_t = g_t x on the box [-1, 1], and f is the mean loss. The rare gradient outweighs the rest,
    so f is least at -1, but Adam forgets it too soon and ends at 1. This is the counterexample of Reddi, Kale
    and Kumar, "On the Convergence of Adam and Beyond" (ICLR 2018).

    Parameters
    ----------
    d : int, default 1
        The dimension.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Reddi(stochastic=True)
    >>> result = ss.simulate(landscape, [ss.Adam(0.01), ss.AMSGrad(0.01)], measures="regret", max_steps=1000)
    """

    default_d = 1
    separable = True
    smooth = True
    sampled = True
    cheap_gradient = True

    stochastic = flag(False, "spikes come at random, in each coordinate apart, and not at t = 1, period + 1, ...")
    spike = number(1010.0, "the rare gradient")
    usual = number(-10.0, "the gradient otherwise")
    period = count(101, "the steps between spikes, if they are not random", "[1, inf)")
    probability = number(0.01, "the chance of a spike, if they are random", "[0, 1]")
    box = Landscape.box.with_default([-1, 1])

    def prepare(self) -> None:
        self.share_of_spikes = self.probability if self.stochastic else 1 / self.period
        self.mean_gradient = self.usual + self.share_of_spikes * (self.spike - self.usual)

    def value(self, x: Array) -> Real:
        return self.mean_gradient * np.sum(x)

    def draw(self, t: Real, random: Random) -> Real:
        """The gradient g_t."""
        if self.stochastic:
            return np.where(random.random(self.d) < self.probability, self.spike, self.usual)
        return np.where((t - 1) % self.period == 0, self.spike, self.usual)

    def batch_value(self, x: Array, batch: Real) -> Real:
        return np.sum(batch * x)

    def covariance(self, x: Array) -> Array:
        """The variance of g_t, which is taken over one period if the spikes are not random."""
        share = self.share_of_spikes
        return np.broadcast_to(share * (1 - share) * (self.spike - self.usual) ** 2, (self.d,))

    def default_minimiser(self) -> Array | None:
        if self.box is None:
            return None
        lows, highs = self.box
        corner = lows if self.mean_gradient > 0 else highs
        return corner if np.isfinite(corner).all() else None
