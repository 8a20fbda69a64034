"""What adaptive methods share: the second moment of g, and dividing by its root."""

import numpy as np

from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import NOT_NEGATIVE, flag, number, require_dense
from saddlesim.lanes.quadrature import CUTOFF
from saddlesim.tracing.primitives import Array, eigh, inverse_root


def average(old: Array, new: Array, beta: Array) -> Array:
    """One update of an exponential moving average."""
    return beta * old + (1 - beta) * new


def memory(beta: float, from_zero: bool) -> float:
    """The steps' worth of error in taking an average of g^2 for its mean; infinite if it is too rough."""
    length = 1 / (1 - beta)
    # From zero, step t has 1 / (1 - beta^t) times the variance that it should.
    return np.inf if beta < 0.9 else length * (1 + from_zero * np.log(length))


class Adaptive(Optimizer):
    """A method that divides by the root of a second moment v: a matrix, or only its diagonal."""

    diagonal = True
    v: Array

    eps = number(1e-8, "keeps the divisor away from zero", NOT_NEGATIVE)
    eps_inside = flag(False, "divide by sqrt(v + eps), not by sqrt(v) + eps")

    def prepare(self) -> None:
        super().prepare()
        if not self.diagonal:
            require_dense(self.d, "a full-matrix method")
        self.may_divide_by_zero = self.eps < 1e-300

    def identity(self) -> np.ndarray:
        return np.ones(self.d) if self.diagonal else np.eye(self.d)

    def square(self, g: Array) -> Array:
        return g * g if self.diagonal else np.outer(g, g)

    def second_moment(self, here: Iterate) -> Array:
        """G(x) = E[g g']."""
        return self.square(here.gradient) + (here.variance if self.diagonal else here.covariance)

    def target(self, here: Iterate) -> Array:
        return self.second_moment(here)

    def estimate(self, here: Iterate) -> Array:
        """What this step took for its `target`."""
        return self.v

    def root(self, v: Array) -> Array:
        return np.sqrt(v)

    def divisor(self, v: Array) -> Array:
        """For a diagonal, or for eigenvalues. Where it is zero the inverse is taken as zero."""
        divisor = self.root(v + self.eps) if self.eps_inside else self.root(v) + self.eps
        return np.where(divisor == 0, np.inf, divisor) if self.may_divide_by_zero else divisor

    def inverse(self, v: Array) -> Array:
        """The preconditioner that a second moment gives, or its diagonal."""
        if self.diagonal:
            return 1 / self.divisor(v)
        values, vectors = eigh(v)
        return (vectors / self.divisor(np.where(values > CUTOFF * self.d * values.sum(), values, 0))) @ vectors.T

    def divide(self, g: Array, v: Array) -> Array:
        if self.diagonal:
            return g / self.divisor(v)
        return inverse_root(v, g, inside=self.eps) if self.eps_inside else inverse_root(v, g, outside=self.eps)
