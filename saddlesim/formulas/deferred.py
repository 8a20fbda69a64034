"""Formulas that depend on the step number or the position, and so are evaluated in the kernel."""

import ast
import copy
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from saddlesim.errors import InputError
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.operations import OVER_COORDINATES
from saddlesim.formulas.parsing import names_in, parse

_COORDINATE = re.compile(r"x[1-9]\d*")


def is_position(name: str) -> bool:
    return name == "x" or bool(_COORDINATE.fullmatch(name))


def coordinates(names: frozenset[str], x: Any) -> dict[str, Any]:
    """The values of `x`, `x1`, `x2`, ... for those of them that are among the names."""
    wanted = sorted(filter(is_position, names))
    for name in wanted:
        if int(name[1:] or 0) > len(x):
            raise InputError(f"{name} does not exist, since d = {len(x)}")
    return {name: x[int(name[1:]) - 1] if name[1:] else x for name in wanted}


@dataclass
class Deferred:
    """A formula in `t` or `x`. Its other parts are `constants`, so one kernel serves a sweep."""

    text: str
    constants: dict[str, Any]

    def at(self, t: Any, x: Any) -> Any:
        constants = {name: c.at(t, x) if isinstance(c, Deferred) else c for name, c in self.constants.items()}
        return evaluate(self.text, {"t": t, "d": len(x), **coordinates(parse(self.text).names, x), **constants})

    def __str__(self) -> str:
        def shown(match: re.Match) -> str:
            value = self.constants.get(match[0], match[0])
            if isinstance(value, float):
                return f"({value:.12g})" if value < 0 else f"{value:.12g}"
            return f"({value})" if isinstance(value, Deferred) else match[0]

        return re.sub(r"\b[^\W\d]\w*", shown, self.text)


class _Folder(ast.NodeTransformer):
    """Replaces each largest part that is known now by a named constant."""

    def __init__(self, variables: Mapping[str, Any], late: frozenset[str]) -> None:
        self.variables, self.late = variables, late
        self.constants: dict[str, Any] = {}

    def _named(self, value: Any) -> ast.Name:
        name = f"c{len(self.constants)}"
        if isinstance(value, str | list):
            raise InputError(f"cannot calculate with {value!r}")
        self.constants[name] = value if isinstance(value, Deferred) else float(value)
        return ast.Name(name)

    def _literal(self, node: ast.expr) -> ast.expr:
        return self.visit(node) if names_in(node) & self.late else ast.Constant(float(evaluate(node, self.variables)))

    def _over_coordinates(self, node: ast.Call) -> ast.Call:
        """A sum is kept whole, with the values of its variables written in."""
        for name in ast.walk(node):
            if isinstance(name, ast.Name) and name.id != "i" and name.id in self.variables:
                value = self.variables[name.id]
                name.id = f"({value!r})" if isinstance(value, int) else self._named(value).id
        return node

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.expr):
            return node
        if not names_in(node) & self.late:
            return self._named(evaluate(node, self.variables))
        match node:
            case ast.Name() if node.id in self.variables:
                return self._named(self.variables[node.id])
            case ast.Call(func=ast.Name(id=name)) if name in OVER_COORDINATES:
                return self._over_coordinates(node)
            case ast.Call():
                return ast.Call(node.func, [self.visit(arg) for arg in node.args], [])
            case ast.Subscript():
                return ast.Subscript(node.value, self._literal(node.slice))
            # So that lambda^(t - 1) costs an exponential, and not a logarithm as well.
            case ast.BinOp(op=ast.Pow()) if (
                not names_in(node.left) & self.late and 0 < evaluate(node.left, self.variables) < 1
            ):
                rate = self._named(np.log(evaluate(node.left, self.variables)))
                return ast.Call(ast.Name("exp"), [ast.BinOp(rate, ast.Mult(), self.visit(node.right))], [])
            # A literal exponent stays one: t**0.5 then compiles to a root, not to a logarithm.
            case ast.BinOp(op=ast.Pow()) if not names_in(node.right):
                return ast.BinOp(self.visit(node.left), node.op, self._literal(node.right))
        return self.generic_visit(node)


def evaluate_or_defer(text: str, variables: Mapping[str, Any], *, t: bool = False, x: bool = False) -> Any:
    """The formula's value, or a `Deferred` if it uses `t` or `x` where those are allowed."""
    expression = parse(text)
    late = frozenset(
        name
        for name in expression.names
        if (
            isinstance(variables[name], Deferred)
            if name in variables
            else (t and name == "t") or (x and is_position(name))
        )
    )
    if not late:
        return evaluate(expression.tree, variables)
    if not (t or x):
        raise InputError(f"{min(late)} changes during a run, but this value cannot; give it a formula of its own")
    folder = _Folder(variables, late)
    try:
        return Deferred(ast.unparse(folder.visit(copy.deepcopy(expression.tree))), folder.constants)
    except RecursionError:
        raise InputError("the formula has too many terms; group them in brackets") from None
