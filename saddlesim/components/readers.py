"""Turns what a user gave for a parameter into a checked number, vector or matrix, for one cell."""

import math
import sys
from functools import lru_cache
from typing import Any

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.declaration import ByConvention, Given, Parameter, Variables
from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas.deferred import Deferred
from saddlesim.formulas.entrywise import for_every_i
from saddlesim.formulas.folding import evaluate_or_defer
from saddlesim.limits import MAX_DENSE_D

_SCHEDULE_POINTS = 1000  # a schedule is checked at this many first steps, and at as many spread over the rest


def is_list(given: Given) -> bool:
    """Whether a value has entries: a list, a tuple or an array."""
    if isinstance(given, (str, float, int)):
        return False  # `np.ndim` would first make an array of it
    return isinstance(given, (list, tuple)) or np.ndim(given) > 0


def _has_rows(given: Given) -> bool:
    return is_list(given) and any(is_list(entry) for entry in given)


def require_dense(d: int, what: str) -> None:
    """Refuse a dimension at which `what` cannot have its d x d matrix."""
    if d > MAX_DENSE_D:
        raise InputError(f"{what} needs a dense d x d matrix, and d = {d:,} is above the limit of {MAX_DENSE_D}")


def symmetric(name: str, square: Array) -> Array:
    """The matrix without the asymmetry of rounding. Any more than that is refused."""
    if np.abs(square - square.T).max() > 1e-10 * np.abs(square).max():
        raise InputError(f"{name}: must be symmetric")
    return (square + square.T) / 2


def _evaluated(given: Given, variables: Variables, *, t: bool = False, x: bool = False) -> object:
    """A formula's value; or a `Deferred`, if it uses t or x and that is allowed."""
    return evaluate_or_defer(given, variables, t=t, x=x) if isinstance(given, str) else given


def _as_float(value: object) -> float:
    if isinstance(value, float):
        return float(value)
    if isinstance(value, bool) or not isinstance(value, int | np.integer | np.floating):
        raise InputError(f"is {value!r}, but must be one number")
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        return np.inf
    return float(value)


def _in_range(parameter: Parameter[Any], value: object) -> float:
    result = _as_float(value)
    parameter.check(result)
    return result


def number(parameter: Parameter[Any], given: Given, variables: Variables) -> float:
    return _in_range(parameter, _evaluated(given, variables))


@lru_cache(maxsize=16)
def _steps_to_check(last: float) -> np.ndarray:
    early = np.arange(1, min(last, _SCHEDULE_POINTS) + 1)
    return np.union1d(early, np.geomspace(1, last, _SCHEDULE_POINTS).round())


def rate(parameter: Parameter[Any], given: Given, variables: Variables) -> float | Deferred:
    value = _evaluated(given, variables, t=True)
    if not isinstance(value, Deferred):
        return _in_range(parameter, value)
    steps = _steps_to_check(max(variables.get("max_steps", 1), 1))
    values = value.at(steps, np.empty(0))
    if parameter.allows(values):
        return value
    values = np.broadcast_to(values, steps.shape)
    for k in (0, np.argmin(values), np.argmax(values)):  # NaN counts as both the least and the greatest
        parameter.check(values[k], f" at t = {steps[k]:.0f}")
    return value


def size(parameter: Parameter[Any], given: Given, variables: Variables) -> int:
    """A computed value is rounded, but a typed one must be whole."""
    value = _as_float(_evaluated(given, variables))
    if not math.isfinite(value):
        raise InputError(f"is {value}, but must be finite")
    is_computed = isinstance(given, str) and not given.strip().replace(".", "", 1).isdigit()
    if not is_computed and not value.is_integer():
        raise InputError(f"is {value}, but must be a whole number")
    parameter.check(float(round(value)))
    return round(value)


def count(parameter: Parameter[Any], given: Given, variables: Variables) -> float:
    return float(size(parameter, given, variables))


def flag(parameter: Parameter[Any], given: Given, variables: Variables) -> bool:
    value = _evaluated(given, variables)
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"is {given!r}, but must be true or false")
    return bool(value)


def choice(parameter: Parameter[Any], given: Given, variables: Variables) -> str:
    """`Parameter.resolve` has already taken each of the words, so whatever comes here is wrong."""
    raise unknown("choice", str(given), parameter.words)


def verbatim(parameter: Parameter[Any], given: Given, variables: Variables) -> Given:
    return given


def is_constant(parameter: Parameter[Any], given: Given) -> bool:
    """Whether this reads as the same single value in every cell. An array is never one: its size follows d."""
    if given is None:
        return parameter.default is None
    is_single = parameter.read in (number, rate, size, count, flag, choice)
    return is_single and not isinstance(given, ByConvention) and not parameter.names(given)


def _is_uniform(parameter: Parameter[Any], given: Given) -> bool:
    """Whether one number or formula stands for every coordinate alike."""
    return not is_list(given) and "i" not in parameter.names(given)


def _all_at_once(parameter: Parameter[Any], given: Given, variables: Variables) -> Array | None:
    """A vector from a formula in i or from an array. None leaves it to `_entries`, which names a wrong entry."""
    values = None
    if isinstance(given, str):
        values = for_every_i(given, variables, variables["d"])
    elif isinstance(given, np.ndarray) and given.dtype.kind in "fi" and given.shape == (variables["d"],):
        values = given.astype(float)
    return values if values is not None and parameter.allows(values) else None


def _entries(parameter: Parameter[Any], given: Given, variables: Variables, *, x: bool) -> list[float | Deferred]:
    """One value for each coordinate, from a list or from a formula in i."""
    d = variables["d"]
    entries = given if is_list(given) else [given] * d
    if len(entries) != d:
        raise InputError(f"has {len(entries)} entries, but d = {d}")
    values = []
    for i, entry in enumerate(entries, 1):
        with located(f"entry {i}"):
            value = _evaluated(entry, {**variables, "i": i}, x=x)
            values.append(value if isinstance(value, Deferred) else _in_range(parameter, value))
    return values


def vector(parameter: Parameter[Any], given: Given, variables: Variables) -> Array:
    if _is_uniform(parameter, given):
        return np.full(variables["d"], number(parameter, given, variables))
    if (values := _all_at_once(parameter, given, variables)) is not None:
        return values
    return np.array(_entries(parameter, given, variables, x=False))


def vector_of_x(
    parameter: Parameter[Any], given: Given, variables: Variables
) -> Array | Deferred | list[float | Deferred]:
    if _is_uniform(parameter, given):
        value = _evaluated(given, variables, x=True)
        return value if isinstance(value, Deferred) else np.full(variables["d"], _in_range(parameter, value))
    if (values := _all_at_once(parameter, given, variables)) is not None:
        return values
    entries = _entries(parameter, given, variables, x=True)
    if any(isinstance(entry, Deferred) for entry in entries):
        return entries
    return np.array(entries)


def matrix(parameter: Parameter[Any], given: Given, variables: Variables) -> Array:
    d = variables["d"]
    require_dense(d, "it")
    if not is_list(given) or len(given) != d or not all(is_list(row) and len(row) == d for row in given):
        raise InputError(f"must be {d} rows of {d} numbers, since d = {d}")
    if isinstance(given, np.ndarray) and given.dtype.kind in "fi":
        parameter.check(given)
        return given.astype(float)
    return np.array([vector(parameter, row, variables) for row in given])


def vector_or_matrix(parameter: Parameter[Any], given: Given, variables: Variables) -> Array:
    if _has_rows(given):
        return matrix(parameter, given, variables)
    return vector(parameter, given, variables)


def array(parameter: Parameter[Any], given: Given, variables: Variables) -> Array:
    length = len(given) if is_list(given) else 1
    return vector_or_matrix(parameter, given, {**variables, "d": length})


def shapes(parameter: Parameter[Any], given: Given, variables: Variables) -> tuple[tuple[int, int], ...]:
    pairs = given if _has_rows(given) else [given]
    if not all(is_list(pair) and len(pair) == 2 for pair in pairs):
        raise InputError("must be [rows, columns], or a list of such pairs")
    found = tuple((size(parameter, rows, variables), size(parameter, columns, variables)) for rows, columns in pairs)
    entries = sum(rows * columns for rows, columns in found)
    if entries != variables["d"]:
        raise InputError(f"has {entries} entries in all, but d = {variables['d']}")
    return found


def bounds(parameter: Parameter[Any], given: Given, variables: Variables) -> Array:
    """Two rows: the lower bounds, then the upper."""

    def end(value: Given) -> float:
        return value if value in (np.inf, -np.inf) else number(parameter, value, variables)

    d = variables["d"]
    pairs = given if _has_rows(given) else [given]
    if len(pairs) not in (1, d) or not all(is_list(pair) and len(pair) == 2 for pair in pairs):
        raise InputError(f"must be [low, high], or {d} such pairs")
    lows, highs = np.array([[end(low), end(high)] for low, high in pairs]).T
    if not np.all(lows < highs):
        raise InputError("each low must be below its high")
    return np.broadcast_to([lows, highs], (2, d)).copy()
