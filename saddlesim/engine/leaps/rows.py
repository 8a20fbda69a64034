"""The rows that a run has in its column only if it may leap."""

from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import INTEGER
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.program import Allocator
from saddlesim.engine.header import SPENT

# To a kernel, one turn is all the steps that a run has. So the status that it gives at the end of one ends no run.
TURN_OVER = SPENT


@dataclass(frozen=True)
class LeapRows:
    """Counts pass 2^53, where floats skip numbers, so they are integers here. The header has them rounded.

    Attributes
    ----------
    taken, max_steps
        The steps that the run has taken, and the most that it may take.
    pause
        The step at which the driver next needs the run: a trace point, or max_steps.
    pauses_in_leap, spare_x
        Whether the pause lies inside the next leap, which has then not been taken; and if so, x at the pause.
        A run that ends at such a pause reports that x as its own. `spare_x` then keeps the x from before the leap,
        from which the run resumes if max_steps is raised.
    length, wait, patience, lead, phase
        Its `Pace`.
    """

    taken: Slot
    max_steps: Slot
    pause: Slot
    pauses_in_leap: Slot
    spare_x: Slot
    length: Slot
    wait: Slot
    patience: Slot
    lead: Slot
    phase: Slot

    @classmethod
    def of(cls, allocator: Allocator, d: int) -> LeapRows:
        return cls(
            taken=allocator.reserve((), INTEGER),
            max_steps=allocator.reserve((), INTEGER),
            pause=allocator.reserve((), INTEGER),
            pauses_in_leap=allocator.reserve(()),
            spare_x=allocator.reserve((d,)),
            length=allocator.reserve(()),
            wait=allocator.reserve(()),
            patience=allocator.reserve(()),
            lead=allocator.reserve(()),
            phase=allocator.reserve(()),
        )

    def steps(self, columns: np.ndarray) -> np.ndarray:
        """The steps that each run has got to."""
        pauses_in_leap = row(columns, self.pauses_in_leap) > 0
        return np.where(pauses_in_leap, row(columns, self.pause), row(columns, self.taken))


def row(columns: np.ndarray, slot: Slot) -> np.ndarray:
    """A view of one number of every run, in its own type."""
    return columns[:, slot.offset].view(slot.dtype)
