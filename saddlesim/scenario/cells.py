"""Works out the cell for one choice of components at one sweep point."""

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np

from saddlesim.components import parameters as declare
from saddlesim.components.blame import blamed
from saddlesim.components.cell import Cell
from saddlesim.components.component import Component
from saddlesim.components.landscape import Landscape
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.errors import InputError, located
from saddlesim.limits import MAX_RUNS, MAX_STEPS
from saddlesim.scenario import starts
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sweep import Value

C = TypeVar("C", bound=Component)

SETTINGS = {
    "runs": declare.size(0, "runs in each cell", f"[1, {MAX_RUNS}]"),
    "max_steps": declare.count(0, "the budget of each run", f"[1, {MAX_STEPS}]"),
    "rotate": declare.number_or_word(None, "degrees, or random", words=("random",)),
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


def describe(labels: dict[str, str], point: dict[str, Value]) -> str:
    parts = [label for label in labels.values() if label != "none"] + [
        f"{name} = {value}" for name, value in point.items()
    ]
    return "the cell " + ", ".join(parts)


@cache
def _rotation(rotate: float | str | None, d: int, seed: int) -> np.ndarray | None:
    if not rotate:
        return None
    declare.require_dense(d, "it")
    if rotate == "random":
        q, r = np.linalg.qr(np.random.default_rng(seed).standard_normal((d, d)))
        return q * np.sign(np.diag(r))
    if d < 2:
        raise InputError("needs d of 2 or more")
    angle, rotation = np.deg2rad(float(rotate)), np.eye(d)
    rotation[np.ix_([0, -1], [0, -1])] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return rotation


class CellMaker:
    """Cells that agree on a component's variables share one resolved copy of it."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._resolved: dict[tuple, Any] = {}
        self._f_star = cache(Landscape.f_star)
        self._names = cache(lambda component: sorted(component.variables() | {"d", "max_steps"}))

    def variables(self, landscape: Landscape, noise: Noise | None, optimizer: Optimizer) -> set[str]:
        """The names that these components and the scenario's own settings use."""
        scenario = self.scenario
        others = filter(None, [noise, optimizer, scenario.stop, *scenario.milestone, *scenario.measures])
        names = set().union(*(component.variables() for component in others))
        for key, parameter in SETTINGS.items():
            with located(key):
                names |= parameter.names(getattr(scenario, key))
        with located("start"):
            names |= starts.names(scenario.start)
        return (names - {"d"}) | landscape.variables()

    def _resolve(self, component: C, variables: dict[str, Any]) -> C:
        key = (component, *((type(variables.get(name)), variables.get(name)) for name in self._names(component)))
        if key not in self._resolved:
            with located(f"{component.kind} {component.label}"), blamed():
                self._resolved[key] = component.resolve(variables)
        return self._resolved[key]

    def _setting(self, key: str, variables: dict[str, Any]) -> Any:
        with located(key):
            return SETTINGS[key].resolve(getattr(self.scenario, key), variables)

    def entry(
        self, landscape: Landscape, noise: Noise | None, optimizer: Optimizer, labels: dict, point: dict
    ) -> Entry:
        scenario = self.scenario
        landscape = self._resolve(landscape, {**labels, **point})
        variables = {**labels, **point, "d": landscape.d}
        if (f_star := self._f_star(landscape)) is not None:
            variables["f_star"] = f_star
        variables["max_steps"] = self._setting("max_steps", variables)
        rotate = self._setting("rotate", variables)
        with located("rotate"):
            rotation = _rotation(rotate, landscape.d, scenario.seed)
        with located("start"):
            start, scatter = starts.resolve(scenario.start, landscape, variables)
        cell = Cell(
            landscape=landscape,
            noise=noise and self._resolve(noise, variables),
            optimizer=self._resolve(optimizer, variables),
            stop=scenario.stop and self._resolve(scenario.stop, variables),
            milestones=[self._resolve(milestone, variables) for milestone in scenario.milestone],
            measures=[self._resolve(measure, variables) for measure in scenario.measures],
            rotation=rotation,
            start=start,
            scatter=scatter,
            max_steps=variables["max_steps"],
        )
        return Entry(labels, point, self._setting("runs", variables), rotate, f_star, cell)
