"""Text to a syntax tree that holds nothing but arithmetic. Nothing here executes the text."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

from saddlesim.errors import InputError, unknown
from saddlesim.formulas.operations import BINARY, COMPARISONS, FUNCTIONS, UNARY
from saddlesim.limits import MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH

_SPELLINGS = {"^": "**", "\u2212": "-", "\u2013": "-", "\u00d7": "*", "\u00b7": "*", "true": "True", "false": "False"}
# Python cannot parse these as names, so they pass through it in disguise.
_ODD_NAMES = r"\blambda\b|\b(?:landscape|noise|optimizer|stop)\.[a-z]\w*"
_TOKENS = re.compile(rf"""('[^']*'|"[^"]*")|({_ODD_NAMES})|[\^\u2212\u2013\u00d7\u00b7]|\b(?:true|false)\b|\s""")
_DISGUISE = "_odd_"
_NODES = (
    ast.Constant, ast.Name, ast.Load, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Compare,
    ast.IfExp, ast.Call, ast.Subscript, ast.List, ast.Tuple, *BINARY, *UNARY, *COMPARISONS,
)  # fmt: skip


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False, repr=False)


@lru_cache(maxsize=4096)
def names_in(tree: ast.AST) -> frozenset[str]:
    """The variables of a tree; function names are not among them."""
    nodes = list(ast.walk(tree))
    functions = {node.func for node in nodes if isinstance(node, ast.Call)}
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name) and node not in functions)


def _respell(match: re.Match) -> str:
    if match[2]:
        return _DISGUISE + match[2].replace(".", _DISGUISE)
    return match[1] or _SPELLINGS.get(match[0], " ")


def _check(node: ast.AST) -> None:
    if not isinstance(node, _NODES) or (
        isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str)
    ):
        raise InputError("a formula may hold only numbers, names, arithmetic, comparisons and functions")
    if isinstance(node, ast.Call):
        if not isinstance(node.func, ast.Name):
            raise InputError("only a function's name, such as sin, may stand before a bracket; a product needs *")
        if node.func.id not in FUNCTIONS:
            raise unknown("function", node.func.id, FUNCTIONS)
        fewest, most = FUNCTIONS[node.func.id].arguments
        if not fewest <= len(node.args) <= most:
            raise InputError(f"{node.func.id}() cannot take {len(node.args)} arguments")
    if isinstance(node, ast.Name) and node.id.startswith(_DISGUISE):
        node.id = node.id.removeprefix(_DISGUISE).replace(_DISGUISE, ".")


def _check_all(tree: ast.AST) -> None:
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        _check(node)
        if depth > MAX_FORMULA_DEPTH:
            raise InputError(f"the formula is nested more than {MAX_FORMULA_DEPTH} deep")
        # A long sum or product is a chain, which is walked in a loop; it adds no depth.
        chain = node.left if isinstance(node, ast.BinOp) else None
        pending += [(child, depth + (child is not chain)) for child in ast.iter_child_nodes(node)]


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters; the limit is {MAX_FORMULA_LENGTH:,}")
    shown = repr(text if len(text) <= 60 else text[:57] + "...")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_TOKENS.sub(_respell, text).strip(), mode="eval").body
    except (SyntaxError, ValueError) as error:
        hint = "; write * for a product and . for a decimal point" if "nested" not in str(error) else ""
        raise InputError(f"cannot read {shown} as a formula ({getattr(error, 'msg', error)}){hint}") from None
    except (RecursionError, MemoryError):
        raise InputError(
            f"{shown} is too long or too deeply nested; use sum(), or group its terms in brackets"
        ) from None
    _check_all(tree)
    return Expression(text, tree, names_in(tree))
