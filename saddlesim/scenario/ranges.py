"""A range of a sweep variable."""

from pydantic import Field

from saddlesim.scenario.section import Number, Scale, Section, Whole


class Range(Section):
    first: Number = Field(alias="from")
    to: Number
    points: Whole | None = Field(default=None, ge=1)
    per_decade: Number | None = Field(default=None, gt=0)
    scale: Scale | None = None
