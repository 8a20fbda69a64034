"""Tables in the terminal. Users' text is never read as markup or as control codes."""

import re
from collections.abc import Iterable

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

MOST_ROWS = 200
_STYLES = {"holds": "green", "fails": "bold red", "unclear": "yellow", "not tested": "dim"}


def _plain(words: object, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(words)), style)


def _console() -> Console:
    console = Console(highlight=False)
    return console if console.is_terminal else Console(highlight=False, width=200)


def say(words: object = "", style: str = "") -> None:
    _console().print(_plain(words, style), soft_wrap=True)


def show(table: pd.DataFrame, left: Iterable[str] = (), header: bool = True) -> None:
    """Numbers go on the right, and the columns named in `left` on the left."""
    shown, left = (
        Table(box=box.SIMPLE_HEAD if header else None, show_header=header, pad_edge=False, show_edge=False),
        set(left),
    )
    for name in table:
        shown.add_column(_plain(name), justify="left" if name in left else "right", overflow="fold")
    for row in table.head(MOST_ROWS).to_dict("records"):
        shown.add_row(
            *(_plain(value, _STYLES.get(value, "") if name == "verdict" else "") for name, value in row.items())
        )
    _console().print(shown)
    if len(table) > MOST_ROWS:
        say(f"... and {len(table) - MOST_ROWS:,} more rows")
