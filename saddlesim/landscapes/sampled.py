"""What landscapes that are means over samples have in common."""

from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import Variables, size


class Sampled(Landscape):
    batch = size(1, "samples in each step's gradient; 0 gives the exact gradient", "[0, 100000]")

    def resolve(self, variables: Variables) -> "Sampled":
        resolved = super().resolve(variables)
        resolved.sampled = resolved.batch > 0
        return resolved
