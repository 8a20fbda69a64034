"""The value of a formula. Variables may be numbers, words, NumPy arrays or traced arrays."""

import ast
from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np

from saddlesim.errors import InputError, unknown
from saddlesim.formulas.operations import BINARY, COMPARISONS, CONSTANTS, FUNCTIONS, OVER_COORDINATES, UNARY
from saddlesim.formulas.parsing import parse
from saddlesim.limits import MAX_D


def _number(value: Any) -> Any:
    # NumPy's floats overflow to infinity at once, where Python's integers would compute 9**9**9.
    if isinstance(value, int | float) and not isinstance(value, bool):
        return np.float64(value) if abs(value) < 1e308 or isinstance(value, float) else np.float64(np.inf)
    return value


def _operand(value: Any) -> Any:
    if isinstance(value, str | list):
        raise InputError(f"cannot calculate with {value!r}")
    return np.float64(value) if isinstance(value, bool) or getattr(value, "dtype", None) == np.bool_ else value


class Evaluator(ast.NodeVisitor):
    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.variables = variables

    def value(self, tree: ast.expr) -> Any:
        try:
            with np.errstate(all="ignore"):
                return self.visit(tree)
        except TypeError:
            raise InputError("the formula mixes words, lists and numbers") from None
        except ValueError as error:
            if isinstance(error, InputError):
                raise
            raise InputError(
                "the formula mixes vectors of different lengths; inside a sum with ends, write x[i]"
            ) from None

    def visit_Constant(self, node: ast.Constant) -> Any:
        return _number(node.value)

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id in self.variables:
            return _number(self.variables[node.id])
        if node.id in CONSTANTS:
            return _number(CONSTANTS[node.id])
        raise unknown("name", node.id, self.variables)

    def visit_List(self, node: ast.List | ast.Tuple) -> list:
        return [self.visit(element) for element in node.elts]

    visit_Tuple = visit_List

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        value = self.visit(chain[-1].left)
        for link in reversed(chain):
            value = BINARY[type(link.op)](_operand(value), _operand(self.visit(link.right)))
        return value

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return UNARY[type(node.op)](_operand(self.visit(node.operand)))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        combine = np.logical_and if isinstance(node.op, ast.And) else np.logical_or
        return reduce(combine, [_operand(self.visit(value)) for value in node.values])

    def visit_Compare(self, node: ast.Compare) -> Any:
        values = [self.visit(value) for value in (node.left, *node.comparators)]
        links = zip(node.ops, values, values[1:], strict=False)
        return reduce(np.logical_and, [COMPARISONS[type(op)](a, b) for op, a, b in links])

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        test = _operand(self.visit(node.test))
        if isinstance(test, float):
            return self.visit(node.body if test else node.orelse)
        return np.where(test, self.visit(node.body), self.visit(node.orelse))

    def visit_Call(self, node: ast.Call) -> Any:
        assert isinstance(node.func, ast.Name)
        apply = FUNCTIONS[node.func.id].apply
        if node.func.id in OVER_COORDINATES:
            return apply(self._terms(node))
        return apply(*(_operand(self.visit(arg)) for arg in node.args))

    def _terms(self, node: ast.Call) -> Any:
        term, *ends = node.args
        first, last = map(self.visit, ends if len(ends) == 2 else (ast.Constant(1), ast.Name("d")))
        whole = all(isinstance(end, float) and end.is_integer() for end in (first, last))
        if len(ends) == 1 or not whole or last - first > MAX_D:
            raise InputError(f"write sum(term), or sum(term, first, last) with whole numbers at most {MAX_D:,} apart")
        i = np.arange(first, last + 1)
        terms = _operand(Evaluator({**self.variables, "i": i}).visit(term))
        return terms if np.ndim(terms) and not ends else np.broadcast_to(terms, i.shape)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        vector, index = self.visit(node.value), self.visit(node.slice)
        if not (isinstance(vector, list) or getattr(vector, "ndim", 0) == 1):
            raise InputError(f"{ast.unparse(node.value)} is not a vector")
        if not isinstance(index, float | np.ndarray):
            raise InputError(f"the index in {ast.unparse(node)} must not change during a run")
        wrong = np.extract((index % 1 != 0) | (index < 1) | (index > len(vector)), index)
        if len(wrong):
            hint = "; limit the sum, as in sum(term, 1, d - 1)" * isinstance(index, np.ndarray)
            raise InputError(f"the index in {ast.unparse(node)} reaches {wrong[0]:g}, outside 1 to {len(vector)}{hint}")
        if isinstance(index, float):
            return _number(vector[int(index) - 1])
        places = index.astype(int) - 1
        if np.all(np.diff(places) == 1) and not isinstance(vector, list):
            return vector[places[0] : places[-1] + 1] if len(places) else vector[:0]
        return np.stack([vector[place] for place in places.tolist()])


def evaluate(formula: str | ast.expr, variables: Mapping[str, Any]) -> Any:
    return Evaluator(variables).value(parse(formula).tree if isinstance(formula, str) else formula)
