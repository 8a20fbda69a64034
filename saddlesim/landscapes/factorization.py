"""Low-rank matrix factorisation."""

from itertools import product

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components import portable
from saddlesim.components.parameters import POSITIVE, Variables, array, size, symmetric
from saddlesim.errors import InputError
from saddlesim.landscapes.sampled import Sampled


class MatrixFactorization(Sampled, name="matrix_factorization"):
    """f = |UU' - M|^2 / 4, which is the mean of |(UU' - M) z|^2 / 4 over standard normal probes z.

    x holds U row by row. At a minimum the columns of U are the leading eigenvectors of M, each times the root
    of its eigenvalue. Runs start at the saddle that has the next eigenvector in place of the first.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.MatrixFactorization(target=[4, 2], rank=1)
    >>> result = ss.simulate(landscape, ss.SGD(0.01), start="random", max_steps=1000)
    """

    target = array([3, 2, 1], "the symmetric matrix M, or its eigenvalues if it is diagonal")
    rank = size(1, "the columns of U; d is this times the rows of M", POSITIVE)

    def dimension(self, variables: Variables) -> int:
        return len(self.early("target", variables)) * self.early("rank", variables)

    def prepare(self) -> None:
        self.M = np.diag(self.target) if self.target.ndim == 1 else symmetric("target", self.target)
        rows = len(self.M)
        if self.d != rows * self.rank or self.rank > rows:
            raise InputError(f"rank must be at most {rows}, and d must be {rows} times the rank")

    def _factor_and_residual(self, x: Array) -> tuple[Array, Array]:
        U = x.reshape(-1, self.rank)
        return U, U @ U.T - self.M

    def value(self, x: Array) -> Real:
        _, R = self._factor_and_residual(x)
        return np.sum(R**2) / 4

    def gradient(self, x: Array) -> Array:
        U, R = self._factor_and_residual(x)
        return np.ravel(R @ U)

    def draw(self, t: Real, random: Random) -> Array:
        """A column for each probe z."""
        return random.standard_normal((len(self.M), self.batch))

    def batch_value(self, x: Array, batch: Array) -> Real:
        U = x.reshape(-1, self.rank)
        return np.sum((U @ (U.T @ batch) - self.M @ batch) ** 2) / (4 * self.batch)

    def covariance(self, x: Array) -> Array:
        """With the residual R, one probe's gradient is (R zz' U + I zz' RU) / 2: two terms of the form P zz' Q."""
        U, R = self._factor_and_residual(x)
        terms = [(R, U), (np.eye(len(R)), R @ U)]
        total = sum(_covariance_of_terms(*first, *second) for first, second in product(terms, terms))
        return np.reshape(total, (self.d, self.d)) / (4 * self.batch)

    def _from_eigenvectors(self, first: int) -> Array:
        """The x whose columns are the scaled eigenvectors from number `first` on, counting the leading one as 0."""
        values, vectors = portable.eigh(self.M)
        ascending = vectors * np.sqrt(np.maximum(values, 0))
        zero_column = np.zeros((len(self.M), 1))  # at full rank, there is no next eigenvector
        columns = np.hstack([ascending[:, ::-1], zero_column])
        return columns[:, first : first + self.rank].ravel()

    def default_start(self) -> Array:
        return self._from_eigenvectors(first=1)

    def default_minimiser(self) -> Array:
        return self._from_eigenvectors(first=0)


def _covariance_of_terms(P: Array, Q: Array, S: Array, T: Array) -> Array:
    """Entry [i, a, j, b] is the covariance of (P zz' Q)_ia and (S zz' T)_jb, for symmetric P and S.

    By Isserlis' theorem it is (PS)_ij (Q'T)_ab + (PT)_ib (SQ)_ja.
    """
    parallel = (P @ S)[:, None, :, None] * (Q.T @ T)[None, :, None, :]
    crossed = (P @ T)[:, None, None, :] * (S @ Q).T[None, :, :, None]
    return parallel + crossed
