"""Breaks a label into lines that fit, but never inside its mathematics, an interval or an equation."""

import re

from matplotlib.text import Text

_WORD = re.compile(r"(?:\\\$|\$[^$]*\$|\[[^$\]]{0,30}\]| = |[^ ])+")  # in a typeset label


def _length(text: Text, words: str) -> float:
    text.set_text(words)
    box = text.get_window_extent()
    return box.height if text.get_rotation() == 90 else box.width


def wrap(text: Text, room: float) -> None:
    """Wrap a text to so many pixels along its own direction. A single word may be longer."""
    whole = text.get_text()
    if not text.get_visible() or _length(text, whole) <= room:
        return
    lines = []
    for paragraph in whole.split("\n"):
        line, *words = _WORD.findall(paragraph) or [""]
        for word in words:
            if _length(text, f"{line} {word}") <= room:
                line = f"{line} {word}"
            else:
                lines.append(line)
                line = word
        lines.append(line)
    text.set_text("\n".join(lines))
