"""The values of the sweep's variables."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

from saddlesim.components import parameters as declare
from saddlesim.errors import InputError, located
from saddlesim.formulas.deferred import is_position
from saddlesim.formulas.parsing import parse
from saddlesim.limits import MAX_GRID
from saddlesim.scenario.ranges import Range
from saddlesim.storage import columns

Value = float | int | bool | str


def is_reserved(name: str) -> bool:
    return columns.is_reserved(name) or name in ("t", "i") or is_position(name)


def _spaced(span: Range) -> np.ndarray:
    if (span.points is None) == (span.per_decade is None):
        raise InputError("give either points or per_decade")
    logarithmic = span.scale == "log" or span.per_decade is not None
    if logarithmic and (min(span.first, span.to) <= 0 or span.scale == "linear"):
        raise InputError("a logarithmic range needs from and to above 0, and no other scale")
    decades = np.log10(span.to / span.first) if logarithmic else 0
    points = span.points or int(abs(decades) * (span.per_decade or 0) + 1e-9) + 1
    if points > MAX_GRID:
        raise InputError(f"has {points:,} points; the limit is {MAX_GRID:,}")
    if span.per_decade and points == 1 and span.first != span.to:
        raise InputError("holds only its first value; raise per_decade, or give points")
    if span.per_decade:
        return span.first * 10 ** (np.sign(decades) * np.arange(points) / span.per_decade)
    if logarithmic:
        return np.geomspace(span.first, span.to, points)
    values = np.linspace(span.first, span.to, points)
    return np.where(abs(values) < 1e-14 * abs(span.to - span.first), 0, values)


def _value(given: Any) -> Value:
    given = given.item() if isinstance(given, np.generic) else given
    if isinstance(given, bool) or (isinstance(given, int) and abs(given) < 2**53):
        return given
    if isinstance(given, str) and (not re.match(r"[-+(\s]*[\d.]|\w+\(", given) or parse(given).names - {"pi", "e"}):
        return given
    value = declare.number(0).resolve(given, {})
    tidy = float(f"{value:.12g}")  # np.linspace gives 0.060000000000000005 for 0.06
    return tidy if abs(tidy - value) <= 2 * np.spacing(abs(value)) and tidy != 1 else value


def _values(given: Any) -> list[Value]:
    if isinstance(given, dict):
        # Twelve digits make a widened range repeat its old values exactly.
        return [float(f"{value:.12g}") for value in _spaced(Range.read(given))]
    values = [
        _value(item) for item in (given if isinstance(given, Iterable) and not isinstance(given, str) else [given])
    ]
    if not values:
        raise InputError("has no values")
    return values


def read_sweep(sweep: dict[str, Any], taken: list[str]) -> dict[str, list[Value]]:
    grid = {}
    for name, given in sweep.items():
        with located(f"sweep: {name}"):
            if not name.isidentifier() or (keyword.iskeyword(name) and name != "lambda"):
                raise InputError("a formula could not use this name; use letters, digits and _")
            if name != (usual := unicodedata.normalize("NFKC", name)):
                raise InputError(f"formulas read this letter as {usual!r}, which is another character; use that one")
            if name == "seed":
                raise InputError("the seed cannot be swept; each run has its own streams, so raise `runs` instead")
            if is_reserved(name) or name in taken:
                raise InputError("this name belongs to a column of the results or a built-in variable; rename it")
            grid[name] = values = _values(given)
            if len(set(values)) < len(values):
                raise InputError("holds the same value twice")
    return grid
