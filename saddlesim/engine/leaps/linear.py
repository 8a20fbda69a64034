"""The steps near one point, where they are linear and so can be summed exactly.

With g = gradient + H move + noise, the steps x <- x - eta A g decouple in the eigenvectors of A H, the *modes*.
In those coordinates each step is y <- (1 - rate) y + drift + noise, an Ornstein-Uhlenbeck process in discrete time.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.compiler.linalg import eigh
from saddlesim.components.cell import Cell
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.matrices import diagonal, product, sandwich, times
from saddlesim.errors import InputError

_TINY = 1e-300
_NEGLIGIBLE_RATE = 1e-100


@dataclass
class Dynamics:
    """A cell's steps at one point and time, with its method taken as x <- x - eta A g."""

    here: Iterate
    eta: Real
    limit: DiffusionLimit

    @classmethod
    def of(cls, cell: Cell, x: Array, t: Real, state: State) -> Dynamics:
        """`state` is the optimizer's."""
        here, optimizer = cell.iterate(x, t), cell.optimizer.at(t, x)
        optimizer.eta = optimizer.ordinary_eta  # no leap holds a large step
        for name, value in state.items():
            setattr(optimizer, name, value)
        limit = optimizer.diffusion_limit(here)
        if not isinstance(limit, DiffusionLimit):
            raise InputError(f"{optimizer.name}.diffusion_limit must return an ss.DiffusionLimit")
        optimizer.checked("diffusion_limit", limit.preconditioner, (cell.d,), (cell.d, cell.d))
        return cls(here, optimizer.eta, limit)

    @property
    def A(self) -> Array:
        return self.limit.preconditioner

    @property
    def covariance(self) -> Array:
        """Of g, with any noise that the method adds."""
        noise = self.here.compact_covariance
        return noise + self.limit.added_variance * (1.0 if noise.ndim == 1 else np.eye(len(noise)))


def _reciprocal(values: Array) -> Array:
    """With 0 for 0, as in a pseudo-inverse."""
    return 1 / np.where(values > 0, values, np.inf)


def _root_and_its_inverse(matrix: Array) -> tuple[Array, Array]:
    """Of a positive semi-definite matrix."""
    if matrix.ndim == 1:
        root = np.sqrt(matrix)
        return root, _reciprocal(root)
    values, vectors = eigh(matrix)
    roots = np.sqrt(np.maximum(values, 0))
    return sandwich(vectors, roots), sandwich(vectors, _reciprocal(roots))


def _geometric_sum(rates: Array, steps: Real) -> Array:
    """The sum of (1 - rate)^j over j below `steps`."""
    rates = np.where(np.abs(rates) < _NEGLIGIBLE_RATE, _NEGLIGIBLE_RATE, rates)
    return -np.expm1(steps * np.log1p(-rates)) / rates


@dataclass
class Move:
    """The normal law of y after some steps. `gains` is what a constant drift of 1 would have added to each mode."""

    mean: Array
    covariance: Array
    gains: Array

    @cached_property
    def root(self) -> Array:
        """A matrix that gives standard normal draws this covariance."""
        deviations = np.sqrt(np.maximum(diagonal(self.covariance), 0))
        if self.covariance.ndim == 1:
            return deviations
        # The variances may differ by many orders of magnitude, but the correlations do not.
        correlations = sandwich(1 / (deviations + _TINY**0.5), self.covariance)
        return product(deviations, _root_and_its_inverse(correlations)[0])


class Linear:
    """The steps near one point, in modes.

    Attributes
    ----------
    modes, to_modes
        A move is `modes @ y`, and y is `to_modes @ move`.
    curvatures, rates
        The eigenvalues of A H, and those times eta.
    drift, scatter
        The mean and the covariance of one step of y, from y = 0.
    """

    def __init__(self, start: Dynamics) -> None:
        root, inverse_root = _root_and_its_inverse(start.A)
        scaled_hessian = sandwich(root, start.here.compact_hessian)  # symmetric, with the eigenvalues of A H
        if scaled_hessian.ndim == 1:
            self.curvatures, self.modes, self.to_modes = scaled_hessian, root, inverse_root
        else:
            self.curvatures, vectors = eigh(scaled_hessian)
            self.modes, self.to_modes = product(root, vectors), product(vectors.T, inverse_root)
        self.rates = start.eta * self.curvatures
        self.drift = -start.eta * times(self.modes.T, start.here.gradient)
        self.scatter = start.eta**2 * sandwich(self.modes.T, start.covariance)
        self._coasting = -times(self.to_modes, start.limit.coasting * np.ones(start.here.d))

    def after(self, steps: Real) -> Move:
        rates = self.rates
        gains = _geometric_sum(rates, steps)
        others = rates if self.scatter.ndim == 1 else rates[:, None]
        covariance = self.scatter * _geometric_sum(rates + others - rates * others, steps)
        return Move(gains * self.drift + (1 - rates * gains) * self._coasting, covariance, gains)
