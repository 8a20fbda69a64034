"""The steps near one point, as a drift and a scatter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.cell import Cell
from saddlesim.components.iterate import Iterate
from saddlesim.theory.idealised import Idealised, idealise


@dataclass
class Local:
    """A cell near one point, with its method taken as x <- x - eta A g."""

    here: Iterate
    eta: float
    method: Idealised

    @classmethod
    def of(cls, cell: Cell, x: Array) -> Local | None:
        """None for a method that has no such form."""
        here, optimizer = cell.iterate(x), cell.optimizer.at(1.0, x)
        method = idealise(optimizer, here)
        return None if method is None else cls(here, float(optimizer.ordinary_eta), method)

    @cached_property
    def A(self) -> Array:
        preconditioner = self.method.preconditioner
        return np.diag(preconditioner) if np.ndim(preconditioner) == 1 else preconditioner

    @cached_property
    def covariance(self) -> Array:
        """The covariance of g, with any noise that the method adds."""
        return self.here.covariance + self.method.added_variance * np.eye(self.here.d)

    @property
    def drift(self) -> Array:
        """The mean of a step."""
        return -self.eta * (self.A @ self.here.gradient)

    @property
    def scatter(self) -> Array:
        """The covariance of a step."""
        return self.eta**2 * self.A @ self.covariance @ self.A.T

    @cached_property
    def modes(self) -> tuple[Array, Array]:
        """The eigenvalues of eta A H, rising, and its unit eigenvectors as columns."""
        rates, vectors = np.linalg.eig(self.eta * (self.A @ self.here.hessian))
        order = np.argsort(rates.real)
        return rates.real[order], vectors.real[:, order]
