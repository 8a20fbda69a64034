"""Text and tables in the terminal. Users' text is never read as markup or as control codes."""

import re
from collections.abc import Collection

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from saddlesim.present.text_tables import VERDICT, WORD_HEADINGS

MOST_ROWS = 200
_WIDTH_WHEN_PIPED = 200
_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # all but the newline
_VERDICT_STYLES = {"holds": "green", "fails": "bold red", "unclear": "yellow", "not tested": "dim"}


def _literal(words: object, style: str = "") -> Text:
    return Text(_CONTROL_CODES.sub(" ", str(words)), style)


def _console() -> Console:
    console = Console(highlight=False)
    return console if console.is_terminal else Console(highlight=False, width=_WIDTH_WHEN_PIPED)


def print_text(words: str = "", style: str = "") -> None:
    """Print text as it is, in one of Rich's styles, such as "bold"."""
    _console().print(_literal(words, style), soft_wrap=True)


def print_table(table: pd.DataFrame, left: Collection[str] = WORD_HEADINGS) -> None:
    """Print a table of text. The columns named in `left` are aligned on the left, and the others on the right."""
    printed = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in table.columns:
        printed.add_column(_literal(heading), justify="left" if heading in left else "right", overflow="fold")
    for row in table.head(MOST_ROWS).to_dict("records"):
        entries = []
        for heading, value in row.items():
            style = _VERDICT_STYLES.get(value, "") if heading == VERDICT else ""
            entries.append(_literal(value, style))
        printed.add_row(*entries)
    _console().print(printed)
    if len(table) > MOST_ROWS:
        print_text(f"... and {len(table) - MOST_ROWS:,} more rows")
