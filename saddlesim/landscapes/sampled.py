"""What landscapes that are means over samples have in common."""

from typing import Self

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import Variables, size


class Sampled(Landscape):
    """A landscape whose f is a mean over samples, of which each step draws a batch."""

    sampled = True  # unless batch is 0
    smooth = True
    cheap_gradient = True

    batch = size(1, "samples in each step's gradient; 0 gives the exact gradient", "[0, 100000]")

    def resolve(self, variables: Variables) -> Self:
        resolved = super().resolve(variables)
        resolved.sampled = resolved.batch > 0
        return resolved
