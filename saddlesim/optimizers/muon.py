"""Momentum, orthogonalised by Newton and Schulz's iteration."""

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.component import State
from saddlesim.components.control_flow import repeat
from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import DECAY, NOT_NEGATIVE, POSITIVE, ByConvention, flag, number, shapes, size

_A, _B, _C = 3.4445, -4.7750, 2.0315  # as in torch and optax: each singular value ends near 1, but not at it


def _newton_schulz(X: Array) -> Array:
    gram = X @ X.T
    return _A * X + (_B * gram + _C * gram @ gram) @ X


class Muon(Optimizer, name="muon"):
    """m <- beta m + (1 - beta) g, then x <- x - eta (s O + weight_decay x), where O is m, orthogonalised.

    x is read as one or more matrices. For each, O is about U V', where m = U S V', and s is
    sqrt(max(1, outputs / inputs)). The iteration does not converge: its default five turns take a singular value
    of 1 to about 0.7, so a step on one vector has about 0.7 of the length that U V' would give.

    Parameters
    ----------
    convention
        Beside the defaults: with "optax" the rows are the inputs, m and g are corrected for bias as in Adam,
        and eps is added to the norm. Otherwise the rows are the outputs, and eps is the norm's floor.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.Muon(eta=0.01, shape=[2, 3], weight_decay=0)
    >>> result = ss.simulate(ss.Staib(d=6), method, noise=ss.Gaussian(), max_steps=1000)
    """

    eta = 1e-3
    shape = shapes(
        None, "[rows, columns] of the matrix that x holds row by row, or a list of those; one vector if omitted"
    )
    beta = number(0.95, "the decay of m", DECAY)
    nesterov = flag(True, "look one step ahead: orthogonalise beta m + (1 - beta) g")
    ns_steps = size(5, "the turns of Newton and Schulz's iteration", "[0, 100]")
    weight_decay = number(ByConvention(torch=0.1, optax=0.0, paper=0.0), "the pull towards zero", NOT_NEGATIVE)
    eps = number(
        ByConvention(torch=1e-7, optax=1e-8, paper=1e-7), "keeps the norm that m is divided by away from zero", POSITIVE
    )

    m: Array

    def direction(self, g: Array, here: Iterate) -> Array:
        self.m = self.beta * self.m + (1 - self.beta) * g
        if self.nesterov:
            u = self.beta * self.m / self.bias_correction(here.t + 1) + (1 - self.beta) * g / self.bias_correction(
                here.t
            )
        else:
            u = self.m / self.bias_correction(here.t)
        matrices = map(np.reshape, np.split(u, self.ends[:-1]), self.shapes, strict=True)
        return np.concatenate([self.orthogonalised(M).ravel() for M in matrices]) + self.weight_decay * here.x

    def orthogonalised(self, M: Array) -> Array:
        norm = np.linalg.norm(M)
        X = M / (norm + self.eps if self.as_optax else np.maximum(norm, self.eps))
        is_tall = M.shape[0] > M.shape[1]  # then the transpose has the smaller Gram matrix
        X = repeat(self.ns_steps, _newton_schulz, X.T if is_tall else X)
        outputs, inputs = M.T.shape if self.as_optax else M.shape
        return max(1, outputs / inputs) ** 0.5 * (X.T if is_tall else X)

    def bias_correction(self, t: Real) -> Real:
        """What an average is divided by after t steps."""
        return 1 - self.beta**t if self.as_optax else 1.0

    def initial_state(self, here: Iterate) -> State:
        return {"m": np.zeros(self.d)}

    def prepare(self) -> None:
        self.as_optax = self.convention == "optax"
        self.shapes = self.shape or ((self.d, 1) if self.as_optax else (1, self.d),)
        self.ends = np.cumsum(np.prod(self.shapes, axis=1)).tolist()
