"""The keys with which a user says how to read their data."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from saddlesim.errors import InputError

type ColumnKey = str | int
"""A column's name, or its number from 1."""

DELIMITERS = (",", ";", "\t", "|")


@dataclass(frozen=True)
class Keys:
    """How to read the data. What is None is found from the data, or refused if they leave it in doubt.

    Parameters
    ----------
    target
        The column of labels.
    features
        The columns of features, in order. "first..last" stands for a stretch of columns.
    decimal
        The decimal mark, "." or ",". The other one then separates thousands.
    header
        Whether a CSV file's first row names its columns.
    delimiter
        The character between a CSV file's cells.
    """

    target: ColumnKey | None = None
    features: ColumnKey | Iterable[ColumnKey] | None = None
    decimal: str | None = None
    header: bool | None = None
    delimiter: str | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None and str(self.decimal) not in (".", ","):
            raise InputError(f'decimal is {self.decimal!r}, but must be "." or ","')
        if self.header is not None and not isinstance(self.header, bool):
            raise InputError(f"header is {self.header!r}, but must be true or false")
        if self.delimiter is not None and str(self.delimiter) not in (*DELIMITERS, " "):
            raise InputError(f'delimiter is {self.delimiter!r}, but must be ",", ";", "|", "\\t" or " "')

    def allow_only(self, *allowed: str, source: str) -> None:
        """Refuse any other key that was given, since it would have no effect on this kind of `source`."""
        for field in fields(self):
            if field.name not in allowed and getattr(self, field.name) is not None:
                raise InputError(f"`{field.name}` does not apply to {source}; leave it out")
