"""Idealised RMSProp."""

from saddlesim.arrays import Array
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import flag
from saddlesim.optimizers.adaptive import Adaptive
from saddlesim.optimizers.rmsprop import RMSProp


class IdealRMSProp(Adaptive, name="ideal_rmsprop"):
    """x <- x - eta (G^(1/2) + eps I)^(-1) g, with the true G(x) = E[g g'].

    The method that RMSProp's moving average stands in for (Staib et al., 2019, arXiv:1901.09149).
    It needs the covariance of the noise, and of the landscape's batches.

    Parameters
    ----------
    eps_inside
        Multiply by (G + eps I)^(-1/2).

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.IdealRMSProp(eta=1e-3, diagonal=True)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    eta = 0.01
    diagonal = flag(False, "use only the diagonal of G")
    eps = RMSProp.eps
    eps_inside = RMSProp.eps_inside

    def direction(self, g: Array, here: Iterate) -> Array:
        return self.divide(g, self.estimate(here))

    def estimate(self, here: Iterate) -> Array:
        return self.second_moment(here)

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        return DiffusionLimit(self.inverse(self.second_moment(here)))
