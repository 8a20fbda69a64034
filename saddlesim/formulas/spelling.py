"""How NumPy, LaTeX, MATLAB and print write what a formula writes otherwise.

A correction only goes into a message. It is a guess, so it is never evaluated.
"""

import keyword
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from saddlesim.errors import InputError, unknown
from saddlesim.formulas.operations import CONSTANTS, FUNCTIONS, REDUCTIONS
from saddlesim.formulas.trees import is_coordinate

type Replacement = str | Callable[[re.Match[str]], str]

# A backslash is a plain character, as in '$\beta$', except before the quotation mark that would end the words.
QUOTED = r"'(?:\\'|[^'])*'|" + r'"(?:\\"|[^"])*"'
_NAME = r"[^\W\d]\w*"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_WORD_START = r"(?<![^\W\d])"  # unlike \b, it holds after a digit, as in 2x
_MODULE = r"(?:np|numpy|jnp|math|torch|tf|sp|sympy)\.(?:linalg\.)?"
_FUNCTION = _WORD_START + "(?:" + "|".join([*FUNCTIONS, *REDUCTIONS]) + r")\b"
_INDEX_OR_GROUP = rf"\b(?!x\d+\b){_NAME} ?\[|\[(?P<group>(?:[^\[\],]|\[[^\[\]]*\])*)\](?!\[)"

_FUNCTION_FOR = {
    "maximum": "max",
    "minimum": "min",
    "absolute": "abs",
    "fabs": "abs",
    "ceiling": "ceil",
    "rint": "round",
    "sgn": "sign",
    "product": "prod",
}
_SYMBOL_FOR = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "≠": "!=", "<>": "!=", "~=": "!=", "÷": "/", "⋅": "*"}


def replace_outside_quotes(pattern: str, replacement: Replacement, text: str) -> str:
    """As `re.sub`, but quoted words stay as they are."""

    def replace(match: re.Match[str]) -> str:
        if match[0].startswith(("'", '"')):
            return match[0]
        return match.expand(replacement) if isinstance(replacement, str) else replacement(match)

    return re.sub(f"{QUOTED}|{pattern}", replace, text)


def _as_ascii(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0]).replace("\N{MINUS SIGN}", "-")


def _usual_function(match: re.Match[str]) -> str:
    name = _FUNCTION_FOR.get(match[0].lower(), match[0].lower())
    return name if name in FUNCTIONS or name in REDUCTIONS else match[0]


def _in_round_brackets(match: re.Match[str]) -> str:
    return match[0] if match["group"] is None else f"({match['group']})"


def _with_product_sign(match: re.Match[str]) -> str:
    """The left of two neighbouring tokens, and a * if both are factors."""
    left, right = match["left"], match["right"]
    if right is None or _is_keyword(left) or _is_keyword(right):
        return match[0]
    # Before a bracket, a long name is more likely a misspelt function than a factor.
    if right == "(" and left.isidentifier() and not re.fullmatch(r".|x\d+|pi|eta", left):
        return match[0]
    return left + "*"


def _is_keyword(token: str) -> bool:
    return keyword.iskeyword(token) and token != "lambda"


class _Rule(NamedTuple):
    pattern: str
    replacement: Replacement
    reason: str


_LATEX = "a formula is not LaTeX"
_ROUND = "only round brackets group"
_NORM = "|x|^2 is sum(x^2)"
_LOGIC = "tests are joined by and, or and not"
_ARGUMENT = "a function's argument follows it in round brackets"

# In the order in which they are tried. Each may leave work for a later one.
_RULES = [
    _Rule(r"^(?:lambda\b[\w ,]*:|(?:[fyz]|\w+\([\w ,]*\)) ?:?=(?!=)) ?", "", "write only the right-hand side"),
    _Rule(_WORD_START + _MODULE, "", "functions and constants have no prefix"),
    _Rule(_WORD_START + r"x_(?:\{(\d+)\}|(\d+))", r"x\1\2", "coordinates are x1, x2, ..."),
    _Rule(r"[₀-₉]+", _as_ascii, "coordinates are x1, x2, ..."),
    _Rule(r"\bx\((\d+|[id](?: ?[-+] ?\d+)?)\)", r"x[\1]", "an index takes square brackets"),
    _Rule(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", _LATEX),
    _Rule(r"\\cdot|\\times", "*", _LATEX),
    _Rule(r"\\left|\\right|\$|\\(?=[a-z])", "", _LATEX),
    _Rule(r"\{", "(", _ROUND),
    _Rule(r"\}", ")", _ROUND),
    _Rule(r"⁻?[⁰¹²³⁴-⁹]+", lambda match: "^" + _as_ascii(match), "a power is written with ^"),
    _Rule(r"(\bx\d*|[^\W\d]|[)\]])\.(?=[*/^])", r"\1", "operators have no dot"),
    _Rule("|".join(_SYMBOL_FOR), lambda match: _SYMBOL_FOR[match[0]], "operators are + - * / ^ < <= > >= == !="),
    _Rule(r"(?:\|\|x\|\||‖x‖|\bnorm\(x\))(?:\^|\*\*)2(?![\d.])", "sum(x^2)", _NORM),
    _Rule(r"\|\|x\|\||‖x‖|\bnorm\(x\)", "sqrt(sum(x^2))", _NORM),
    _Rule(r"(?<![|)])\|(?=\S)([^|]*[^|\s])\|", r" abs(\1)", "|a| is abs(a)"),
    _Rule(r" ?&&? ?", " and ", _LOGIC),
    _Rule(r" ?\|\|? ?", " or ", _LOGIC),
    _Rule(r"(?<![\w)])[!~](?!=)", "not ", _LOGIC),
    _Rule(r"^([^?]+?) ?\? ?([^:]+?) ?: ?(.+)$", r"\2 if \1 else \3", "a choice is written a if test else b"),
    _Rule(r"(?<![<>=!:])=(?!=)", "==", "a test of equality is ==, and a value needs no `name =` before it"),
    _Rule(r"√", " sqrt ", "√a is sqrt(a)"),
    _Rule(rf"{_WORD_START}{_NAME}(?= ?[(\[])", _usual_function, "functions have their short names, in small letters"),
    _Rule(rf"({_FUNCTION})\^(\d+) ?\(([^()]*)\)", r"\1(\3)^\2", _ARGUMENT),
    _Rule(rf"({_FUNCTION}) ?\[([^\[\]]*)\]", r"\1(\2)", _ARGUMENT),
    _Rule(rf"({_FUNCTION}) ([\w.]+(?:\[\w+\])?)", r"\1(\2)", _ARGUMENT),
    _Rule(_INDEX_OR_GROUP, _in_round_brackets, _ROUND),
    _Rule(_INDEX_OR_GROUP, _in_round_brackets, _ROUND),  # for a group within a group
    _Rule(
        rf"(?P<left>{_NAME}|{_NUMBER}|[)\]])(?: ?(?=(?P<right>{_NAME}|\(|(?<![\d.] )\d)))?",
        _with_product_sign,
        "a product needs *",
    ),
]


def _with_decimal_points(text: str) -> str:
    """The text with a point for each comma between digits, except where commas part arguments or entries."""
    takes_commas = [False]  # for the text itself, and then for each bracket that is open

    def replace(match: re.Match[str]) -> str:
        token = match[0]
        if token == ",":
            return "," if takes_commas[-1] else "."
        if token not in ")]":
            takes_commas.append(token != "(")
        elif len(takes_commas) > 1:
            takes_commas.pop()
        return token

    return replace_outside_quotes(r"\b(?:min|max|sum|prod|in) ?\(|[()\[\]]|(?<=\d),(?=\d)", replace, text)


def corrections(text: str) -> Iterator[tuple[str, str]]:
    """The text after each further correction, with the reason for that correction.

    Examples
    --------
    >>> list(corrections("2x1²"))
    [('2x1^2', 'a power is written with ^'), ('2*x1^2', 'a product needs *')]
    """
    for rule in _RULES:
        corrected = replace_outside_quotes(rule.pattern, rule.replacement, text)
        if corrected != text:
            text = replace_outside_quotes(r"(\(?) +", lambda match: match[1] or " ", corrected).strip()
            yield text, rule.reason
    corrected = _with_decimal_points(text)
    if corrected != text:
        yield corrected, "a decimal has a point, and thousands have no comma"


def unknown_name(name: str, known: Collection[str], remark: str = "") -> InputError:
    """The error for a name that has no value, with what was probably meant, or else with the remark."""
    advice = _advice_on(name, known)
    if advice is None:
        error = unknown("name", name, [*known, *CONSTANTS])
        return InputError(f"{error} ({remark})") if remark else error
    return InputError(f"unknown name {name!r}; {advice}")


def _advice_on(name: str, known: Collection[str]) -> str | None:
    if re.fullmatch(r"[xX]_?0+", name):
        return "coordinates count from 1, so the first is x1"
    if name == "x" or is_coordinate(name):
        return "this value cannot depend on the position"
    numbered = re.fullmatch(r"[xX]_?0*(\d+)", name)
    if numbered:
        return f"write x{numbered[1]}"
    if re.fullmatch(r"[xX]_?[id]", name):
        return f"write x[{name[-1]}]"
    factors = [factor for factor in re.split(r"(x[1-9]\d*)", name) if factor]
    if len(factors) > 1 and all(factor in known or is_coordinate(factor) for factor in factors):
        return f"a product needs *, as in {'*'.join(factors)}"
    if name in FUNCTIONS or name in REDUCTIONS:
        return f"it is a function, so write {name}(...)"
    return {
        "X": "write x",
        "π": "write pi",
        "i": "it has a value only in the term of a sum, or in a formula for a vector",
        "j": "the index of every sum is i",
        "t": "only an optimizer's rates may depend on the step",
    }.get(name)
