"""The operators and functions that a formula may use."""

import ast
import operator
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Real, Truth


class Function(NamedTuple):
    """A function of numbers, and how many arguments it takes."""

    apply: Callable[..., Real]
    fewest: int = 1
    most: int = 1


class Reduction(NamedTuple):
    """A sum or a product over the index i."""

    of_array: Callable[[Real], Real]
    of_pair: Callable[[Real, Real], Real]
    of_nothing: float


def _least(*values: Real) -> Real:
    return reduce(np.minimum, values)


def _greatest(*values: Real) -> Real:
    return reduce(np.maximum, values)


ARITHMETIC: dict[type[ast.operator], Callable[[Real, Real], Real]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Mod: np.remainder,
    ast.FloorDiv: np.floor_divide,
}

COMPARISONS: dict[type[ast.cmpop], Callable[..., Truth]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}

CONSTANTS = {"pi": np.pi, "e": np.e}

REDUCTIONS = {
    "sum": Reduction(np.sum, operator.add, 0.0),
    "prod": Reduction(np.prod, operator.mul, 1.0),
}

FUNCTIONS = {
    "sqrt": Function(np.sqrt),
    "exp": Function(np.exp),
    "expm1": Function(np.expm1),
    "log": Function(np.log),
    "ln": Function(np.log),
    "log1p": Function(np.log1p),
    "log2": Function(np.log2),
    "log10": Function(np.log10),
    "sin": Function(np.sin),
    "cos": Function(np.cos),
    "tan": Function(np.tan),
    "asin": Function(np.arcsin),
    "acos": Function(np.arccos),
    "atan": Function(np.arctan),
    "arcsin": Function(np.arcsin),
    "arccos": Function(np.arccos),
    "arctan": Function(np.arctan),
    "sinh": Function(np.sinh),
    "cosh": Function(np.cosh),
    "tanh": Function(np.tanh),
    "abs": Function(np.abs),
    "sign": Function(np.sign),
    "floor": Function(np.floor),
    "ceil": Function(np.ceil),
    "round": Function(np.rint),
    "min": Function(_least, fewest=2, most=100),
    "max": Function(_greatest, fewest=2, most=100),
}
