"""The `[trace]` table: which steps of which runs are recorded."""

import numpy as np
from pydantic import Field

from saddlesim.limits import MAX_TRACE_POINTS
from saddlesim.scenario.section import Scale, Section, Whole


class Trace(Section):
    points: Whole = Field(default=200, ge=2, le=MAX_TRACE_POINTS)
    scale: Scale = "log"
    until: Whole | None = Field(default=None, ge=1)
    runs: Whole = Field(default=1024, ge=1)
    paths: Whole = Field(default=4, ge=0)

    def marks(self, max_steps: float) -> np.ndarray:
        """The steps at which a run is recorded."""
        last = min(self.until or max_steps, max_steps)
        spaced = np.linspace(0, last, self.points) if self.scale == "linear" else np.geomspace(1, last, self.points - 1)
        return np.unique(np.r_[0, spaced.round(), last])
