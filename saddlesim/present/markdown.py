"""Any text as an entry of a Markdown table, which can hold no HTML and no link.

A reader that knows no mathematics takes a formula for Markdown, so a formula must be harmless as that too.
Backslashes would change its meaning, so it gets spaces and commands in their place.
"""

import re

from saddlesim.present.maths import spans

_SPECIAL_IN_TEXT = re.compile(r"[\\`*_\[\]<>|$&~]|:(?=//)|(?<=www)\.")  # the last two begin bare links
_TOKEN = re.compile(r"\\.|.")
_IN_MATHS = {"|": r"\vert ", r"\|": r"\Vert ", "*": r"\ast ", "<": " < ", ">": " > ", "]": "] "}
# A formula with one of these stays text: code, an entity, an address, or more than words inside \text.
_NOT_FOR_MATHS = re.compile(r"[`&@]|://|www\.|\\text\s*\{(?![\w .,()=+/-]*\})")


def _as_text(text: str) -> str:
    return _SPECIAL_IN_TEXT.sub(r"\\\g<0>", text)


def _as_maths(formula: str) -> str:
    if _NOT_FOR_MATHS.search(formula):
        return _as_text(f"${formula}$")
    harmless = "".join(_IN_MATHS.get(token, token) for token in _TOKEN.findall(formula))
    return f"${harmless.strip()}$"


def markdown_text(text: str) -> str:
    r"""Give a user's text on one line. Its mathematics stays between dollar signs, and all else is escaped.

    Examples
    --------
    >>> print(markdown_text(r"a_b, $|\eta_t|$"))
    a\_b, $\vert \eta_t\vert$
    """
    one_line = " ".join(text.splitlines())
    return "".join(_as_maths(span.text) if span.is_maths else _as_text(span.text) for span in spans(one_line))
