"""Full-matrix RMSProp."""

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.optimizers.adaptive import Adaptive
from saddlesim.optimizers.rmsprop import RMSProp, read_init, starts_settled


class FullRMSProp(Adaptive, name="full_rmsprop"):
    """V <- beta V + (1 - beta) g g', then x <- x - eta (V^(1/2) + eps I)^(-1) g.

    The full-matrix method of Staib et al., 2019, arXiv:1901.09149. Unlike `RMSProp`, it behaves alike
    however the landscape is turned.

    Parameters
    ----------
    eps
        Keeps the divisor away from zero. With 0, the inverse is the pseudo-inverse.
    eps_inside
        Multiply by (V + eps I)^(-1/2).
    init
        V at the start: the true E[g g'] if "exact", and otherwise this multiple of I.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.FullRMSProp(eta=1e-3, burn_in="10 * d")
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    diagonal = False

    eta = 0.01
    beta = RMSProp.beta
    eps = RMSProp.eps
    eps_inside = RMSProp.eps_inside
    init = RMSProp.init
    burn_in = RMSProp.burn_in

    def direction(self, g: Array, here: Iterate) -> Array:
        self.v = self.beta * self.v + (1 - self.beta) * np.outer(g, g)
        return self.divide(g, self.v)

    def prepare(self) -> None:
        super().prepare()
        self.starts_exact, self.first_v = read_init(self.init, self.burn_in)

    def initial_state(self, here: Iterate) -> State:
        return {"v": self.second_moment(here) if self.starts_exact else self.first_v * np.eye(self.d)}

    def burn_in_samples(self) -> float:
        return self.burn_in

    def absorb(self, g: Array) -> None:
        self.v = self.v + np.outer(g, g) / self.burn_in

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        return self.limit_of_average(here, self.beta, starts_settled(self.starts_exact, self.burn_in, self.beta))
