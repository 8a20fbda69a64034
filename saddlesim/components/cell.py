"""A cell: one landscape, noise and optimizer at one sweep point, with every number worked out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from saddlesim.components.component import Component
from saddlesim.components.iterate import Iterate
from saddlesim.components.landscape import Landscape
from saddlesim.components.measure import Measure
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.starts import Scatter
from saddlesim.components.stop import Stop
from saddlesim.tracing.primitives import Array


@dataclass
class Cell:
    landscape: Landscape
    noise: Noise | None
    optimizer: Optimizer
    stop: Stop | None
    milestones: list[Stop]
    measures: list[Measure]
    rotation: np.ndarray | None
    start: np.ndarray  # in the landscape's own frame
    max_steps: float
    scatter: Scatter | None = None

    @property
    def d(self) -> int:
        return self.landscape.d

    @property
    def stateful(self) -> list[Component]:
        """The components that may keep a state. Measures lead, since traces record theirs."""
        return [*self.measures, self.optimizer, *filter(None, [self.stop, self.noise]), *self.milestones]

    @property
    def components(self) -> list[Component]:
        return [self.landscape, *self.stateful]

    def iterate(self, x: Array, t: Array = 1.0, streams: Mapping[str, Any] | None = None) -> Iterate:
        return Iterate(self.landscape, self.noise, self.rotation, x, t, streams)

    def first_iterate(self, random: Any = None) -> Iterate:
        """A run's start. Without a stream to draw from, a random start is its centre."""
        start = self.start
        if self.scatter and random is not None:
            start = self.landscape.project(start + self.scatter.draw(random, self.d))
        return self.iterate(start if self.rotation is None else self.rotation @ start)
