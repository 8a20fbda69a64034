"""Interval arithmetic: bounds on a formula's value over a whole range of steps.

The bounds may be too wide, but never too narrow. One that is NaN is unknown. True counts as 1 and false as 0.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.errors import InputError
from saddlesim.formulas import trees
from saddlesim.formulas.deferred import Deferred
from saddlesim.formulas.operations import ARITHMETIC, FUNCTIONS
from saddlesim.formulas.parsing import parse

_MONOTONE = (
    *(np.sqrt, np.exp, np.expm1, np.log, np.log1p, np.log2, np.log10),
    *(np.arcsin, np.arccos, np.arctan, np.sinh, np.tanh),
    *(np.sign, np.floor, np.ceil, np.rint),
)


class Bounds(NamedTuple):
    low: Real
    high: Real


_ZERO, _ANYTHING = Bounds(0.0, 0.0), Bounds(-np.inf, np.inf)


def _around(*values: Real) -> Bounds:
    return Bounds(reduce(np.minimum, values), reduce(np.maximum, values))


def _where(condition: Truth, if_true: Bounds, if_false: Bounds) -> Bounds:
    return Bounds(np.where(condition, if_true.low, if_false.low), np.where(condition, if_true.high, if_false.high))


def _excludes_zero(a: Bounds) -> Truth:
    return np.logical_or(a.low > 0, a.high < 0)


def _truth(always: Truth, never: Truth) -> Bounds:
    return Bounds(np.where(always, 1.0, 0.0), np.where(never, 0.0, 1.0))


def _not(a: Bounds) -> Bounds:
    return Bounds(1 - a.high, 1 - a.low)


def _least(a: Bounds, b: Bounds) -> Bounds:
    """Of two truths, this is `and`."""
    return Bounds(np.minimum(a.low, b.low), np.minimum(a.high, b.high))


def _greatest(a: Bounds, b: Bounds) -> Bounds:
    """Of two truths, this is `or`."""
    return Bounds(np.maximum(a.low, b.low), np.maximum(a.high, b.high))


def _compared(a: Bounds, comparison: ast.cmpop, b: Bounds) -> Bounds:
    match comparison:
        case ast.Lt():
            return _truth(always=a.high < b.low, never=a.low >= b.high)
        case ast.LtE():
            return _truth(always=a.high <= b.low, never=a.low > b.high)
        case ast.Gt():
            return _compared(b, ast.Lt(), a)
        case ast.GtE():
            return _compared(b, ast.LtE(), a)
    equal = _least(_compared(a, ast.LtE(), b), _compared(b, ast.LtE(), a))
    return equal if isinstance(comparison, ast.Eq) else _not(equal)


def _at_corners(operation: Callable[[Real, Real], Real], a: Bounds, b: Bounds) -> Bounds:
    """For an operation that is monotone in each argument."""
    return _around(*(operation(left, right) for left in a for right in b))


def _arithmetic(a: Bounds, operator: ast.operator, b: Bounds) -> Bounds:
    corners = _at_corners(ARITHMETIC[type(operator)], a, b)
    match operator:
        case ast.Div() | ast.FloorDiv():
            return _where(_excludes_zero(b), corners, _ANYTHING)
        case ast.Mod():
            quotient = _arithmetic(a, ast.FloorDiv(), b)
            return _where(quotient.low == quotient.high, corners, _around(0.0, *b))
        case ast.Pow():
            through_zero = _where(b.low > 0, _around(0.0, *corners), _ANYTHING)
            of_fixed_power = _where(_excludes_zero(a), corners, through_zero)
            return _where(a.low >= 0, corners, _where(b.low == b.high, of_fixed_power, _ANYTHING))
    return corners


def _passes(angle: Bounds, phase: float, period: float = 2 * np.pi) -> Truth:
    """Whether the angle can equal `phase`, up to whole periods."""
    return np.logical_not(np.floor((angle.high - phase) / period) < np.ceil((angle.low - phase) / period))


def _called(name: str, arguments: list[Bounds]) -> Bounds:
    if name in ("min", "max"):
        return reduce(_least if name == "min" else _greatest, arguments)
    function, (a,) = FUNCTIONS[name].apply, arguments
    ends = _around(function(a.low), function(a.high))
    if function in _MONOTONE:
        return ends
    if name in ("abs", "cosh"):
        return _where(_excludes_zero(a), ends, Bounds(function(0.0), ends.high))
    if name in ("sin", "cos"):
        crest = np.pi / 2 if name == "sin" else 0.0
        return Bounds(np.where(_passes(a, crest + np.pi), -1.0, ends.low), np.where(_passes(a, crest), 1.0, ends.high))
    if name == "tan":
        return _where(_passes(a, np.pi / 2, period=np.pi), _ANYTHING, ends)
    raise InputError(f"a leap cannot bound {name} over its steps; write the schedule without it, or set leap = 0")


def _uses_t(node: ast.expr, formula: Deferred) -> bool:
    names = trees.names_in(node)
    return "t" in names or any(is_schedule(formula.constants.get(name)) for name in names)


def is_schedule(value: object) -> bool:
    """Whether it is a formula in t."""
    return isinstance(value, Deferred) and _uses_t(parse(value.text).tree, value)


@dataclass
class _Bounder:
    formula: Deferred
    steps: Bounds
    x: Array

    def number(self, node: ast.expr) -> Bounds:
        if not _uses_t(node, self.formula):
            value = replace(self.formula, text=ast.unparse(node)).at(self.steps.low, self.x)
            return Bounds(value, value)
        match node:
            case ast.Name():
                inner = self.formula.constants.get(node.id)
                return bounds_of(inner, self.steps, self.x) if isinstance(inner, Deferred) else self.steps
            case ast.BinOp():
                return _arithmetic(self.number(node.left), node.op, self.number(node.right))
            case ast.UnaryOp(op=ast.Not()):
                return _not(self.test(node.operand))
            case ast.UnaryOp():
                a = self.number(node.operand)
                return Bounds(-a.high, -a.low) if isinstance(node.op, ast.USub) else a
            case ast.BoolOp():
                return reduce(_least if isinstance(node.op, ast.And) else _greatest, map(self.test, node.values))
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                test, body, orelse = self.test(node.test), self.number(node.body), self.number(node.orelse)
                return _where(test.low == 1, body, _where(test.high == 0, orelse, _around(*body, *orelse)))
            case ast.Call() if not trees.is_sum(node):
                return _called(trees.function_name(node), [self.number(argument) for argument in node.args])
        raise InputError("a leap cannot bound a sum, a product or a list that holds t; write it out, or set leap = 0")

    def test(self, node: ast.expr) -> Bounds:
        return _compared(self.number(node), ast.NotEq(), _ZERO)

    def _comparison(self, node: ast.Compare) -> Bounds:
        left, links = self.number(node.left), []
        for comparison, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operand, ast.List | ast.Tuple):
                matches = [_compared(left, ast.Eq(), self.number(entry)) for entry in operand.elts]
                found = reduce(_greatest, matches, _ZERO)
                links.append(found if isinstance(comparison, ast.In) else _not(found))
            else:
                right = self.number(operand)
                links.append(_compared(left, comparison, right))
                left = right
        return reduce(_least, links)


def bounds_of(formula: Deferred, steps: Bounds, x: Array) -> Bounds:
    """Bounds on a formula at x, for every t among these steps.

    Examples
    --------
    >>> bounds = bounds_of(Deferred("abs(t - 5)", {}), Bounds(1.0, 7.0), np.zeros(2))
    >>> float(bounds.low), float(bounds.high)
    (0.0, 4.0)
    """
    with np.errstate(all="ignore"):
        return _Bounder(formula, steps, x).number(parse(formula.text).tree)
