"""Noise with heavy tails."""

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.parameters import (
    POSITIVE,
    number,
)
from saddlesim.errors import InputError
from saddlesim.noise.scaled import ScaledNoise


class StudentT(ScaledNoise, name="student_t"):
    """Heavy tails, in each coordinate. Up to df = 2 the variance is infinite, and std is only a scale.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.StudentT(df=3, std=0.5), max_steps=1000)
    """

    symmetric = True

    df = number(5.0, "the degrees of freedom; the fewer, the heavier the tails", POSITIVE)

    def prepare(self) -> None:
        super().prepare()
        self.has_variance = self.df > 2
        # The usual factor df gives the variance df / (df - 2).
        self.factor = self.df - 2 if self.has_variance else self.df
        self.exponent = -2 / self.df

    def standard(self, random: Random) -> Array:
        """Bailey's polar method, which takes a fixed number of draws."""
        u, v = random.random(self.d), random.random(self.d)
        radius = np.sqrt(self.factor * np.expm1(self.exponent * np.log(1 - u)))
        return radius * np.cos(np.pi * v)

    def covariance(self, x: Array) -> Array:
        if not self.has_variance:
            raise InputError("this needs the covariance of the noise, and student_t has none unless df > 2")
        return super().covariance(x)

    def largest_kurtosis(self) -> Real:
        return np.where(self.df > 4, 3 + 6 / np.maximum(self.df - 4, 1e-300), np.inf)

    def tail_index(self) -> Real:
        return self.df
