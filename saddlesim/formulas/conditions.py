"""Conditions on cells, in which a variable that a cell does not use is neither true nor false."""

import ast
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas.evaluation import Evaluator
from saddlesim.formulas.parsing import names_in, parse

UNDECIDED = 0.5


def _truth(node: ast.expr, variables: Mapping[str, Any]) -> float:
    if isinstance(node, ast.BoolOp):
        return (min if isinstance(node.op, ast.And) else max)(_truth(value, variables) for value in node.values)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return 1 - _truth(node.operand, variables)
    if any(variables.get(name, 0) is None for name in names_in(node)):
        return UNDECIDED
    value = Evaluator(variables).value(node)
    if not isinstance(value, bool | np.bool_):
        raise InputError("must be true or false, as a comparison is")
    return float(value)


def truth(conditions: Iterable[str], variables: Mapping[str, Any]) -> float:
    """1 if all hold, 0 if one fails, and otherwise UNDECIDED. An unused variable is None."""
    least = 1.0
    for condition in conditions:
        with located(f"where: {condition}"):
            least = min(least, _truth(parse(condition).tree, variables))
    return least


def check_words(formula: str, words: Collection[str]) -> None:
    """Refuse a quoted word that no cell has: a misspelt label would silently match nothing."""
    for node in ast.walk(parse(formula).tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in words:
            same = [word for word in words if word.lower() == node.value.lower()]
            raise unknown("label", node.value, same or words)
