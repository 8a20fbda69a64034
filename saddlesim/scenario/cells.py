"""Works out the cell for one choice of components at one sweep point."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np

from saddlesim.compiler.blame import blamed
from saddlesim.components import parameters as declare
from saddlesim.components.cell import Cell
from saddlesim.components.component import Component
from saddlesim.components.declaration import Variables
from saddlesim.components.landscape import Landscape
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.rotation import plane_rotation, random_rotation
from saddlesim.errors import located
from saddlesim.limits import MAX_RUNS, MAX_STEPS
from saddlesim.scenario import start_setting
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sweep import Value
from saddlesim.storage import columns

# These keys of a scenario may be formulas, so they are read for each cell.
_RUNS = declare.size(0, "runs in each cell", f"[1, {MAX_RUNS}]")
_MAX_STEPS = declare.count(0, "the budget of each run", f"[1, {MAX_STEPS}]")
_ROTATE = declare.number_or_word(None, "degrees, or random", words=("random",))


@dataclass(frozen=True)
class Choice:
    """One of a scenario's landscapes, with one of its noises and one of its optimizers."""

    landscape: Landscape
    noise: Noise | None
    optimizer: Optimizer

    @property
    def labels(self) -> dict[str, str]:
        """By their columns."""
        return {
            columns.LANDSCAPE: self.landscape.label,
            columns.NOISE: columns.NO_NOISE if self.noise is None else self.noise.label,
            columns.OPTIMIZER: self.optimizer.label,
        }


@dataclass
class Entry:
    """A cell with its place in the scenario."""

    labels: dict[str, str]
    point: dict[str, Value]  # the sweep variables that it uses
    runs: int
    rotate: float | str | None
    f_star: float | None
    cell: Cell

    def __str__(self) -> str:
        return describe(self.labels, self.point)


def describe(labels: Mapping[str, str], point: Mapping[str, Value]) -> str:
    """A cell as a message names it, as in "the cell staib, RMSProp, eta = 0.01"."""
    parts = [label for label in labels.values() if label != columns.NO_NOISE]
    parts += [f"{name} = {value}" for name, value in point.items()]
    return "the cell " + ", ".join(parts)


def _rotation(rotate: float | str | None, d: int, seed: int) -> np.ndarray | None:
    if rotate is None or rotate == 0:
        return None
    declare.require_dense(d, "it")
    return random_rotation(d, seed) if rotate == "random" else plane_rotation(d, float(rotate))


def _deciding_variables(component: Component) -> list[str]:
    """The variables on which a component's resolved copy may depend."""
    return sorted(component.variables() | {"d", "max_steps"})


class CellMaker:
    """Makes the cells of one scenario. Cells that agree on a component's variables share one resolved copy of it."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._resolved: dict[Hashable, Component] = {}
        self._rotation = cache(_rotation)
        self._f_star = cache(Landscape.f_star)
        self._deciding_variables = cache(_deciding_variables)

    def variables(self, choice: Choice) -> set[str]:
        """The names that these components and the scenario's own settings use."""
        scenario = self._scenario
        names: set[str] = set()
        for component in (choice.noise, choice.optimizer, scenario.stop, *scenario.milestone, *scenario.measures):
            if component is not None:
                names |= component.variables()
        with located("runs"):
            names |= _RUNS.names(scenario.runs)
        with located("max_steps"):
            names |= _MAX_STEPS.names(scenario.max_steps)
        with located("rotate"):
            names |= _ROTATE.names(scenario.rotate)
        with located("start"):
            names |= start_setting.names(scenario.start)
        # Outside the landscape, `d` means the landscape's dimension, even if a sweep variable has that name.
        names.discard("d")
        return names | choice.landscape.variables()

    def entry(self, choice: Choice, point: dict[str, Value]) -> Entry:
        """The cell at a sweep point, which has a value for each sweep variable among `variables(choice)`."""
        scenario = self._scenario
        labels = choice.labels
        variables: dict[str, Value] = {**labels, **point}
        landscape = self._resolve(choice.landscape, variables)
        variables["d"] = landscape.d
        f_star = self._f_star(landscape)
        if f_star is not None:
            variables["f_star"] = f_star
        with located("max_steps"):
            max_steps = _MAX_STEPS.resolve(scenario.max_steps, variables)
        variables["max_steps"] = max_steps
        with located("rotate"):
            rotate = _ROTATE.resolve(scenario.rotate, variables)
            rotation = self._rotation(rotate, landscape.d, scenario.seed)
        with located("start"):
            start, scatter = start_setting.resolve(scenario.start, landscape, variables)
        cell = Cell(
            landscape=landscape,
            noise=None if choice.noise is None else self._resolve(choice.noise, variables),
            optimizer=self._resolve(choice.optimizer, variables),
            stop=None if scenario.stop is None else self._resolve(scenario.stop, variables),
            milestones=[self._resolve(milestone, variables) for milestone in scenario.milestone],
            measures=[self._resolve(measure, variables) for measure in scenario.measures],
            rotation=rotation,
            start=start,
            scatter=scatter,
            max_steps=max_steps,
        )
        with located("runs"):
            runs = _RUNS.resolve(scenario.runs, variables)
        return Entry(labels, point, runs, rotate, f_star, cell)

    def _resolve[SomeComponent: Component](self, component: SomeComponent, variables: Variables) -> SomeComponent:
        values = tuple(variables.get(name) for name in self._deciding_variables(component))
        key = (component, values, tuple(map(type, values)))  # True equals 1, but is read differently
        if key not in self._resolved:
            with located(f"{component.kind} {component.label}"), blamed():
                self._resolved[key] = component.resolve(variables)
        return cast(SomeComponent, self._resolved[key])
