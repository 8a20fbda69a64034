"""A whole scenario, as given."""

from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from saddlesim.components.component import Component
from saddlesim.components.landscape import Landscape
from saddlesim.components.measure import Measure
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.parameters import ByConvention
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.scenario.catalogue import find
from saddlesim.scenario.queries import Claim, Figure
from saddlesim.scenario.section import Conditions, Section, Several, Whole
from saddlesim.scenario.trace import Trace


def _component(kind: str, given: Any) -> Any:
    if isinstance(given, Component):
        if given.kind != kind:
            raise InputError(f"{given!r} is not a {kind}")
        if not hasattr(given, "given"):
            raise InputError(f"{given.name} must not replace __init__ or be a dataclass; annotate its parameters")
        return given
    if isinstance(given, type) and issubclass(given, Component):
        return _component(kind, given())
    table = {"name": given} if isinstance(given, str) else given
    if not isinstance(table, dict):
        raise InputError(f"is {given!r:.60}, but must be one {kind}: a built-in, or of a subclass of ss.{kind.title()}")
    if "name" not in table:
        raise InputError(f"name is missing; `saddlesim list` shows each {kind}")
    component = find(kind, table["name"])
    for key in table:
        if key in Scenario.model_fields and key not in component.parameters:
            raise InputError(f"unknown key {key!r}; it belongs at the top of the file, above every [table]")
    return component(**{key: value for key, value in table.items() if key != "name"})


def _of(kind: str) -> BeforeValidator:
    return BeforeValidator(partial(_component, kind))


def _switched(table: Any) -> Any:
    """`true` stands for a table of defaults, and `false` for none."""
    return {} if table is True else None if table is False else table


def _as_data(value: Any) -> Any:
    """A value as JSON can hold it. A component lists its defaults too."""
    if isinstance(value, Component):
        defaults = {key: p.default for key, p in value.parameters.items() if p.default is not None}
        convention = value.given.get("convention", "torch")
        defaults = {key: d.get(convention, d) if isinstance(d, ByConvention) else d for key, d in defaults.items()}
        return _as_data({"name": value.name, "label": value.label, **defaults, **value.given})
    if isinstance(value, Section):
        return _as_data(value.model_dump(by_alias=True, exclude_defaults=True))
    if isinstance(value, np.ndarray | np.generic):
        return _as_data(value.tolist()) if value.size <= 10_000 else f"an array of shape {value.shape}"
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return list(map(_as_data, value))
    plain = value is None or isinstance(value, int | str) or (isinstance(value, float) and np.isfinite(value))
    return value if plain else str(value)


class Scenario(Section):
    title: str = ""
    runs: Any = 64
    max_steps: Any = 10**6
    seed: Whole = Field(default=0, ge=0, lt=2**63)
    where: Conditions = []
    start: Any = None
    rotate: Any = None
    measures: Annotated[list[Annotated[Measure, _of("measure")]], Several] = []
    sweep: dict[str, Any] = {}
    landscape: Annotated[list[Annotated[Landscape, _of("landscape")]], Several, Field(min_length=1)]
    noise: Annotated[list[Annotated[Noise, _of("noise")]], Several] = []
    optimizer: Annotated[list[Annotated[Optimizer, _of("optimizer")]], Several, Field(min_length=1)]
    stop: Annotated[Stop, _of("stop")] | None = None
    milestone: Annotated[list[Annotated[Stop, _of("stop")]], Several] = []
    trace: Annotated[Trace | None, BeforeValidator(_switched)] = None
    figure: Annotated[list[Figure], Several] = []
    claim: Annotated[list[Claim], Several] = []
    quick: dict[str, Any] = {}

    @property
    def extras(self) -> list[str]:
        """The columns of the milestones and the measures."""
        return [f"steps_{milestone.label}" for milestone in self.milestone] + [
            measure.label for measure in self.measures
        ]

    def as_data(self) -> dict[str, Any]:
        return {key: _as_data(value) for key, value in self}
