"""Text to a syntax tree that holds nothing but arithmetic. Nothing here executes the text."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

from saddlesim.errors import InputError
from saddlesim.formulas import grammar
from saddlesim.formulas.spelling import QUOTED, corrections, replace_outside_quotes
from saddlesim.formulas.trees import names_in
from saddlesim.limits import MAX_FORMULA_LENGTH

_COMMENT = r"#[^\n\r\v\f\x85\u2028\u2029]*"
_CONTINUED_LINE = r"\\(?=[\n\r])"
_HEXADECIMAL_OR_BINARY = r"(?<![\w.])0[xXbBoO]"

_PYTHON_FOR = {
    r"\^": "**",
    "[\N{MINUS SIGN}\N{EN DASH}]": "-",
    "[\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}]": "*",
    r"\btrue\b": "True",
    r"\bfalse\b": "False",
}

# `lambda` and `optimizer.beta` are names in a formula but not in Python, so they are escaped for its parser.
_NAMES_TO_ESCAPE = r"\blambda\b|\b(?:landscape|noise|optimizer|stop)\.[^\W\d]\w*"
_ESCAPE = "_escaped_"

_LONGEST_SHOWN = 120


@dataclass(frozen=True)
class Expression:
    """A parsed formula: its text as typed, its syntax tree, and its free variables."""

    text: str
    tree: ast.expr = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False, repr=False)


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """Read a formula. The tree is shared between callers, so none may change it.

    Parameters
    ----------
    text : str
        The formula. It may span lines, and `#` starts a comment that ends with its line.

    Raises
    ------
    InputError
        If the text is no formula. Where it is another notation for one, the message has the right spelling.

    Examples
    --------
    >>> sorted(parse("eta * sum(x[i]^2)  # i belongs to the sum").names)
    ['eta', 'x']
    """
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters; the limit is {MAX_FORMULA_LENGTH:,}")
    line = replace_outside_quotes(rf"(?:{_COMMENT}|{_CONTINUED_LINE}|\s)+", " ", text).strip()
    try:
        tree = _tree(line)
    except InputError as error:
        raise InputError(f"cannot read {_shortened(line)!r} as a formula: {_right_spelling(line) or error}") from None
    return Expression(text, tree, names_in(tree))


def _tree(line: str) -> ast.expr:
    if not line:
        raise InputError("it is empty")
    if re.search(_HEXADECIMAL_OR_BINARY, re.sub(QUOTED, "", line)):  # Python would read 0x1 as the number 1
        raise InputError("numbers are decimal, and a product needs *")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_as_python(line), mode="eval").body
    except SyntaxError as error:
        raise InputError(error.msg.removesuffix(". Perhaps you forgot a comma?")) from None
    except ValueError as error:
        raise InputError(str(error)) from None
    except RecursionError, MemoryError:
        raise InputError("it is too long or too deeply nested; use sum(), or group its terms in brackets") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id.startswith(_ESCAPE):
            node.id = node.id.removeprefix(_ESCAPE).replace(_ESCAPE, ".")
    grammar.check(tree)
    return tree


def _as_python(line: str) -> str:
    line = replace_outside_quotes(_NAMES_TO_ESCAPE, lambda name: _ESCAPE + name[0].replace(".", _ESCAPE), line)
    for pattern, python in _PYTHON_FOR.items():
        line = replace_outside_quotes(pattern, python, line)
    return re.sub(QUOTED, _python_string, line)


def _python_string(quoted: re.Match[str]) -> str:
    mark, words = quoted[0][0], quoted[0][1:-1]
    return repr(words.replace("\\" + mark, mark))


def _right_spelling(line: str) -> str | None:
    """What is wrong and how the formula is written, if correcting other notations makes it one."""
    reasons = []
    for corrected, reason in corrections(line):
        if reason not in reasons:
            reasons.append(reason)
        try:
            _tree(corrected)
        except InputError:
            continue
        if len(corrected) <= _LONGEST_SHOWN:
            reasons.append(f"did you mean {corrected!r}?")
        return "; ".join(reasons)
    return None


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_SHOWN else line[:_LONGEST_SHOWN] + "..."
