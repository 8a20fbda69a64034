"""Finds the mathematics in a user's label. Whatever is not clearly mathematics stays text."""

import re
from functools import cache
from typing import NamedTuple

lazy from matplotlib.mathtext import MathTextParser

# No space lies just inside either dollar sign, and no digit follows the second, so "$5 to $10" is no formula.
_BETWEEN_DOLLARS = re.compile(r"(?<!\\)\$(?!\s)([^$\n]+)(?<![\s\\])\$(?!\d)")


class Span(NamedTuple):
    """A part of a label. Mathematics comes without its dollar signs."""

    text: str
    is_maths: bool


@cache
def _can_be_set(formula: str) -> bool:
    try:
        MathTextParser("path").parse(f"${formula}$")
    except ValueError, RecursionError:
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
        if _can_be_set(match[1]):
            parts += [Span(label[end : match.start()], is_maths=False), Span(match[1], is_maths=True)]
            end = match.end()
    parts.append(Span(label[end:], is_maths=False))
    return [part for part in parts if part.text]
