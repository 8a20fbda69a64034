"""A formula in the coordinate i, worked out for every i at once."""

import ast
from collections.abc import Mapping

import numpy as np

from saddlesim.errors import InputError
from saddlesim.formulas import trees
from saddlesim.formulas.evaluation import Evaluator
from saddlesim.formulas.operations import ARITHMETIC
from saddlesim.formulas.parsing import parse


class _ColumnEvaluator(Evaluator):
    # On arrays, ** may take a square, a root or a vector routine, which round otherwise than it does on one number.
    operators = {**ARITHMETIC, ast.Pow: np.float_power}


def _may_be_true_or_false(node: ast.expr) -> bool:
    if isinstance(node, ast.IfExp):
        return _may_be_true_or_false(node.body) or _may_be_true_or_false(node.orelse)
    return trees.is_test(node) or (isinstance(node, ast.Constant) and isinstance(node.value, bool))


def _has_a_sum_or_a_word(tree: ast.expr) -> bool:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and trees.is_sum(node):
            return True
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return True
    return False


def for_every_i(text: str, variables: Mapping[str, object], d: int) -> np.ndarray | None:
    """The value of a formula at i = 1..d, or None if it must be worked out for one i at a time.

    That is so if it has a fault, or uses anything but fixed numbers and vectors: a column would turn words and
    truth values into another type, and add the terms of a sum in another order.

    Examples
    --------
    >>> for_every_i("a * i^2", {"a": 0.5}, 3)
    array([0.5, 2. , 4.5])
    """
    expression = parse(text)
    if _may_be_true_or_false(expression.tree) or _has_a_sum_or_a_word(expression.tree):
        return None
    numbers: dict[str, object] = {"i": np.arange(1.0, d + 1)}
    vectors = {}
    for name in (expression.names - {"i"}) & variables.keys():
        value = variables[name]
        if isinstance(value, np.ndarray) and value.ndim == 1:
            vectors[name] = value
        elif isinstance(value, int | float) and not isinstance(value, bool):
            numbers[name] = value
        else:
            return None
    try:
        with np.errstate(all="ignore"):
            return np.full(d, _ColumnEvaluator(numbers, vectors).number(expression.tree), float)
    except InputError:
        return None
