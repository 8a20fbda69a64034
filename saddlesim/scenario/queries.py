"""What a scenario asks of its results: figures and claims."""

from typing import Literal, Self

import pydantic
from pydantic import Field

from saddlesim.errors import InputError
from saddlesim.scenario.section import Conditions, Number, Scale, Section, Whole


class Query(Section):
    """A quantity of each run, summarised for each of some cells."""

    where: Conditions = []
    x: str | None = None
    y: str | None = None
    statistic: Literal["median", "mean"] = "median"
    over: str | None = None  # a variable that is searched or interpolated, and so used up
    equal: str | None = None  # with `over`: compare where this quantity ...
    at: Number | None = Field(default=None, gt=0)  # ... has this value

    @pydantic.model_validator(mode="after")
    def _matching(self) -> Self:
        if (self.equal is None) != (self.at is None) or (self.equal and not self.over):
            raise InputError("equal, at and over go together")
        return self

    def require(self, kind: str, *keys: str) -> None:
        for key in keys:
            if not getattr(self, key):
                raise InputError(f"kind {kind!r} needs {key}")


class Figure(Query):
    kind: Literal["scaling", "slopes", "ridge", "heatmap", "survival", "trace", "paths", "cloud", "animation"] = (
        "scaling"
    )
    name: str | None = Field(default=None, pattern=r"^\w[\w .-]{0,100}$")
    title: str | None = None
    panels: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    over_label: str | None = None
    x_scale: Scale | None = None
    y_scale: Scale | None = None
    fit: bool | None = None
    predicted: str | None = None
    predicted_label: str | None = None
    slope: Number | None = None
    slope_label: str | None = None
    lines: dict[str, str | float] = {}

    @pydantic.model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind in ("ridge", "heatmap"):
            self.require(self.kind, "x", "over")
        return self


class Claim(Query):
    text: str
    kind: Literal["value", "ratio", "slope", "ridge"] = "value"
    against: Conditions = []
    points: Whole | None = None  # with fewer values of x than this, it is not tested
    predicted: str | float
    between: tuple[float, float]

    @pydantic.model_validator(mode="after")
    def _complete(self) -> Self:
        self.require(self.kind, *{"ratio": ["against"], "slope": ["x"], "ridge": ["x", "over"]}.get(self.kind, []))
        if not self.between[0] <= self.between[1]:
            raise InputError("between must be [low, high]")
        return self
