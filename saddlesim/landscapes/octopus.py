"""The octopus of Du et al. (2017, arXiv:1705.10412)."""

import numpy as np

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import POSITIVE, number
from saddlesim.tracing.primitives import Array


class Octopus(Landscape, name="octopus"):
    """A chain of d saddles, at each of which gradient descent waits longer than at the last.

    One coordinate at a time leaves 0 for 4w, while the later ones shrink. f is defined only
    where those later ones are within w of 0, and all are within 6w.
    """

    default_d = 5

    L = number(2.0, "half the curvature of the waiting coordinates", POSITIVE)
    gamma = number(1.0, "half the negative curvature at each saddle", POSITIVE)
    width = number(np.e, "w", POSITIVE)

    def prepare(self) -> None:
        L, gamma = self.L, self.gamma
        self.nu, self.per_width = (37 * L + 13 * gamma) * self.width**2 / 6, 1 / self.width
        self.cubic, self.quartic = (10 * gamma - 14 * L) / 3, (5 * L - 3 * gamma) / 2

    def _places(self, x: Array) -> tuple[Array, Array, Array]:
        """Each |x_i| and the one before it, in widths; and 1 inside the domain, NaN outside."""
        a = np.abs(x) * self.per_width
        before = np.concatenate([[3.0], a[:-1]])  # the first coordinate waits for nothing
        return a, before, np.where(np.max(a - np.where(before > 2, 6, 1)) <= 0, 1, np.nan)

    def _stiffness(self, s: Array) -> Array:
        """A waiting coordinate's factor, which goes from L to -gamma as the one before passes from w to 2w."""
        return -self.gamma - (self.L + self.gamma) * s**3 * (10 + s * (15 + 6 * s))

    def value(self, x: Array) -> Array:
        a, before, inside = self._places(x)
        r = np.maximum(a - 1, 0)
        leaving = self.width**2 * r**3 * (self.cubic + self.quartic * r)
        not_done = x**2 * self._stiffness(np.clip(before - 2, -1, 0)) + leaving
        return inside * np.sum(np.where(a > 2, self.L * (self.width * (a - 4)) ** 2 - self.nu, not_done))

    def gradient(self, x: Array) -> Array:
        a, before, inside = self._places(x)
        following = np.concatenate([x[1:], [0.0]])
        r = np.maximum(a - 1, 0)
        leaving = self.width * r**2 * (3 * self.cubic + 4 * self.quartic * r)
        freeing = -30 * (self.L + self.gamma) * self.per_width * (following * r * (r - 1)) ** 2
        outward = np.where(a > 2, 2 * self.L * self.width * (a - 4), leaving + freeing)
        held = np.where(a > 2, 0, 2 * x * self._stiffness(np.clip(before - 2, -1, 0)))
        return inside * (np.where(x < 0, -outward, outward) + held)

    def default_start(self) -> np.ndarray:
        return np.full(self.d, self.width / np.e)

    def default_minimiser(self) -> np.ndarray:
        return np.full(self.d, 4 * self.width)
