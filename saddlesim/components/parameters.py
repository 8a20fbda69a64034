"""Parameters: declared once on a class, and from that read, checked, listed and swept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas.deferred import Deferred, evaluate_or_defer
from saddlesim.formulas.parsing import parse
from saddlesim.limits import MAX_DENSE_D

Variables = Mapping[str, Any]
REQUIRED: Any = ...
ANY, POSITIVE, NOT_NEGATIVE, DECAY = "(-inf, inf)", "(0, inf)", "[0, inf)", "[0, 1)"


class ByConvention(dict):
    """A default for each of `torch`, `optax` and `paper`."""


@dataclass(frozen=True)
class Parameter:
    default: Any
    doc: str
    read: Callable[["Parameter", Any, Variables], Any]
    within: str = ANY
    words: tuple[str, ...] = ()
    formula: bool = True

    def is_word(self, given: Any) -> bool:
        return isinstance(given, str) and given.strip().lower() in self.words

    def names(self, given: Any) -> set[str]:
        """The variables that a value, as the user gave it, refers to."""
        if not self.formula:
            return set()
        if isinstance(given, list | tuple):
            return set().union(*map(self.names, given))
        return set(parse(given).names) if isinstance(given, str) and not self.is_word(given) else set()

    def resolve(self, given: Any, variables: Variables) -> Any:
        if self.words and isinstance(given, str) and not self.is_word(given):
            if given.isidentifier() and given not in variables:
                raise unknown("choice", given, self.words)
            given = variables.get(given, given)
        if self.is_word(given):
            return given.strip().lower()
        return None if given is None and self.default is None else self.read(self, given, variables)

    def check(self, value: Any, when: str = "") -> None:
        low, high = map(float, self.within[1:-1].split(","))
        above = value >= low if self.within[0] == "[" else value > low
        below = value <= high if self.within[-1] == "]" else value < high
        if not np.all(above & below):
            wrong = np.ravel(value)[np.argmin(above & below)]
            raise InputError(
                f"is {wrong:.12g}{when}, but must be " + ("finite" if self.within == ANY else f"in {self.within}")
            )


def _number(parameter: Parameter, given: Any, variables: Variables, **late: bool) -> Any:
    value = evaluate_or_defer(given, variables, **late) if isinstance(given, str) else given
    if isinstance(value, Deferred):
        return value
    if isinstance(value, bool | np.bool_) or not isinstance(value, int | float | np.integer | np.floating):
        raise InputError(f"is {value!r}, but must be one number")
    number = np.inf if isinstance(value, int) and abs(value) > 1e308 else float(value)
    parameter.check(number)
    return number


def _rate(parameter: Parameter, given: Any, variables: Variables) -> Any:
    value = _number(parameter, given, variables, t=True)
    if isinstance(value, Deferred):
        last = max(variables.get("max_steps", 1), 1)
        steps = np.unique(np.r_[1 : min(last, 1000) + 1, np.geomspace(1, last, 1000).round()])
        values = np.broadcast_to(value.at(steps, ()), steps.shape)
        for k in (0, np.argmin(values), np.argmax(values)):  # NaN counts as both
            parameter.check(values[k], f" at t = {steps[k]:.0f}")
    return value


def _count(parameter: Parameter, given: Any, variables: Variables) -> float:
    value = _number(Parameter(None, "", _number), given, variables)
    typed = not isinstance(given, str) or given.strip().replace(".", "", 1).isdigit()
    if typed and not value.is_integer():
        raise InputError(f"is {value}, but must be a whole number")
    parameter.check(round(value))
    return float(round(value))


def _size(parameter: Parameter, given: Any, variables: Variables) -> int:
    return int(_count(parameter, given, variables))


def _flag(_: Parameter, given: Any, variables: Variables) -> bool:
    value = evaluate_or_defer(given, variables) if isinstance(given, str) else given
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"is {given!r}, but must be true or false")
    return bool(value)


def _word(parameter: Parameter, given: Any, _: Variables) -> str:
    raise unknown("choice", str(given), parameter.words)


def is_list(given: Any) -> bool:
    return isinstance(given, list | tuple) or np.ndim(given) > 0


def _vector(parameter: Parameter, given: Any, variables: Variables, **late: bool) -> Any:
    d = variables["d"]
    if not is_list(given) and "i" not in parameter.names(given):
        value = _number(parameter, given, variables, **late)
        return value if isinstance(value, Deferred) else np.full(d, value)
    entries = given if is_list(given) else [given] * d
    if len(entries) != d:
        raise InputError(f"has {len(entries)} entries, but d = {d}")
    values = []
    for i, entry in enumerate(entries, 1):
        with located(f"entry {i}"):
            values.append(_number(parameter, entry, {**variables, "i": i}, **late))
    return values if any(isinstance(value, Deferred) for value in values) else np.array(values)


def require_dense(d: int, what: str) -> None:
    if d > MAX_DENSE_D:
        raise InputError(f"{what} needs a dense d x d matrix, and d = {d:,} is above the limit of {MAX_DENSE_D}")


def _matrix(parameter: Parameter, given: Any, variables: Variables) -> np.ndarray:
    d = variables["d"]
    require_dense(d, "it")
    if not is_list(given) or len(given) != d or not all(is_list(row) and len(row) == d for row in given):
        raise InputError(f"must be {d} rows of {d} numbers, since d = {d}")
    if isinstance(given, np.ndarray) and given.dtype.kind in "fi":
        parameter.check(given)
        return given.astype(float)
    return np.array([_vector(parameter, row, variables) for row in given])


def _vector_or_matrix(parameter: Parameter, given: Any, variables: Variables) -> np.ndarray:
    return (_matrix if is_list(given) and any(map(is_list, given)) else _vector)(parameter, given, variables)


def _bounds(parameter: Parameter, given: Any, variables: Variables) -> np.ndarray:
    """The lower bounds, then the upper."""
    pairs = given if is_list(given) and any(map(is_list, given)) else [given]
    if len(pairs) not in (1, variables["d"]) or not all(is_list(pair) and len(pair) == 2 for pair in pairs):
        raise InputError(f"must be [low, high], or {variables['d']} such pairs")
    ends = np.array(
        [[end if end in (np.inf, -np.inf) else _number(parameter, end, variables) for end in pair] for pair in pairs]
    ).T
    if not np.all(ends[0] < ends[1]):
        raise InputError("each low must be below its high")
    return np.broadcast_to(ends, (2, variables["d"])).copy()


def _of_own_size(read: Callable) -> Callable:
    return lambda parameter, given, variables: read(
        parameter, given, {**variables, "d": len(given) if is_list(given) else 1}
    )


def _declare(read: Callable) -> Callable[..., Any]:
    def declare(default: Any, doc: str = "", within: str = ANY, words: tuple[str, ...] = ()) -> Parameter:
        return Parameter(default, doc, read, within, words)

    return declare


number = _declare(_number)
rate = _declare(_rate)  # a number that may depend on the step t
count = _declare(_count)  # a whole number, which a sweep changes without compiling again
size = _declare(_size)  # a whole number that sets the shape of an array
flag = _declare(_flag)
choice = _declare(_word)
vector = _declare(_vector)
vector_of_x = _declare(partial(_vector, x=True))  # a vector that may depend on the position
matrix = _declare(_matrix)
vector_or_matrix = _declare(_vector_or_matrix)
array = _declare(_of_own_size(_vector_or_matrix))  # a vector or a square matrix whose size need not be d
bounds = _declare(_bounds)


def verbatim(default: Any, doc: str = "") -> Any:
    """A value that is never read as a formula, such as a path or a data set."""
    return Parameter(default, doc, lambda _, given, __: given, formula=False)


def symmetric(name: str, square: np.ndarray) -> np.ndarray:
    """The matrix without the asymmetry of rounding. Any more than that is refused."""
    if np.abs(square - square.T).max() > 1e-10 * np.abs(square).max():
        raise InputError(f"{name}: must be symmetric")
    return (square + square.T) / 2
