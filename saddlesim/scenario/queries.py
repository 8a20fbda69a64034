"""What a scenario asks of its results: figures and claims. `docs/scenarios.md` explains their keys."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, get_args

import pydantic
from pydantic import Field

from saddlesim.errors import InputError, unknown
from saddlesim.limits import MAX_FIGURE_INCHES
from saddlesim.scenario.section import Conditions, Number, Scale, Section, Whole, as_list, read_number
from saddlesim.scenario.styles import Style, read_style

type Statistic = Literal["median", "mean"]
type FigureKind = Literal[
    "scaling", "comparison", "slopes", "exponents", "ridge", "heatmap",
    "survival", "trace", "paths", "cloud", "animation",
]  # fmt: skip
type NamedWidth = Literal["column", "page"]
type LegendPlace = Literal[
    "below", "right",  # outside the panels; the others are Matplotlib's, and inside the first panel
    "best", "upper left", "upper center", "upper right", "center left", "center", "center right",
    "lower left", "lower center", "lower right",
]  # fmt: skip
type ClaimKind = Literal["value", "ratio", "slope", "ridge", "leap"]


def _require(kind: str, **values: object) -> None:
    for key, value in values.items():
        if not value:
            raise InputError(f"kind {kind!r} needs {key}")


def _pair(value: object, form: str) -> tuple[float, float]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"is {value!r}, but must be {form}")
    return read_number(value[0]), read_number(value[1])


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
    x_limits: tuple[float, float] | None = None
    y_limits: tuple[float, float] | None = None
    fit: bool | tuple[float, float] | None = None  # a pair is the range of x to fit over
    predicted: str | None = None
    predicted_label: str | None = None
    slope: Number | None = None
    slope_label: str | None = None
    along: str | None = None  # the sweep variable that exponents are drawn against
    marks: dict[str, tuple[Number, Number]] = {}
    lines: dict[str, str | float] = {}
    # These four are about a whole file, which several requests may share.
    heading: str | None = None  # above all panels; the default is the scenario's title
    size: NamedWidth | tuple[float, float] | None = None
    style: Style | None = None
    legend: LegendPlace | bool | None = None

    @pydantic.field_validator("fit", mode="before")
    @classmethod
    def _check_fit(cls, fit: object) -> object:
        if fit is None or isinstance(fit, bool):
            return fit
        low, high = _pair(fit, "true, false, or the range of x to fit over, as in [0.001, 0.1]")
        if not 0 <= low < high:
            raise InputError(f"is {fit!r}, but must be [low, high], with 0 <= low < high")
        return low, high

    @pydantic.field_validator("x_limits", "y_limits", mode="before")
    @classmethod
    def _check_limits(cls, limits: object) -> object:
        if limits is None:
            return None
        low, high = _pair(limits, "[low, high]")
        if not low < high:
            raise InputError(f"is {limits!r}, but must be [low, high]")
        return low, high

    @pydantic.field_validator("heading", mode="before")
    @classmethod
    def _check_heading(cls, heading: object) -> object:
        return "" if heading is False else heading

    @pydantic.field_validator("size", mode="before")
    @classmethod
    def _check_size(cls, size: object) -> object:
        if size is None or (isinstance(size, str) and size in get_args(NamedWidth.__value__)):
            return size
        inches = _pair(size, '"column", "page", or the width and height in inches, as in [3.25, 2.4]')
        if not all(1 <= side <= MAX_FIGURE_INCHES for side in inches):
            raise InputError(f"is {size!r}, but each side must be from 1 to {MAX_FIGURE_INCHES} inches")
        return inches

    @pydantic.field_validator("style", mode="before")
    @classmethod
    def _check_style(cls, style: object) -> object:
        return read_style(as_list(style)) or None

    @pydantic.field_validator("legend", mode="before")
    @classmethod
    def _check_legend(cls, legend: object) -> object:
        places = get_args(LegendPlace.__value__)
        if legend is None or isinstance(legend, bool) or legend in places:
            return legend
        raise unknown("place", str(legend), places)

    @pydantic.model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.kind == "exponents":
            _require(self.kind, x=self.x, along=self.along)
        if self.kind in ("ridge", "heatmap"):
            _require(self.kind, x=self.x, over=self.over)
        return self

    def formulas(self) -> dict[str, str | None]:
        return {**super().formulas(), "predicted": self.predicted}


class FigureKeys(TypedDict, total=False):
    """The keys of a `FigureRequest` as they are given in Python, for editors. None stands for a key's default."""

    kind: FigureKind
    name: str | None
    where: str | Sequence[str] | None
    x: str | None
    y: str | None
    statistic: Statistic
    over: str | Sequence[str] | None
    equal: str | None
    at: float | None
    along: str | None
    panels: str | None
    title: str | None
    heading: str | Literal[False] | None
    caption: str | None
    x_label: str | None
    y_label: str | None
    over_label: str | None
    x_scale: Scale | None
    y_scale: Scale | None
    x_limits: Sequence[float] | None
    y_limits: Sequence[float] | None
    fit: bool | Sequence[float] | None
    predicted: str | None
    predicted_label: str | None
    slope: float | str | None
    slope_label: str | None
    marks: Mapping[str, Sequence[float]] | None
    lines: Mapping[str, str | float] | None
    size: NamedWidth | Sequence[float] | None
    style: str | Path | Mapping[str, Any] | Sequence[str | Path | Mapping[str, Any]] | None
    legend: LegendPlace | bool | None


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
