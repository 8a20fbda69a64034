"""SGD that adds noise of its own."""

from dataclasses import replace

from saddlesim.arrays import Array
from saddlesim.components.diffusion import DiffusionLimit
from saddlesim.components.iterate import Iterate
from saddlesim.components.parameters import NOT_NEGATIVE, rate
from saddlesim.optimizers.sgd import SGD


class NoisySGD(SGD, name="noisy_sgd"):
    """SGD on g + sigma z, with z standard normal.

    The added noise pushes in every direction, also where the gradient's own noise does not.

    Examples
    --------
    >>> import saddlesim as ss
    >>> method = ss.NoisySGD(eta=1e-3, sigma=0.5)
    >>> result = ss.simulate(ss.Staib(), method, noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    adds_noise = True

    sigma = rate(1.0, "the deviation of the added noise", NOT_NEGATIVE)

    def direction(self, g: Array, here: Iterate) -> Array:
        z = here.random.standard_normal(self.d)
        return super().direction(g + self.sigma * z, here)

    def diffusion_limit(self, here: Iterate) -> DiffusionLimit:
        return replace(super().diffusion_limit(here), added_variance=self.sigma**2)
