"""The operators and functions that a formula may use."""

import ast
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np


class Function(NamedTuple):
    apply: Callable[..., Any]
    arguments: tuple[int, int] = (1, 1)


def _member(value: Any, options: list) -> Any:
    return reduce(np.logical_or, [value == option for option in options], np.False_)


BINARY: dict[type, Callable] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.Mod: operator.mod, ast.FloorDiv: lambda a, b: np.floor(a / b),
}  # fmt: skip
UNARY: dict[type, Callable] = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: np.logical_not}
COMPARISONS: dict[type, Callable] = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.In: _member, ast.NotIn: lambda a, b: np.logical_not(_member(a, b)),
}  # fmt: skip
OVER_COORDINATES = ("sum", "prod")  # inside them, i runs from 1 to d, or between two given ends
CONSTANTS = {"pi": np.pi, "e": np.e}

_PLAIN = "sqrt exp expm1 log log1p sin cos tan sinh cosh tanh abs sign floor ceil"
FUNCTIONS = {
    **{name: Function(getattr(np, name)) for name in _PLAIN.split()},
    **{
        short: Function(getattr(np, "arc" + name))
        for name in ("sin", "cos", "tan")
        for short in ("a" + name, "arc" + name)
    },
    "sum": Function(np.sum, (1, 3)),
    "prod": Function(np.prod, (1, 3)),
    "ln": Function(np.log),
    "log2": Function(lambda x: np.log(x) / np.log(2)),
    "log10": Function(lambda x: np.log(x) / np.log(10)),
    "round": Function(np.rint),
    "min": Function(lambda *values: reduce(np.minimum, values), (2, 100)),
    "max": Function(lambda *values: reduce(np.maximum, values), (2, 100)),
}
