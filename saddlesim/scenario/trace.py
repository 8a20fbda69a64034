"""The `[trace]` table: which steps of which runs are recorded."""

import numpy as np
from pydantic import Field

from saddlesim.limits import MAX_TRACE_POINTS
from saddlesim.scenario.section import Scale, Section, Whole


class Trace(Section):
    """The first `runs` runs of each cell are recorded at up to `points` steps. The first `paths` keep x too."""

    points: Whole = Field(default=200, ge=2, le=MAX_TRACE_POINTS)
    scale: Scale = "log"
    until: Whole | None = Field(default=None, ge=1)
    runs: Whole = Field(default=1024, ge=1)
    paths: Whole = Field(default=4, ge=0)

    def marks(self, max_steps: float) -> np.ndarray:
        """The steps at which a run with this budget is recorded, from 0 on."""
        last = max_steps if self.until is None else min(self.until, max_steps)
        if self.scale == "linear":
            return np.unique(np.linspace(0, last, self.points).round())
        after_the_start = np.geomspace(1, last, self.points - 1).round()
        # Asked for one point, geomspace gives only step 1, so the last step is added.
        return np.unique(np.concatenate([[0], after_the_start, [last]]))
