"""What a scenario asks of its results: figures and claims. `docs/scenarios.md` explains their keys."""

from typing import Literal, Self

import pydantic
from pydantic import Field

from saddlesim.errors import InputError
from saddlesim.scenario.section import Conditions, Number, Scale, Section, Whole

type Statistic = Literal["median", "mean"]
type FigureKind = Literal[
    "scaling", "slopes", "exponents", "ridge", "heatmap", "survival", "trace", "paths", "cloud", "animation"
]
type ClaimKind = Literal["value", "ratio", "slope", "ridge", "leap"]


def _require(kind: str, **values: object) -> None:
    for key, value in values.items():
        if not value:
            raise InputError(f"kind {kind!r} needs {key}")


class Query(Section):
    """A statistic of the quantity y over each cell's runs, against x, for the cells that `where` picks."""

    where: Conditions = []
    x: str | None = None
    y: str | None = None
    statistic: Statistic = "median"
    over: str | list[str] | None = None  # the variables over which the least y is taken
    equal: str | None = None  # with `over`: take y where this quantity has the value `at`, and not the least y
    at: Number | None = Field(default=None, gt=0)

    @pydantic.field_validator("over", mode="plain")
    @classmethod
    def _check_over(cls, over: object) -> str | list[str] | None:
        if over is None or (isinstance(over, str) and over):
            return over
        if not isinstance(over, list | tuple) or not over or not all(isinstance(name, str) and name for name in over):
            raise InputError(f"is {over!r}, but must be a variable or a list of them")
        if len(set(over)) < len(over):
            raise InputError("names a variable twice")
        return list(over)

    @property
    def tuned(self) -> list[str]:
        """The variables of `over`, as a list."""
        return [self.over] if isinstance(self.over, str) else self.over or []

    @pydantic.model_validator(mode="after")
    def _check_equal(self) -> Self:
        lacking = [key for key in ("equal", "at", "over") if not getattr(self, key)]
        if (self.equal or self.at) and lacking:
            raise InputError(f"equal, at and over go together; give {' and '.join(lacking)} too")
        return self

    def conditions(self) -> list[str]:
        """All of its conditions on cells."""
        return self.where

    def formulas(self) -> dict[str, str | None]:
        """Its formulas in the columns of the results, by key, apart from those of `over`."""
        return {"x": self.x, "y": self.y, "equal": self.equal}


class FigureRequest(Query):
    """A `[[figure]]` table."""

    kind: FigureKind = "scaling"
    name: str | None = Field(default=None, pattern=r"^\w[\w .-]{0,100}$")  # it names a file
    title: str | None = None
    caption: str | None = None  # for the report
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
    along: str | None = None  # the sweep variable that exponents are drawn against
    marks: dict[str, tuple[Number, Number]] = {}
    lines: dict[str, str | float] = {}

    @pydantic.model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.kind == "exponents":
            _require(self.kind, x=self.x, along=self.along)
        if self.kind in ("ridge", "heatmap"):
            _require(self.kind, x=self.x, over=self.over)
        return self

    def formulas(self) -> dict[str, str | None]:
        return {**super().formulas(), "predicted": self.predicted}


class Claim(Query):
    """A `[[claim]]` table: a prediction, and the range in which the measured value must lie."""

    text: str
    kind: ClaimKind = "value"
    against: Conditions = []  # the cells that a ratio is divided by
    points: Whole | None = None  # with fewer values of x than this, it is not tested
    predicted: str | float
    between: tuple[float, float]

    @pydantic.model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.kind == "ratio":
            _require(self.kind, against=self.against)
        elif self.kind == "slope":
            _require(self.kind, x=self.x)
        elif self.kind == "ridge":
            _require(self.kind, x=self.x, over=self.over)
        return self

    @pydantic.model_validator(mode="after")
    def _check_between(self) -> Self:
        low, high = self.between
        if not low <= high:
            raise InputError("between must be [low, high]")
        return self

    def conditions(self) -> list[str]:
        return self.where + self.against
