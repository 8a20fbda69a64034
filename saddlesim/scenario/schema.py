"""A whole scenario, as given."""

import re
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from saddlesim.components.component import Component
from saddlesim.components.declaration import Given
from saddlesim.components.defaults import defaults_of
from saddlesim.components.landscape import Landscape
from saddlesim.components.measure import Measure
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.landscapes.classifier import Classifier
from saddlesim.landscapes.formula import Formula
from saddlesim.scenario.catalogue import find
from saddlesim.scenario.queries import Claim, FigureRequest
from saddlesim.scenario.section import Conditions, Section, Several, Whole
from saddlesim.scenario.stand_ins import DATA_DIGEST, check_data, refuse_stand_ins
from saddlesim.scenario.trace import Trace
from saddlesim.storage import columns

# The keys that hold components, with the kind that each holds.
COMPONENT_KINDS = {
    "landscape": "landscape",
    "noise": "noise",
    "optimizer": "optimizer",
    "stop": "stop",
    "milestone": "stop",
    "measures": "measure",
}
COMPONENT_HEADINGS = {
    "landscape": "Landscapes",
    "noise": "Noise",
    "optimizer": "Optimizers",
    "stop": "Stop rule",
    "milestone": "Milestones",
    "measures": "Measures",
}
_LARGEST_WRITTEN_ARRAY = 10_000


def _read_component(section: str, given: object) -> Component:
    """From a component, its class, a built-in's name, or a table with that name or class and parameters."""
    kind = COMPONENT_KINDS[section]
    if isinstance(given, dict):
        given = _from_table(section, given)
    if isinstance(given, type) and issubclass(given, Component):
        given = given()
    if isinstance(given, Component):
        if given.kind != kind:
            raise InputError(f"{given!r} is not a {kind}")
        if "given" not in vars(given):  # so Component.__init__ has not run
            raise InputError(f"{given.name} must not replace __init__ or be a dataclass; annotate its parameters")
        return given
    if isinstance(given, str):
        return find(kind, given)()
    raise InputError(f"is {given!r:.60}, but must be one {kind}: a built-in, or of a subclass of ss.{kind.title()}")


def _from_table(section: str, table: dict[str, Given]) -> Component:
    kind = COMPONENT_KINDS[section]
    if "name" not in table:
        raise InputError(f"name is missing; `saddlesim list` shows each {kind}")
    refuse_stand_ins(section, table)
    parameters = dict(table)
    name = parameters.pop("name")
    make = name if isinstance(name, type) and issubclass(name, Component) else find(kind, name)
    known = set(make.parameters)
    if issubclass(make, Formula):
        known.update(re.findall(r"\w+", str(table.get("f"))))
    for key in parameters:
        # In TOML, a key that is written below a [table] goes into it.
        if key in Scenario.model_fields and key not in known:
            raise InputError(f"unknown key {key!r}; it belongs at the top of the file, above every [table]")
    if issubclass(make, Classifier) and DATA_DIGEST in parameters:
        digest = parameters.pop(DATA_DIGEST)
        landscape = make(**parameters)
        check_data(landscape, digest)
        return landscape
    return make(**parameters)


def _read_switch(given: object) -> object:
    """`true` stands for a table of defaults, and `false` for none."""
    if given is True:
        return {}
    if given is False:
        return None
    return given


_Landscape = Annotated[Landscape, BeforeValidator(partial(_read_component, "landscape"))]
_Noise = Annotated[Noise, BeforeValidator(partial(_read_component, "noise"))]
_Optimizer = Annotated[Optimizer, BeforeValidator(partial(_read_component, "optimizer"))]
_Stop = Annotated[Stop, BeforeValidator(partial(_read_component, "stop"))]
_Milestone = Annotated[Stop, BeforeValidator(partial(_read_component, "milestone"))]
_Measure = Annotated[Measure, BeforeValidator(partial(_read_component, "measures"))]


class Scenario(Section):
    """The keys of a scenario file, which `docs/scenarios.md` explains. Make one with `Scenario.read`.

    The keys typed as `object` may be formulas in the sweep's variables, so they are checked cell by cell.
    """

    title: str = ""
    runs: object = 64
    max_steps: object = 10**6
    leap: object = 0
    seed: Whole = Field(default=0, ge=0, lt=2**63)
    where: Conditions = []
    start: object = None
    rotate: object = None
    measures: Annotated[list[_Measure], Several] = []
    sweep: dict[str, object] = {}
    landscape: Annotated[list[_Landscape], Several, Field(min_length=1)]
    noise: Annotated[list[_Noise], Several] = []
    optimizer: Annotated[list[_Optimizer], Several, Field(min_length=1)]
    stop: _Stop | None = None
    milestone: Annotated[list[_Milestone], Several] = []
    trace: Annotated[Trace | None, BeforeValidator(_read_switch)] = None
    figure: Annotated[list[FigureRequest], Several] = []
    claim: Annotated[list[Claim], Several] = []
    quick: dict[str, object] = {}

    @property
    def extra_columns(self) -> list[str]:
        """The columns that its milestones and measures add to the runs."""
        milestones = [columns.milestone(milestone.label) for milestone in self.milestone]
        return milestones + [measure.label for measure in self.measures]

    def as_data(self) -> dict[str, object]:
        """All its keys as JSON can hold them, with the components' defaults, for the manifest."""
        return {key: _as_data(value) for key, value in self}


def _with_defaults(component: Component) -> dict[str, object]:
    """The table that describes a component."""
    defaults = defaults_of(component.parameters, component.given)
    return {"name": component.name, "label": component.label, **defaults, **component.given}


def _as_data(value: object) -> object:
    if isinstance(value, Component):
        return _as_data(_with_defaults(value))
    if isinstance(value, Section):
        return _as_data(value.model_dump(by_alias=True, exclude_defaults=True))
    if isinstance(value, np.ndarray | np.generic):
        if value.size > _LARGEST_WRITTEN_ARRAY:
            return f"an array of shape {value.shape}"
        return _as_data(value.tolist())
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_as_data(item) for item in value]
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float) and np.isfinite(value):  # JSON has no infinity
        return value
    return str(value)
