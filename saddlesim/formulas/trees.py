"""Questions about a formula's syntax tree."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from saddlesim.formulas.operations import REDUCTIONS


def is_coordinate(name: str) -> bool:
    """Whether the name is one of x1, x2, ..."""
    return name.startswith("x") and re.fullmatch(r"x[1-9]\d*", name) is not None


def function_name(call: ast.Call) -> str:
    assert isinstance(call.func, ast.Name), "the parser admits no other call"
    return call.func.id


def is_sum(node: ast.AST) -> bool:
    """Whether the node is `sum(...)` or `prod(...)`. Here and below, a sum stands for both."""
    return isinstance(node, ast.Call) and function_name(node) in REDUCTIONS


def sums_in(tree: ast.expr) -> list[ast.Call]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call) and is_sum(node)]


def is_test(node: ast.expr) -> bool:
    """Whether the node is a comparison, `and`, `or` or `not`, and so gives true or false."""
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    return isinstance(node, ast.Compare | ast.BoolOp)


def nodes_in_scope(tree: ast.AST) -> Iterator[ast.AST]:
    """The nodes that share the tree's `i`: all but the terms of sums, which have their own, and functions' names."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.Call):
            pending += node.args[1:] if is_sum(node) else node.args
        else:
            pending += ast.iter_child_nodes(node)


@lru_cache(maxsize=4096)
def names_in(tree: ast.AST) -> frozenset[str]:
    """The free variables of a tree. The names of functions and the `i` of a sum are not among them."""
    names: set[str] = set()
    for node in nodes_in_scope(tree):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Call) and is_sum(node):
            names |= names_in(node.args[0]) - {"i"}
    return frozenset(names)


@lru_cache(maxsize=4096)
def structural_names(tree: ast.expr) -> frozenset[str]:
    """The names in indices and in the ends of sums. Their values shape a kernel, so they cannot be its data."""
    parts = [node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
    for call in sums_in(tree):
        parts += call.args[1:]
    return frozenset(name for part in parts for name in names_in(part))


def unindexed_names(term: ast.expr) -> set[str]:
    """The names that stand without an index, as x does in `x^2` and does not in `x[i]^2`."""
    nodes = list(nodes_in_scope(term))
    indexed = {node.value for node in nodes if isinstance(node, ast.Subscript)}
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in indexed}


def indexed_by_i_alone(term: ast.expr) -> list[ast.expr]:
    """The vectors that a sum's term reads as `w[i]`, and at no other index that moves with i."""
    plain, shifted = [], set()
    for node in nodes_in_scope(term):
        if isinstance(node, ast.Subscript) and "i" in names_in(node.slice):
            if isinstance(node.slice, ast.Name):
                plain.append(node.value)
            else:
                shifted.add(ast.dump(node.value))
    return [vector for vector in plain if ast.dump(vector) not in shifted]


def has_inner_ends_in_i(term: ast.expr) -> bool:
    """Whether a sum's term holds another sum whose ends move with the outer i, as in `sum(x[i], 1, i)^2`."""
    inner_sums = [node for node in nodes_in_scope(term) if is_sum(node)]
    return any("i" in names_in(inner) for inner in inner_sums)
