"""The base of a scenario and of its tables, which checks keys and words the faults."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BeforeValidator

from saddlesim.components import parameters as declare
from saddlesim.errors import InputError, unknown


def _listed(value: Any) -> Any:
    return [] if value is None else list(value) if isinstance(value, list | tuple | Iterator) else [value]


def _whole(value: Any) -> int:
    return value if type(value) is int else declare.size(0).resolve(value, {})


Several = BeforeValidator(_listed)
Conditions = Annotated[list[str], Several]
Whole = Annotated[int, BeforeValidator(_whole)]
Number = Annotated[float, BeforeValidator(lambda value: declare.number(0).resolve(value, {}))]
Scale = Literal["log", "linear"]


class Section(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", arbitrary_types_allowed=True, defer_build=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in table if isinstance(table, dict) else ():
            if key not in keys:
                raise unknown("key", str(key), keys)
        return table

    @classmethod
    def read(cls, table: Any) -> Self:
        """Validate, and report the first fault in one line."""
        try:
            return cls.model_validate(table)
        except pydantic.ValidationError as faults:
            fault = faults.errors()[0]
            place = "".join(f" {part + 1}" if isinstance(part, int) else f": {part}" for part in fault["loc"])
            cause = fault.get("ctx", {}).get("error") or (
                "is missing"
                if fault["type"] == "missing"
                else f"is {fault['input']!r}, but must be a table"
                if fault["type"] in ("model_type", "dict_type")
                else fault["msg"].replace("Input should", f"is {fault['input']!r}, but must")
            )
            raise InputError(f"{place}: {cause}".removeprefix(": ")) from None
