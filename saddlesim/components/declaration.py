"""One declared parameter: its default, its range, and how to read what a user gives for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Final, Self, overload

import numpy as np

from saddlesim.arrays import Real, Truth
from saddlesim.errors import InputError, unknown
from saddlesim.formulas.parsing import parse

type Given = Any
"""Whatever a user typed for a parameter, before it is checked."""

type Variables = Mapping[str, Any]
"""What the names in a formula stand for: numbers, words, vectors or other formulas."""

REQUIRED: Final = ...
"""The default of a parameter that the user must give."""

ANY: Final = "(-inf, inf)"
POSITIVE: Final = "(0, inf)"
NOT_NEGATIVE: Final = "[0, inf)"
DECAY: Final = "[0, 1)"


class ByConvention(dict[str, float | bool]):
    """A default that depends on an optimizer's `convention`.

    Examples
    --------
    >>> beta = ByConvention(torch=0.99, optax=0.9, paper=0.99)
    """


@dataclass(frozen=True)
class Parameter[Value]:
    """A class attribute that declares a parameter. The functions of `saddlesim.parameters` make these.

    Inside a component's methods, the attribute of the same name is a `Value`.

    Parameters
    ----------
    default
        What is read if the user gives nothing. None makes the parameter optional, and `REQUIRED` the opposite.
    doc
        A line for `saddlesim list`.
    read
        Turns what was given into the value for one cell, or raises `InputError`.
    within
        The allowed interval, such as "[0, 1)".
    words
        Words that may be given in place of a value.
    formula
        Whether text is read as a formula.
    """

    default: Given
    doc: str
    read: Callable[[Parameter[Any], Given, Variables], object]
    within: str = ANY
    words: tuple[str, ...] = ()
    formula: bool = True

    @overload
    def __get__(self, component: None, owner: type) -> Self: ...
    @overload
    def __get__(self, component: object, owner: type) -> Value: ...
    def __get__(self, component: object, owner: type) -> object:
        """Tells type checkers what `self.beta` is. Python finds the component's own attribute first."""
        return self

    def with_default(self, default: Given) -> Self:
        """The same parameter with another default, for a subclass."""
        return replace(self, default=default)

    def is_word(self, given: Given) -> bool:
        return isinstance(given, str) and given.strip().lower() in self.words

    def names(self, given: Given) -> set[str]:
        """The variables that a value, as the user gave it, refers to."""
        if not self.formula or self.is_word(given):
            return set()
        if isinstance(given, str):
            return set(parse(given).names)
        if isinstance(given, list | tuple):
            return {name for entry in given for name in self.names(entry)}
        return set()

    def resolve(self, given: Given, variables: Variables) -> Any:
        """The checked value for one cell: a `Value`, or a formula that waits for t or x."""
        if self.words and isinstance(given, str) and not self.is_word(given):
            if given.isidentifier() and given not in variables:
                raise unknown("choice", given, self.words)
            given = variables.get(given, given)  # a sweep variable may hold a word
        if self.is_word(given):
            return given.strip().lower()
        if given is None and self.default is None:
            return None
        return self.read(self, given, variables)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        low, high = self.within[1:-1].split(",")
        return float(low), float(high)

    def allows(self, value: Real) -> bool:
        """Whether a number, or every entry of an array, lies in the allowed interval."""
        inside = self._inside(value)
        return bool(inside.all() if isinstance(inside, np.ndarray) else inside)

    def _inside(self, value: Real) -> Truth:
        low, high = self._ends
        above = value >= low if self.within[0] == "[" else value > low
        below = value <= high if self.within[-1] == "]" else value < high
        return above & below

    def check(self, value: Real, when: str = "") -> None:
        """Refuse a number, or an array with an entry, outside the allowed interval."""
        if not self.allows(value):
            first_wrong = np.ravel(value)[np.argmin(self._inside(value))]
            allowed = "finite" if self.within == ANY else f"in {self.within}"
            raise InputError(f"is {first_wrong:.12g}{when}, but must be {allowed}")
