"""Lays out a scenario's keys as a person would write them in TOML."""

import textwrap
from collections.abc import Iterable, Mapping

import tomli_w

from saddlesim.scenario.changes import Document

_WIDTH = 100
_INDENT = "    "
_ROUND_FROM = 1e4  # from here on, 1e6 reads better than 1000000.0


def toml_text(document: Document) -> str:
    """A document as TOML: plain keys, then a `[table]` for each dict and a `[[table]]` for each dict in a list.

    Examples
    --------
    >>> print(toml_text({"max_steps": 1e6, "noise": {"name": "gaussian", "std": [1, 0.1]}}), end="")
    max_steps = 1e6
    <BLANKLINE>
    [noise]
    name = "gaussian"
    std = [1, 0.1]
    """
    plain, tables = {}, []
    for key, value in document.items():
        if isinstance(value, dict):
            tables.append(f"[{key}]\n{_lines(value)}")
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            tables += [f"[[{key}]]\n{_lines(item)}" for item in value]
        else:
            plain[key] = value
    return "\n".join(block for block in [_lines(plain), *tables] if block)


def comments(sentences: Iterable[str]) -> str:
    """Each sentence as a comment of one or more lines."""
    lines = []
    for sentence in sentences:
        lines += textwrap.wrap(_visible(sentence), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return "".join(f"# {line}\n" for line in lines)


def inline(value: object) -> str:
    """A value as TOML, on one line."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {inline(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, float):
        return _float(value)
    return _visible(tomli_w.dumps({"key": value}).removeprefix("key = ").removesuffix("\n"))


def _lines(table: Mapping[str, object]) -> str:
    return "".join(_assignment(key, value) + "\n" for key, value in table.items())


def _assignment(key: str, value: object) -> str:
    line = f"{_key(key)} = {inline(value)}"
    if len(line) <= _WIDTH or not isinstance(value, list):
        return line
    entries = [inline(item) + "," for item in value]
    if all(isinstance(item, int | float) for item in value):
        entries = textwrap.wrap(" ".join(entries), _WIDTH - len(_INDENT), break_on_hyphens=False)
    return "\n".join([f"{_key(key)} = [", *(_INDENT + entry for entry in entries), "]"])


def _key(key: str) -> str:
    return _visible(tomli_w.dumps({key: 0}).removesuffix(" = 0\n"))


def _float(number: float) -> str:
    short = f"{number:.1e}".replace(".0e", "e").replace("e+0", "e").replace("e+", "e")
    is_round = abs(number) >= _ROUND_FROM and float(short) == number
    return short if is_round else repr(number).replace("e-0", "e-")


def _visible(text: str) -> str:
    """The text with escapes for what copying from a page would lose or change, such as a tab or a no-break space."""
    return "".join(character if character.isprintable() else f"\\U{ord(character):08X}" for character in text)
