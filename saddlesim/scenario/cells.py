"""Works out the cell for one choice of components at one sweep point."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, cast

import numpy as np

from saddlesim.compiler.blame import blamed
from saddlesim.components import parameters as declare
from saddlesim.components import readers
from saddlesim.components.cell import Cell, Leap
from saddlesim.components.component import Component
from saddlesim.components.declaration import ByConvention, Parameter, Variables
from saddlesim.components.landscape import Landscape
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.rotation import plane_rotation, random_rotation
from saddlesim.components.starts import Scatter
from saddlesim.errors import InputError, located
from saddlesim.limits import MAX_EXACT_STEPS, MAX_LEAP, MAX_RUNS, MAX_STEPS
from saddlesim.scenario import start_setting
from saddlesim.scenario.array_tally import ArrayTally
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sweep import Value
from saddlesim.storage import columns

type Point = dict[str, Value]  # a value for each of some sweep variables

# These keys of a scenario may be formulas, so they are read for each cell.
_RUNS = declare.size(0, "runs in each cell", f"[1, {MAX_RUNS}]")
_MAX_STEPS = declare.count(0, "the budget of each run", f"[1, {MAX_STEPS}]")
_LEAP = declare.number(0.0, "the relative error in times that is accepted", f"[0, {MAX_LEAP}]")
_ROTATE = declare.number_or_word(None, "degrees, or random", words=("random",))


@dataclass(frozen=True)
class Choice:
    """One of a scenario's landscapes, with one of its noises and one of its optimizers."""

    landscape: Landscape
    noise: Noise | None
    optimizer: Optimizer

    @cached_property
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


def _may_read_max_steps(component: Component) -> bool:
    """Otherwise than by a formula that was given: in its own code, by a default, or to check a schedule."""
    return type(component).resolve is not Component.resolve or any(
        parameter.read is readers.rate
        or isinstance(parameter.default, ByConvention)
        or "max_steps" in parameter.names(parameter.default)
        for parameter in component.parameters.values()
    )


def _deciding_variables(component: Component) -> list[str]:
    """The variables on which a component's resolved copy may depend."""
    implied = {"d", "max_steps"} if _may_read_max_steps(component) else {"d"}
    return sorted(component.variables() | implied)


def _key(owner: Hashable, names: Iterable[str], variables: Variables) -> Hashable:
    key: list[object] = [owner]
    for name in names:
        value = variables.get(name)
        key += value, type(value)  # True equals 1, but is read differently
    return tuple(key)


class _Setting:
    """One of the scenario's own keys, which is read once for each set of values of its variables."""

    def __init__(self, key: str, parameter: Parameter[Any], given: object) -> None:
        self._key, self._parameter, self._given = key, parameter, given
        self._values: dict[Hashable, Any] = {}

    @cached_property
    def names(self) -> set[str]:
        with located(self._key):
            return self._parameter.names(self._given)

    def read(self, variables: Variables) -> Any:
        key = _key(self._key, self.names, variables)
        if key not in self._values:
            with located(self._key):
                self._values[key] = self._parameter.resolve(self._given, variables)
        return self._values[key]


def _part(component: Component) -> str:
    return f"{component.kind} {component.label}"


class CellMaker:
    """Makes the cells of one scenario. Cells that agree on a component's variables share one resolved copy of it.

    They share their starts and rotations in the same way.

    Attributes
    ----------
    arrays
        The size of all that has been made so far.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.arrays = ArrayTally()
        self._scenario = scenario
        self._runs = _Setting("runs", _RUNS, scenario.runs)
        self._max_steps = _Setting("max_steps", _MAX_STEPS, scenario.max_steps)
        self._leap = _Setting("leap", _LEAP, scenario.leap)
        self._rotate = _Setting("rotate", _ROTATE, scenario.rotate)
        self._resolved: dict[Hashable, Component] = {}
        self._rotations: dict[Hashable, np.ndarray] = {}
        self._starts: dict[Hashable, tuple[np.ndarray, Scatter | None]] = {}
        self._f_star = cache(Landscape.f_star)
        self._deciding_variables = cache(_deciding_variables)
        self._with_constants_read = cache(Component.with_constants_read)

    @cached_property
    def _start_variables(self) -> list[str]:
        return sorted(start_setting.names(self._scenario.start))

    def _beside_the_landscape(self, choice: Choice) -> list[Component]:
        scenario = self._scenario
        components = (choice.noise, choice.optimizer, scenario.stop, *scenario.milestone, *scenario.measures)
        return [component for component in components if component is not None]

    def variables(self, choice: Choice) -> set[str]:
        """The names that these components and the scenario's own settings use."""
        scenario = self._scenario
        names: set[str] = set()
        for component in self._beside_the_landscape(choice):
            names |= component.variables()
        names |= self._runs.names | self._max_steps.names | self._leap.names | self._rotate.names
        with located("start"):
            names |= start_setting.names(scenario.start)
        # Outside the landscape, `d` means the landscape's dimension, even if a sweep variable has that name.
        names.discard("d")
        return names | choice.landscape.variables()

    def variables_by_part(self, choice: Choice) -> dict[str, set[str]]:
        """For each part of a cell that `arrays` counts, the variables that make another copy of it at one d."""
        of_landscape = choice.landscape.variables()
        return {
            _part(choice.landscape): of_landscape,
            **{_part(component): component.variables() for component in self._beside_the_landscape(choice)},
            "rotate": self._rotate.names,
            "start": {*self._start_variables, *of_landscape},
        }

    def entry(self, choice: Choice, point: Point) -> Entry:
        """The cell at a sweep point, which has a value for each sweep variable among `variables(choice)`."""
        scenario = self._scenario
        labels = choice.labels
        variables: dict[str, Value] = {**labels, **point}
        landscape = self._resolve(choice.landscape, variables)
        variables["d"] = landscape.d
        f_star = self._f_star(landscape)
        if f_star is not None:
            variables["f_star"] = f_star
        variables["max_steps"] = max_steps = self._max_steps.read(variables)
        rotate = self._rotate.read(variables)
        rotation = self._rotation(rotate, landscape.d)
        start, scatter = self._start(landscape, variables)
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
            leap=self._leap_of(variables),
        )
        return Entry(labels, point, self._runs.read(variables), rotate, f_star, cell)

    def _leap_of(self, variables: Variables) -> Leap | None:
        error, max_steps = self._leap.read(variables), variables["max_steps"]
        if variables.get(columns.LEAP, error) != error:
            raise InputError('sweep: leap names the column of the key leap; write leap = "leap", or sweep another name')
        if error == 0:
            if max_steps > MAX_EXACT_STEPS:
                raise InputError(f"max_steps: is {max_steps:.12g}, but must be in [1, {MAX_EXACT_STEPS}] without leap")
            return None
        typed = self._scenario.max_steps  # an integer may have more digits than a float holds
        return Leap(error, int(typed if isinstance(typed, int | np.integer) else max_steps))

    def _resolve[SomeComponent: Component](self, component: SomeComponent, variables: Variables) -> SomeComponent:
        key = _key(component, self._deciding_variables(component), variables)
        resolved = self._resolved.get(key)
        if resolved is None:
            try:
                self._resolved[key] = resolved = self._with_constants_read(component).resolve(variables)
            except Exception:
                with located(_part(component)), blamed():  # entered only now, which spares every sound cell
                    raise
            self.arrays.add(_part(component), vars(resolved).values())
        return cast(SomeComponent, resolved)

    def _start(self, landscape: Landscape, variables: Variables) -> tuple[np.ndarray, Scatter | None]:
        key = _key(landscape, self._start_variables, variables)
        if key not in self._starts:
            with located("start"):
                self._starts[key] = start_setting.resolve(self._scenario.start, landscape, variables)
            self.arrays.add("start", self._starts[key])
        return self._starts[key]

    def _rotation(self, rotate: float | str | None, d: int) -> np.ndarray | None:
        if rotate is None or rotate == 0:
            return None
        if (rotate, d) not in self._rotations:
            seed = self._scenario.seed
            with located("rotate"):
                declare.require_dense(d, "it")
                made = random_rotation(d, seed) if rotate == "random" else plane_rotation(d, float(rotate))
            self._rotations[rotate, d] = made
            self.arrays.add("rotate", [made])
        return self._rotations[rotate, d]
