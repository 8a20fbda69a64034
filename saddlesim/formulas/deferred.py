"""Formulas that depend on the step number or the position, and so are evaluated in the kernel."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.errors import InputError
from saddlesim.formulas import trees
from saddlesim.formulas.evaluation import Evaluator
from saddlesim.formulas.parsing import parse
from saddlesim.formulas.spelling import replace_outside_quotes

# A kernel takes floats and arrays of them as data, so that it serves a whole sweep. A number that shapes
# the kernel must be known while it is compiled, so it is held as a Fraction, which is exact and is no float.
type Constant = float | Array | Fraction | tuple[Fraction, ...] | str | Deferred


def is_position(name: str) -> bool:
    """Whether the name is x, or one of x1, x2, ..."""
    return name == "x" or trees.is_coordinate(name)


@dataclass
class Deferred:
    """A formula in `t` or `x`, with the values of its other names.

    Attributes
    ----------
    text : str
        The formula.
    constants : dict
        The value of each name in it but t, x, x1, x2, ... Without an entry, d is the length of x.

    Examples
    --------
    >>> float(Deferred("eta / sqrt(t)", {"eta": 0.5}).at(4, np.zeros(2)))
    0.25
    """

    text: str
    constants: dict[str, Constant]

    def at(self, t: Real, x: Array) -> Real:
        """The value at step t and position x. For an array of steps, it has an entry for each."""
        expression = parse(self.text)
        variables: dict[str, object] = {"t": t, "d": len(x), **_coordinates(expression.names, x)}
        vectors = {"x": x}
        for name, constant in self.constants.items():
            if isinstance(constant, Deferred):
                variables[name] = constant.at(t, x)
            elif isinstance(constant, tuple):
                vectors[name] = np.array(constant, float)
            elif isinstance(constant, float | Fraction | str) or constant.ndim == 0:
                variables[name] = constant
            else:
                vectors[name] = constant
        with np.errstate(all="ignore"):
            return Evaluator(variables, vectors).number(expression.tree)

    def __str__(self) -> str:
        return replace_outside_quotes(r"\b[^\W\d]\w*\b(?!\()", self._shown, self.text)

    def _shown(self, name: re.Match[str]) -> str:
        value = self.constants.get(name[0])
        if isinstance(value, Deferred):
            return f"({value})"
        if isinstance(value, (float, Fraction)):
            number = f"{float(value):.12g}"
            return f"({number})" if value < 0 else number
        return name[0]


def _coordinates(names: Collection[str], x: Array) -> dict[str, Real]:
    """The values of those of x1, x2, ... that are among the names."""
    values = {}
    for name in sorted(names):
        if trees.is_coordinate(name):
            index = int(name[1:])
            if index > len(x):
                raise InputError(f"{name} does not exist, since d = {len(x)}")
            values[name] = x[index - 1]
    return values


def as_constant(name: str, value: object, *, structural: bool) -> Constant:
    """A variable's value as a `Deferred` holds it. A structural one is in an index or in the end of a sum."""
    if isinstance(value, str | Deferred):
        return value
    if isinstance(value, int | float | np.number | np.bool_):
        number = float(value)
        return Fraction(number) if structural and np.isfinite(number) else number
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return tuple(map(Fraction, value.tolist())) if structural else np.asarray(value, float)
    raise InputError(f"{name} is neither a number nor a vector of numbers")


def refuse_changing_structure(tree: ast.expr, changing: Collection[str]) -> None:
    """Refuse a formula that has one of the changing names in an index or in the end of a sum."""
    for name in sorted(trees.structural_names(tree)):
        if name in changing:
            raise InputError(
                f"{name} changes during a run, so it cannot be in an index, nor in first or last of "
                "sum(term, first, last); choose between values with a if test else b"
            )
