"""The saddle-free Newton method."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import NOT_NEGATIVE, rate, require_dense


class SaddleFreeNewton(Optimizer, name="saddle_free_newton"):
    """x <- x - eta (|H| + damping I)^(-1) g, where |H| is the true Hessian with each eigenvalue made positive.

    Newton's step leads to a saddle. This one leads away, as fast along a flat way out as along a steep one.

    Parameters
    ----------
    eta
        The step size. With 1, no damping and no noise, one step reaches the minimum of a convex quadratic.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.SaddleFreeNewton(eta=1e-3, damping=0.01)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 0.1
    damping = rate(1e-3, "added to the size of each eigenvalue, to keep the step finite", NOT_NEGATIVE)

    def direction(self, g: Array, here: Iterate) -> Array:
        H = here.compact_hessian
        if H.ndim == 1:  # a diagonal
            return g / (np.abs(H) + self.damping)
        eigenvalues, V = np.linalg.eigh(H)
        return V @ (g @ V / (np.abs(eigenvalues) + self.damping))

    def prepare(self) -> None:
        require_dense(self.d, "the Hessian")
