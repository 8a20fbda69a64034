"""A method near one point, taken as x <- x - eta A g."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.components.iterate import Iterate


@dataclass
class Local:
    here: Iterate
    eta: float
    A: np.ndarray | None  # None for a method that has no such form
    covariance: np.ndarray  # of g, with any noise that the method adds

    @classmethod
    def of(cls, cell: Cell, x: np.ndarray) -> "Local":
        here, optimizer = cell.iterate(x), cell.optimizer.at(1.0, x)
        with np.errstate(all="ignore"):
            A: Any = optimizer.ideal(here)
        covariance = here.covariance + optimizer.added_variance() * np.eye(cell.d)
        return cls(here, optimizer.eta, np.diag(A) if np.ndim(A) == 1 else A, covariance)

    @property
    def drift(self) -> np.ndarray:
        """The mean of a step."""
        return -self.eta * (self.A @ self.here.gradient)

    @property
    def scatter(self) -> np.ndarray:
        """The covariance of a step."""
        assert self.A is not None
        return self.eta**2 * self.A @ self.covariance @ self.A.T

    @cached_property
    def modes(self) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues of eta A H, rising, and its unit eigenvectors as columns."""
        rates, vectors = np.linalg.eig(self.eta * (self.A @ self.here.hessian))
        order = np.argsort(rates.real)
        return rates.real[order], vectors.real[:, order]
