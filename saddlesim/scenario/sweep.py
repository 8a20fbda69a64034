"""The `[sweep]` table: its variables' names and values."""

import keyword
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from saddlesim.errors import InputError, located
from saddlesim.formulas.deferred import is_position
from saddlesim.formulas.parsing import parse
from saddlesim.scenario.ranges import Range
from saddlesim.scenario.section import read_number
from saddlesim.storage import columns

type Value = float | int | bool | str
type Sweep = dict[str, list[Value]]

_BEGINS_LIKE_A_NUMBER = re.compile(r"[-+(\s]*[\d.]|\w+\(")  # as "-1/3" and "sqrt(2)" do
_EXACT_INTEGERS = 2**53  # a float holds every integer below this


def is_reserved(name: str) -> bool:
    """Whether a name belongs to a column of the results, or to a variable that formulas have built in."""
    return columns.is_reserved(name) or name in ("t", "i") or is_position(name)


def read_sweep(sweep: Mapping[str, object], taken: Collection[str]) -> Sweep:
    """Each variable's values.

    Parameters
    ----------
    sweep
        For each variable: one value, several, or a dict with the keys of a `Range`.
    taken
        The columns of the scenario's milestones and measures, whose names no variable may have.
    """
    found = {}
    for name, given in sweep.items():
        with located(f"sweep: {name}"):
            _check_name(name, taken)
            values = _values(given)
            if not values:
                raise InputError("has no values")
            if len(set(values)) < len(values):
                raise InputError("holds the same value twice")
        found[name] = values
    return found


def _check_name(name: str, taken: Collection[str]) -> None:
    if not name.isidentifier() or (keyword.iskeyword(name) and name != "lambda"):
        raise InputError("a formula could not use this name; use letters, digits and _")
    as_read = unicodedata.normalize("NFKC", name)
    if name != as_read:
        raise InputError(f"formulas read this letter as {as_read!r}, which is another character; use that one")
    if name == "seed":
        raise InputError("the seed cannot be swept; each run has its own streams, so raise `runs` instead")
    if is_reserved(name) or name in taken:
        raise InputError("this name belongs to a column of the results or a built-in variable; rename it")


def _values(given: object) -> list[Value]:
    if isinstance(given, dict):
        # Rounding makes a widened range repeat its old values exactly.
        return [_to_twelve_digits(value) for value in Range.read(given).values().tolist()]
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [_value(item) for item in given]
    return [_value(given)]


def _value(given: object) -> Value:
    if isinstance(given, np.generic):
        given = given.item()
    if isinstance(given, int) and abs(given) < _EXACT_INTEGERS:  # a bool is one too
        return given
    if isinstance(given, str) and not _is_constant_formula(given):
        return given
    number = given if isinstance(given, float) and math.isfinite(given) else read_number(given)
    # np.linspace gives 0.060000000000000005 for 0.06. But a decay rate just below 1 must stay below it.
    rounded = _to_twelve_digits(number)
    is_rounding_error = abs(rounded - number) <= 2 * math.ulp(number)
    return rounded if is_rounding_error and rounded != 1 else number


def _is_constant_formula(text: str) -> bool:
    return bool(_BEGINS_LIKE_A_NUMBER.match(text)) and parse(text).names <= {"pi", "e"}


def _to_twelve_digits(number: float) -> float:
    return float(f"{number:.12g}")
