"""The octopus of Du et al. (2017, arXiv:1705.10412)."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import POSITIVE, number

# The stations of a coordinate, as |x_i| / w. Up to 1 it is at its saddle, and from 1 to 2 it frees the next.
_FREEING_FROM = 1
_DONE_FROM = 2
_MINIMUM = 4
_EDGE = 6


class Octopus(Landscape, name="octopus"):
    """A chain of d saddles, at each of which gradient descent waits longer than at the last.

    From Du et al. (2017, arXiv:1705.10412). One coordinate at a time leaves 0 for 4w, while the later ones
    shrink. With a = |x|, and i the first coordinate with a_i <= 2w, f is the sum of::

        L (a_j - 4w)^2 - nu     for each j < i, where nu = (37 L + 13 gamma) w^2 / 6 makes f continuous
        -gamma a_i^2            and, past w, a cubic and a quartic in a_i - w that join it to the line above
        k a_j^2                 for j = i + 1, where k falls smoothly from L to -gamma as a_i goes from w to 2w
        L a_j^2                 for each later j

    f is defined only where the coordinates after i are within w of 0, and all are within 6w. Elsewhere it is
    NaN, which ends a run as diverged.

    Parameters
    ----------
    d : int, default 5
        The dimension, and the number of saddles.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Octopus(d=3)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), noise=ss.Gaussian(0.1), max_steps=1000)
    """

    default_d = 5
    smooth = True

    L = number(2.0, "half the curvature of the waiting coordinates", POSITIVE)
    gamma = number(1.0, "half the negative curvature at each saddle", POSITIVE)
    width = number(np.e, "the width w", POSITIVE)

    def prepare(self) -> None:
        L, gamma = self.L, self.gamma
        self.nu = (37 * L + 13 * gamma) * self.width**2 / 6
        self.per_width = 1 / self.width
        self.cubic = (10 * gamma - 14 * L) / 3
        self.quartic = (5 * L - 3 * gamma) / 2

    def _stations(self, x: Array) -> tuple[Array, Array]:
        """|x_i| / w for each coordinate, and the same for the one before it."""
        a = np.abs(x) * self.per_width
        nothing_to_wait_for = [_DONE_FROM + 1.0]
        return a, np.concatenate([nothing_to_wait_for, a[:-1]])

    def _one_or_nan(self, a: Array, before: Array) -> Real:
        """A factor that is 1 inside the domain. Unlike `np.where`, it also spreads its NaN to the derivatives."""
        limits = np.where(before > _DONE_FROM, _EDGE, _FREEING_FROM)
        return np.where(np.max(a - limits) <= 0, 1, np.nan)

    def _stiffness(self, before: Array) -> Array:
        """k: L while the coordinate before is at its saddle, and -gamma once that is done."""
        s = np.clip(before - _DONE_FROM, -1, 0)
        return -self.gamma - (self.L + self.gamma) * s**3 * (10 + s * (15 + 6 * s))

    def value(self, x: Array) -> Real:
        a, before = self._stations(x)
        in_domain = self._one_or_nan(a, before)
        r = np.maximum(a - _FREEING_FROM, 0)
        joining = self.width**2 * r**3 * (self.cubic + self.quartic * r)
        not_done = x**2 * self._stiffness(before) + joining
        is_done = a > _DONE_FROM
        done = self.L * (self.width * (a - _MINIMUM)) ** 2 - self.nu
        return in_domain * np.sum(np.where(is_done, done, not_done))

    def gradient(self, x: Array) -> Array:
        a, before = self._stations(x)
        in_domain = self._one_or_nan(a, before)
        following = np.concatenate([x[1:], [0.0]])
        r = np.maximum(a - _FREEING_FROM, 0)
        # The derivatives by |x_i| of the joining terms, and of the stiffness of the following coordinate.
        joining = self.width * r**2 * (3 * self.cubic + 4 * self.quartic * r)
        freeing = -30 * (self.L + self.gamma) * self.per_width * (following * r * (r - 1)) ** 2
        outward = np.where(a > _DONE_FROM, 2 * self.L * self.width * (a - _MINIMUM), joining + freeing)
        quadratic = np.where(a > _DONE_FROM, 0, 2 * x * self._stiffness(before))
        return in_domain * (np.where(x < 0, -outward, outward) + quadratic)

    def default_start(self) -> Array:
        return np.full(self.d, self.width / np.e)

    def default_minimiser(self) -> Array:
        return np.full(self.d, _MINIMUM * self.width)
