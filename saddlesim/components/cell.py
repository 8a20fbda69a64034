"""A cell: one landscape, noise and optimizer at one sweep point, with every number worked out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from saddlesim.arrays import Array, Random, Real
from saddlesim.components.component import Component
from saddlesim.components.iterate import Iterate
from saddlesim.components.landscape import Landscape
from saddlesim.components.measure import Measure
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.rotation import Frame
from saddlesim.components.starts import Scatter
from saddlesim.components.stop import Stop


@dataclass
class Leap:
    """What a cell has if its runs may leap."""

    error: float  # the relative error in times that is accepted
    max_steps: int  # exactly, where the cell's own is rounded to a float
    sampled_kurtosis: float = 0.0  # of the batches, or of a noise that states none; measured before the runs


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
    leap: Leap | None = None

    @property
    def d(self) -> int:
        return self.landscape.d

    @property
    def budget(self) -> int:
        """max_steps, exactly."""
        return int(self.max_steps) if self.leap is None else self.leap.max_steps

    @property
    def rules(self) -> list[Stop]:
        """The milestones, and then the stop rule if there is one."""
        return self.milestones if self.stop is None else [*self.milestones, self.stop]

    @property
    def stateful(self) -> list[Component]:
        """The components that may keep a state. Measures lead, since traces record theirs."""
        noises = [] if self.noise is None else [self.noise]
        return [*self.measures, self.optimizer, *noises, *self.rules]

    @property
    def components(self) -> list[Component]:
        return [self.landscape, *self.stateful]

    def iterate(self, x: Array, t: Real = 1.0, streams: Mapping[str, Random] | None = None) -> Iterate:
        return Iterate(self.landscape, self.noise, self.rotation, x, t, streams)

    def first_point(self) -> np.ndarray:
        """The start in the optimizer's frame, as a new array. Of a random start, it is the centre."""
        return np.array(Frame(self.rotation).turned(self.start))

    def first_iterate(self, random: Random | None = None) -> Iterate:
        """A run's start. Without a stream to draw from, a random start is its centre."""
        start = self.start
        if self.scatter and random is not None:
            start = self.landscape.project(start + self.scatter.draw(random, self.d))
        return self.iterate(Frame(self.rotation).turned(start))
