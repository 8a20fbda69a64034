"""The rows that a run has in its column only if it may leap."""

from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import INTEGER
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.program import Allocator


@dataclass(frozen=True)
class LeapRows:
    """Counts pass 2^53, where floats skip numbers, so they are integers here. The header has them rounded.

    Attributes
    ----------
    taken, budget
        The steps that the run has taken, and its max_steps.
    pause
        The step at which the driver next needs the run: a trace point, or the budget.
    is_shown, shown
        Whether the pause lies inside the next leap, and x at the pause if so. That leap has not been taken.
        A run that has ended there has this x and its own the other way round.
    length, wait, patience, lead, phase
        Its `Pace`.
    """

    taken: Slot
    budget: Slot
    pause: Slot
    is_shown: Slot
    shown: Slot
    length: Slot
    wait: Slot
    patience: Slot
    lead: Slot
    phase: Slot

    @classmethod
    def of(cls, allocator: Allocator, d: int) -> LeapRows:
        return cls(
            taken=allocator.reserve((), INTEGER),
            budget=allocator.reserve((), INTEGER),
            pause=allocator.reserve((), INTEGER),
            is_shown=allocator.reserve(()),
            shown=allocator.reserve((d,)),
            length=allocator.reserve(()),
            wait=allocator.reserve(()),
            patience=allocator.reserve(()),
            lead=allocator.reserve(()),
            phase=allocator.reserve(()),
        )

    def steps(self, columns: np.ndarray) -> np.ndarray:
        """The steps that each run has got to."""
        is_shown = row(columns, self.is_shown) > 0
        return np.where(is_shown, row(columns, self.pause), row(columns, self.taken))


def row(columns: np.ndarray, slot: Slot) -> np.ndarray:
    """A view of one number of every run, in its own type."""
    return columns[:, slot.offset].view(slot.dtype)
