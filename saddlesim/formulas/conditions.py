"""Conditions on cells, in which a variable that a cell does not use is neither true nor false.

This is Kleene's three-valued logic: with false as 0, undecided as 1/2 and true as 1, `and` takes the least
of its operands, `or` the greatest, and `not` subtracts from 1.
"""

import ast
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas.evaluation import Evaluator
from saddlesim.formulas.parsing import parse
from saddlesim.formulas.trees import names_in

UNDECIDED = 0.5


def truth(conditions: Iterable[str], variables: Mapping[str, object]) -> float:
    """1 if all conditions hold, 0 if one fails, and otherwise UNDECIDED.

    Parameters
    ----------
    conditions : iterable of str
        Formulas that give true or false.
    variables : mapping
        A cell's labels and variables, with None for those that it does not use.

    Examples
    --------
    >>> truth(["eta < 1", "C > 1"], {"eta": 0.1, "C": None})
    0.5
    """
    least = 1.0
    for condition in conditions:
        with located(f"where: {condition}"), np.errstate(all="ignore"):
            least = min(least, _truth(parse(condition).tree, variables))
    return least


def _truth(node: ast.expr, variables: Mapping[str, object]) -> float:
    match node:
        case ast.BoolOp(op=ast.And()):
            return min(_truth(operand, variables) for operand in node.values)
        case ast.BoolOp(op=ast.Or()):
            return max(_truth(operand, variables) for operand in node.values)
        case ast.UnaryOp(op=ast.Not()):
            return 1 - _truth(node.operand, variables)
    if any(name in variables and variables[name] is None for name in names_in(node)):
        return UNDECIDED
    value = Evaluator(variables).value(node)
    if not isinstance(value, bool | np.bool_):
        raise InputError("must be true or false, as a comparison is")
    return float(value)


def check_words(formula: str, words: Collection[str]) -> None:
    """Refuse a quoted word that no cell has: a misspelt label would silently match nothing."""
    for node in ast.walk(parse(formula).tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in words:
            in_other_case = [word for word in words if word.lower() == node.value.lower()]
            raise unknown("label", node.value, in_other_case or words)
