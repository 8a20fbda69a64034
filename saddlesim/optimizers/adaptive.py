"""What adaptive methods share: dividing by the root of a second moment."""

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.compiler.frontend.conversions import is_varying
from saddlesim.compiler.linalg import eigh, inverse_root
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.matrices import sandwich
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import NOT_NEGATIVE, flag, number, require_dense
from saddlesim.errors import InputError
from saddlesim.lanes.quadrature import CUTOFF

_LEAST_SAFE_EPS = 1e-300  # a kernel may flush a smaller one to zero
_SCATTER_OF_AN_AVERAGE = 4  # in deviations


class Adaptive(Optimizer):
    """The base of methods that divide by the root of a second moment v.

    v is a vector, which stands for a diagonal matrix. Set `diagonal = False` for a full matrix.

    Examples
    --------
    >>> import numpy as np
    >>> import saddlesim as ss
    >>> class Yogi(ss.Adaptive):
    ...     beta: float = 0.99
    ...
    ...     def initial_state(self, here):
    ...         return {"v": np.zeros(self.d)}
    ...
    ...     def direction(self, g, here):
    ...         self.v = self.v - (1 - self.beta) * np.sign(self.v - g**2) * g**2
    ...         return self.divide(g, self.v)
    >>> result = ss.simulate(ss.Staib(), Yogi(eta=1e-3), noise=ss.Gaussian(), max_steps=1000)
    """

    eps = number(1e-8, "keeps the divisor away from zero", NOT_NEGATIVE)
    eps_inside = flag(False, "divide by sqrt(v + eps), not by sqrt(v) + eps")

    diagonal = True
    may_divide_by_zero = True  # `prepare` spares the step that test where it can
    v: Array

    def prepare(self) -> None:
        super().prepare()
        if not self.diagonal:
            require_dense(self.d, "a full-matrix method")
        self.may_divide_by_zero = self.eps < _LEAST_SAFE_EPS

    def divide(self, g: Array, v: Array) -> Array:
        """g / (sqrt(v) + eps), or g / sqrt(v + eps) with `eps_inside`.

        Parameters
        ----------
        g
            A vector or a matrix.
        v
            For a `diagonal` method, an array that broadcasts against g. Otherwise a square matrix,
            whose inverse root multiplies g, and so acts on each of its columns.
        """
        if self.diagonal:
            return g / self.divisor(v)
        if np.ndim(g) not in (1, 2) or np.shape(v) != (len(g), len(g)):
            raise InputError(
                f"divide got g of shape {np.shape(g)} and v of shape {np.shape(v)}; "
                "with diagonal = False, v must be n x n, and g a vector or a matrix of n rows"
            )
        if np.ndim(g) == 2:
            return np.stack([self.divide(column, v) for column in g.T]).T
        if self.eps_inside:
            return inverse_root(v, g, inside=self.eps)
        return inverse_root(v, g, outside=self.eps)

    def divisor(self, v: Array) -> Array:
        """For a diagonal, or for eigenvalues. Where it would be zero it is infinite, so that the step is zero."""
        divisor = self.root(v + self.eps) if self.eps_inside else self.root(v) + self.eps
        if self.may_divide_by_zero:
            return np.where(divisor == 0, np.inf, divisor)
        return divisor

    def root(self, v: Array) -> Array:
        """The power of v that `divisor` takes: by default its square root."""
        return np.sqrt(v)

    def square(self, g: Array) -> Array:
        """g g', or its diagonal."""
        return g * g if self.diagonal else np.outer(g, g)

    def second_moment(self, here: Iterate) -> Array:
        """The true G(x) = E[g g'], or its diagonal."""
        noise = here.variance if self.diagonal else here.covariance
        return self.square(here.gradient) + noise

    def estimate(self, here: Iterate) -> Array:
        """The second moment that this step divides by."""
        return self.v

    def target(self, here: Iterate) -> Array:
        """The true quantity that `estimate` stands for."""
        return self.second_moment(here)

    def inverse(self, v: Array) -> Array:
        """The preconditioner A for which `divide(g, v)` is A g, or its diagonal."""
        if self.diagonal:
            return 1 / self.divisor(v)
        values, vectors = eigh(v)
        is_above_rounding = values > CUTOFF * len(v) * values.sum()
        return (vectors / self.divisor(np.where(is_above_rounding, values, 0))) @ vectors.T

    def limit_of_average(self, here: Iterate, beta: Real, starts_settled: Truth = False) -> DiffusionLimit:
        """The diffusion limit of dividing by the root of v, a moving average of g^2 with the decay beta."""
        _refuse_noise_without_limit(here, self.name)
        G = self.second_moment(here)
        A = self.inverse(G)
        # v scatters about G, and holds the very g that it divides. Both are of the order of its relative variance.
        variance = (1 - beta) * (here.symmetric_kurtosis - 1) / 2
        error = variance if self.diagonal else variance * (self.d + 1) / 2

        v = self.v
        mismatch = self.inverse(v) / np.where(A > 0, A, np.inf) - (A > 0) if self.diagonal else sandwich(A, v - G) / 2
        beyond_scatter = np.max(np.abs(mismatch)) - _SCATTER_OF_AN_AVERAGE * np.sqrt(variance) / 2
        weight_of_start = np.where(starts_settled, 0.0, beta**here.t)
        unsettled = np.maximum(beyond_scatter, weight_of_start)
        return DiffusionLimit(A, state={"v": G}, error=error, unsettled=unsettled, lag=1 / (1 - beta))


def _refuse_noise_without_limit(here: Iterate, method: str) -> None:
    if not here.noise_is_symmetric:
        source = "a batch's noise" if here.own_frame.landscape.sampled else "this noise"
        raise InputError(
            f"{source} is not known to be symmetric, and skewed noise gives {method} a drift that leaps leave out; "
            "use ideal_rmsprop or exact steps, or set `symmetric = True` in a noise of your own that is"
        )
    kurtosis = here.symmetric_kurtosis
    if not is_varying(kurtosis) and kurtosis == np.inf:
        raise InputError(
            f"the noise has no known fourth moment, so the average in {method} may never be near its mean; "
            "student_t needs df > 4, and a noise of your own must define largest_kurtosis"
        )
