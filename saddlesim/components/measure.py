"""What a measure must define."""

from typing import TYPE_CHECKING, ClassVar

from saddlesim.arrays import Array, Real
from saddlesim.components.component import Component
from saddlesim.components.optimizer import Optimizer

if TYPE_CHECKING:
    from saddlesim.components.iterate import Iterate


class Measure(Component):
    """A number for each run, accumulated over its steps. It becomes a column of the results.

    A measure names its state in `initial_state`, updates it in `observe`, and reads it in `result`.

    Examples
    --------
    >>> import numpy as np
    >>> import saddlesim as ss
    >>> class HighestF(ss.Measure):
    ...     def initial_state(self, here):
    ...         return {"highest": -np.inf}
    ...
    ...     def observe(self, here, optimizer):
    ...         self.highest = np.maximum(self.highest, here.f)
    ...
    ...     def result(self, steps):
    ...         return self.highest
    >>> result = ss.simulate(ss.Staib(), ss.SGD(0.01), noise=ss.Gaussian(), measures=HighestF(), max_steps=1000)
    """

    kind = "measure"
    # Which row of a built-in a report marks as the best. It marks none of a user's measure.
    more_is_better: ClassVar[bool] = False

    def observe(self, here: Iterate, optimizer: Optimizer) -> None:
        """Update the state. `here` is where the step began; the optimizer has seen its gradient."""
        raise self.lacks("observe")

    def result(self, steps: Array) -> Real:
        """The values of many runs at once, given their steps. Here each state attribute has a first axis over runs."""
        raise self.lacks("result")
