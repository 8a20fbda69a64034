"""Noise that is a standard draw, with zero mean and identity covariance, scaled by `std` or `cov`."""

from typing import Any

import numpy as np

from saddlesim.components.noise import Noise
from saddlesim.components.parameters import NOT_NEGATIVE, matrix, symmetric, vector_of_x
from saddlesim.errors import InputError
from saddlesim.tracing.primitives import Array


def _square_root(cov: np.ndarray) -> np.ndarray:
    """The symmetric root, or its diagonal if the rest is zero."""
    values, vectors = np.linalg.eigh(cov)
    if values[0] < -1e-10 * values[-1] or np.diag(cov).min() < 0:
        raise InputError(f"cov: must be positive semi-definite, but has the eigenvalue {values[0]:.3g}")
    if np.array_equal(cov, np.diag(np.diag(cov))):
        return np.sqrt(np.diag(cov))
    values[values < len(cov) * np.finfo(float).eps * values[-1]] = 0  # rounding would leak 1e-8 into a null space
    return vectors * np.sqrt(values) @ vectors.T


class ScaledNoise(Noise):
    std: Any = vector_of_x(1.0, "the deviation of each coordinate; it may depend on x", NOT_NEGATIVE)
    cov = matrix(None, "the covariance, in place of std")

    def standard(self, random: Any) -> Array:
        raise NotImplementedError

    def prepare(self) -> None:
        self.root = None
        if self.cov is None:
            return
        if "std" in self.given:
            raise InputError("give either std or cov")
        self.cov = symmetric("cov", self.cov)
        root = _square_root(self.cov)
        self.std, self.root = (root, None) if root.ndim == 1 else (None, root)

    def sample(self, x: Array, random: Any) -> Array:
        return self.std * self.standard(random) if self.root is None else self.root @ self.standard(random)

    def covariance(self, x: Array) -> Array:
        return np.broadcast_to(self.std**2, (self.d,)) if self.root is None else self.cov
