"""What a method says about itself so that its runs can leap."""

from dataclasses import dataclass, field

from saddlesim.arrays import Array, Real
from saddlesim.components.component import State


@dataclass(frozen=True, eq=False)
class DiffusionLimit:
    """A method near one point, over many small steps: x <- x - eta A g. `Optimizer.diffusion_limit` returns it.

    A method without a state needs only the first attribute.

    Attributes
    ----------
    preconditioner : array
        A, or its diagonal. It must be symmetric and positive semi-definite.
    added_variance : float
        The variance of any normal noise that the method itself adds to each coordinate of g.
    state : dict
        The value at which each entry of the method's state settles at this point. A leap ends by setting these.
    error : float
        The relative error in times that comes from taking the method for this limit, however long it has run.
    unsettled : float
        The further relative error while the state has not yet settled. Steps are exact until it is small.
    lag : float
        The steps by which A follows a change of x, as 1 / (1 - beta) for a moving average.
    inertia : float
        The steps by which momentum delays a gradient, as momentum / (1 - momentum).
    coasting : array
        What later steps would still subtract from x, because the momentum differs from its settled value.

    Examples
    --------
    >>> import numpy as np
    >>> import saddlesim as ss
    >>> class Halved(ss.Optimizer):
    ...     def direction(self, g, here):
    ...         return g / 2
    ...
    ...     def diffusion_limit(self, here):
    ...         return ss.DiffusionLimit(np.full(self.d, 0.5))
    >>> result = ss.simulate(ss.Staib(), Halved(eta=1e-9), noise=ss.Gaussian(), leap=0.01, max_steps=1e10, runs=4)
    """

    preconditioner: Array
    added_variance: Real = 0.0
    state: State = field(default_factory=dict)
    error: Real = 0.0
    unsettled: Real = 0.0
    lag: Real = 0.0
    inertia: Real = 0.0
    coasting: Real = 0.0
