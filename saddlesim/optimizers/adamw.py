"""Adam with decoupled weight decay."""

from saddlesim.arrays import Array
from saddlesim.components.iterate import Iterate
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import NOT_NEGATIVE, ByConvention, number
from saddlesim.optimizers.adam import Adam


class AdamW(Adam, name="adamw"):
    """x <- x - eta (Adam's direction + weight_decay x).

    The decay does not pass through m and v, as a penalty in f would. It is no part of f, which stop rules test.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(ss.Staib(), ss.AdamW(weight_decay=0.1), noise=ss.Gaussian([1, 0.1]), max_steps=1000)
    """

    weight_decay = number(ByConvention(torch=0.01, optax=1e-4, paper=0.01), "the pull towards zero", NOT_NEGATIVE)

    diffusion_limit = Optimizer.diffusion_limit  # Adam's would leave the decay out, so this method cannot leap

    def direction(self, g: Array, here: Iterate) -> Array:
        return super().direction(g, here) + self.weight_decay * here.x
