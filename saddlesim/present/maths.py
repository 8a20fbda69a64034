"""Finds the mathematics in a user's label. Whatever is not clearly mathematics stays text."""

import re
from functools import cache
from typing import NamedTuple

lazy from matplotlib.mathtext import MathTextParser

from saddlesim.notes import note

# No space lies just inside either dollar sign, and no digit follows the second, so "$5 to $10" is no formula.
_BETWEEN_DOLLARS = re.compile(r"(?<!\\)\$(?!\s)([^$\n]+)(?<![\s\\])\$(?!\d)")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_CAUSE = re.compile(r"Exception(: .*?), found")  # in Matplotlib's message
# Everyday TeX that Matplotlib knows by another name.
_SYNONYMS = {
    r"\le": r"\leq", r"\ge": r"\geq", r"\tfrac": r"\frac", r"\bm": r"\boldsymbol", r"\textrm": r"\text",
    r"\lvert": r"\vert", r"\rvert": r"\vert", r"\lVert": r"\Vert", r"\rVert": r"\Vert",
    r"\implies": r"\Rightarrow",
}  # fmt: skip


class Span(NamedTuple):
    """A part of a label. Mathematics comes without its dollar signs."""

    text: str
    is_maths: bool


def _respelt(formula: str) -> str:
    formula = _COMMAND.sub(lambda command: _SYNONYMS.get(command[0], command[0]), formula)
    formula = re.sub(r"\\frac(\d)(\d)", r"\\frac{\1}{\2}", formula)
    return re.sub(r"(\\sqrt|\\boldsymbol)(\d|\\[a-zA-Z]+)", r"\1{\2}", formula)


@cache
def _can_be_set(formula: str) -> bool:
    try:
        MathTextParser("path").parse(f"${formula}$")
    except (ValueError, RecursionError) as error:
        if "\\" in formula:  # it was surely meant as mathematics
            cause = _CAUSE.search(str(error))
            note(f"${formula}$ is shown as text, since it cannot be set as mathematics{cause[1] if cause else ''}")
        return False
    return True


def spans(label: str) -> list[Span]:
    r"""Split a label such as "step $\eta_t$" into its text and its mathematics.

    Mathematics is what stands between dollar signs and is in the subset of TeX that Matplotlib can set.
    That subset has no command that defines anything or reads a file.
    """
    parts = []
    end = 0
    for match in _BETWEEN_DOLLARS.finditer(label):
        formula = _respelt(match[1])
        if _can_be_set(formula):
            parts += [Span(label[end : match.start()], is_maths=False), Span(formula, is_maths=True)]
            end = match.end()
    parts.append(Span(label[end:], is_maths=False))
    return [part for part in parts if part.text]
