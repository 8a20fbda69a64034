"""Which of Python's syntax trees are formulas. The rest are refused, with what to write instead."""

import ast

from saddlesim.errors import InputError, unknown
from saddlesim.formulas.operations import ARITHMETIC, COMPARISONS, FUNCTIONS, REDUCTIONS
from saddlesim.formulas.trees import is_coordinate
from saddlesim.limits import MAX_FORMULA_DEPTH

_ALLOWED = (
    ast.Constant, ast.Name, ast.Load, ast.Call, ast.Subscript, ast.List, ast.Tuple, ast.IfExp,
    ast.BinOp, *ARITHMETIC, ast.UnaryOp, ast.USub, ast.UAdd, ast.Not, ast.BoolOp, ast.And, ast.Or,
    ast.Compare, *COMPARISONS, ast.In, ast.NotIn,
)  # fmt: skip

_SUMS = "write sum(term) for i = 1..d, or sum(term, first, last)"
_CHOICE = "write a if test else b"

_INSTEAD_OF_SYNTAX: dict[type[ast.AST], str] = {
    ast.GeneratorExp: _SUMS,
    ast.ListComp: _SUMS,
    ast.Slice: "for a part of a vector, write sum(x[i], first, last)",
    ast.MatMult: "for a dot product, write sum(x[i] * w[i])",
    ast.Is: "compare with ==",
    ast.IsNot: "compare with !=",
}

_INSTEAD_OF_FUNCTION = {
    "pow": "write a^b",
    "power": "write a^b",
    "square": "write a^2",
    "cbrt": "write a^(1/3)",
    "mod": "write a % b",
    "where": _CHOICE,
    "ifelse": _CHOICE,
    "piecewise": _CHOICE,
    "clip": "write min(max(a, low), high)",
    "relu": "write max(a, 0)",
    "sigmoid": "write 1 / (1 + exp(-a))",
    "softplus": "write log1p(exp(a))",
    "norm": "write sqrt(sum(x^2))",
    "mean": "write sum(x) / d",
    "dot": "write sum(x[i] * w[i])",
    "len": "the length of x is d",
    "range": "write first <= t <= last",
}

_INSTEAD_OF_ARGUMENTS = {
    "log": "for another base, write log(a) / log(base)",
    "round": "for two decimals, write round(100 * a) / 100",
    "min": "it takes 2 to 100 numbers, as in min(x1, x2)",
    "max": "it takes 2 to 100 numbers, as in max(x1, x2)",
    "sum": _SUMS,
    "prod": _SUMS.replace("sum", "prod"),
}


def check(tree: ast.expr) -> None:
    """Raise an InputError unless the tree is a formula."""
    allowed_lists: set[ast.AST] = set()
    pending: list[tuple[ast.AST, int]] = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_FORMULA_DEPTH:
            raise InputError(f"the formula is nested more than {MAX_FORMULA_DEPTH} deep")
        _check_node(node)
        if isinstance(node, ast.List | ast.Tuple) and node not in allowed_lists:
            raise InputError(
                "a list may only follow `in` or take an index; group with ( ), write decimals with a point, "
                "and give a vector as a list outside the quotes"
            )
        if isinstance(node, ast.Subscript):
            allowed_lists.add(node.value)
        if isinstance(node, ast.Compare) and isinstance(node.ops[-1], ast.In | ast.NotIn):
            allowed_lists.add(node.comparators[-1])
        for child in ast.iter_child_nodes(node):
            # a + b + c + ... is evaluated in a loop, so its length adds no depth.
            is_chained = isinstance(node, ast.BinOp) and child is node.left
            pending.append((child, depth if is_chained else depth + 1))


def _check_node(node: ast.AST) -> None:
    is_odd_constant = isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str)
    if is_odd_constant or not isinstance(node, _ALLOWED):
        rule = "a formula may hold only numbers, names, arithmetic, comparisons and functions"
        raise InputError(_with_advice(rule, _INSTEAD_OF_SYNTAX.get(type(node))))
    match node:
        case ast.Call():
            _check_call(node)
        case ast.Compare():
            _check_membership(node)
        case ast.BoolOp() if any(map(_is_plainly_no_test, node.values)):
            raise InputError(
                "`and` and `or` join tests, as in t == 2 or t == 3; to choose a value, write a if test else b"
            )
        case ast.Subscript(slice=ast.Tuple()) | ast.Subscript(value=ast.Subscript()):
            raise InputError("a vector takes one index, and formulas have no matrices")
        case ast.Subscript() if not _may_be_a_vector(node.value):
            raise InputError("only a vector takes an index; group with ( ), and write * for a product")


def _check_call(call: ast.Call) -> None:
    if not isinstance(call.func, ast.Name):
        raise InputError("only a function's name, such as sin, may stand before a bracket; a product needs *")
    name, count = call.func.id, len(call.args)
    if name in REDUCTIONS:
        fits = count in (1, 3)
    elif name in FUNCTIONS:
        fits = FUNCTIONS[name].fewest <= count <= FUNCTIONS[name].most
    elif name.lower() in _INSTEAD_OF_FUNCTION:
        raise InputError(f"unknown function {name!r}; {_INSTEAD_OF_FUNCTION[name.lower()]}")
    else:
        error = unknown("function", name, [*FUNCTIONS, *REDUCTIONS])
        raise InputError(f"{error} (a product is written {name}*(...))")
    if not fits:
        arguments = "1 argument" if count == 1 else f"{count} arguments"
        raise InputError(_with_advice(f"{name}() cannot take {arguments}", _INSTEAD_OF_ARGUMENTS.get(name)))


def _check_membership(comparison: ast.Compare) -> None:
    for operator, right in zip(comparison.ops, comparison.comparators, strict=True):
        if isinstance(operator, ast.In | ast.NotIn) and not isinstance(right, ast.List | ast.Tuple):
            raise InputError("`in` needs a list, as in t in [2, 3]; for a range, write 2 <= t <= 9")


def _may_be_a_vector(node: ast.expr) -> bool:
    if isinstance(node, ast.Name):
        return not is_coordinate(node.id) and node.id.lower() not in FUNCTIONS
    return isinstance(node, ast.List | ast.Tuple)


def _is_plainly_no_test(node: ast.expr) -> bool:
    """True for the 3 in `t == 2 or 3`, which would always hold. A remainder passes, as in `t % 2 and t > 9`."""
    if isinstance(node, ast.Constant):
        return not isinstance(node.value, bool)
    return isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Mod)


def _with_advice(message: str, advice: str | None) -> str:
    return f"{message}; {advice}" if advice else message
