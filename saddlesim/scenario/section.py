"""The base of a scenario and of its TOML tables, and the types that their keys share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal, Self

import pydantic
from pydantic import BeforeValidator

from saddlesim.components import parameters as declare
from saddlesim.errors import InputError, unknown

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

_NUMBER = declare.number(0)


def as_list(value: object) -> list[object]:
    """A list from several values, from one, or from None."""
    if value is None:
        return []
    if isinstance(value, list | tuple | Iterator):
        return list(value)
    return [value]


def read_number(value: object) -> float:
    """A finite number, which may be written as a formula with no variables."""
    return _NUMBER.resolve(value, {})


def _read_whole(value: object) -> int:
    if type(value) is int:
        return value  # going through a float would round a large seed
    return declare.size(0).resolve(value, {})


Several = BeforeValidator(as_list)  # marks a list for which one value may stand
Conditions = Annotated[list[str], Several]
Whole = Annotated[int, BeforeValidator(_read_whole)]
Number = Annotated[float, BeforeValidator(read_number)]
Scale = Literal["log", "linear"]


class Section(pydantic.BaseModel):
    """A table of known keys. Subclasses declare them as fields, and callers use `read`."""

    model_config = pydantic.ConfigDict(extra="forbid", arbitrary_types_allowed=True, defer_build=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _check_keys(cls, table: object) -> object:
        if isinstance(table, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in table:
                if key not in known:
                    raise unknown("key", str(key), known)
        return table

    @classmethod
    def read(cls, table: object) -> Self:
        """Check a dict of keys. Its first fault is raised as an `InputError` of one line."""
        try:
            return cls.model_validate(table)
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            raise InputError(": ".join([*_place_of(fault), _cause_of(fault)])) from None


def _place_of(fault: ErrorDetails) -> list[str]:
    """The keys that lead to a fault, as in ["figure 2", "x"]."""
    keys: list[str] = []
    for part in fault["loc"]:
        if isinstance(part, int):
            keys[-1] += f" {part + 1}"
        else:
            keys.append(part)
    return keys


def _cause_of(fault: ErrorDetails) -> str:
    context = fault.get("ctx", {})
    if "error" in context:  # one of our validators raised it
        return str(context["error"])
    if fault["type"] == "missing":
        return "is missing"
    if fault["type"] in ("model_type", "dict_type"):
        return f"is {fault['input']!r}, but must be a table"
    return fault["msg"].replace("Input should", f"is {fault['input']!r}, but must")
