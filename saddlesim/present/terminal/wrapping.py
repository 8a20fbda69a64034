"""Breaks text into lines of a given width, between words and never inside a number."""

import re
import shutil
import sys

from rich.cells import cell_len, chop_cells
from rich.text import Text

_USUAL_WIDTH = 80
_LEAST_WIDTH = 40
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NUMBER = r"-?(?:\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?%?|inf)"
# An interval, a bound such as "> 1,000", a setting such as "eta = 0.1" and a `command` each count as one word.
_WORD = re.compile(rf"\[(?:> )?{_NUMBER}, (?:> )?{_NUMBER}\]\S*|(?:[<>] |\S+ = ){_NUMBER}\S*|`[^`]{{1,60}}`\S*|\S+")
_UNBREAKABLE = re.compile(rf"((?<![\w.]){_NUMBER})")


def terminal_width() -> int:
    """The terminal's width, or 80 if the output goes elsewhere."""
    if sys.stdout is None or not sys.stdout.isatty():
        return _USUAL_WIDTH
    return max(shutil.get_terminal_size().columns, _LEAST_WIDTH)


def printable(text: object) -> str:
    """The text with a space for each control code, so that it cannot steer the terminal."""
    return _CONTROL_CODES.sub(" ", str(text))


def longest_word(text: str) -> int:
    """The least width at which `wrapped` breaks no word."""
    return max(map(cell_len, _WORD.findall(text)), default=0)


def longest_number(text: str) -> int:
    """The least width at which `wrapped` breaks no number."""
    return max(map(len, _UNBREAKABLE.findall(text)), default=0)


def _fragments(word: str, width: int) -> list[str]:
    """A word that is longer than a line, in pieces that fit. Its numbers stay whole."""
    pieces = [""]
    for part in _UNBREAKABLE.split(word):
        is_number = _UNBREAKABLE.fullmatch(part) and len(part) <= width
        for piece in [part] if is_number else chop_cells(part, width):
            if cell_len(pieces[-1] + piece) > width:
                pieces.append("")
            pieces[-1] += piece
    return [piece.strip() for piece in pieces]


def wrapped(text: str, width: int) -> list[str]:
    """The lines of a text. Widths are in the terminal's cells, of which a Chinese character takes two."""
    if cell_len(text) <= width:
        return [text]
    lines: list[str] = []
    for word in _WORD.findall(text):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        elif cell_len(word) <= width:
            lines.append(word)
        else:
            lines += _fragments(word, width)
    return lines or [""]


def paragraph(text: str, width: int, style: str = "", *, indent: int = 0, hang: int = 0) -> list[Text]:
    """Wrapped text in one of Rich's styles. All lines are indented by `indent`, and later ones by `hang` more."""
    text = printable(text)
    if indent + cell_len(text) <= width:
        return [Text(" " * indent + text, style)]
    first, *others = wrapped(text, width - indent - hang)
    return [Text(" " * indent + first, style), *(Text(" " * (indent + hang) + line, style) for line in others)]
