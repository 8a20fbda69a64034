"""Text and tables in the terminal. Users' text is never read as markup or as control codes."""

from collections.abc import Collection, Iterable, Sequence

import pandas as pd
from rich.console import Console
from rich.text import Text

from saddlesim.present.terminal.table_layout import table_lines
from saddlesim.present.terminal.wrapping import paragraph, printable, terminal_width
from saddlesim.present.text_tables import WORD_HEADINGS


def print_lines(lines: Iterable[Text]) -> None:
    """Print lines that have been laid out."""
    console = Console(highlight=False)
    for line in lines:
        console.print(line, soft_wrap=True)


def print_text(words: str = "", style: str = "", *, indent: int = 0, hang: int = 0) -> None:
    """Print a paragraph, as `wrapping.paragraph` lays it out."""
    print_lines(paragraph(words, terminal_width(), style, indent=indent, hang=hang))


def print_unbroken(words: str) -> None:
    """Print one line, however long, for a path or a command that may be copied."""
    print_lines([Text(printable(words))])


def print_table(
    table: pd.DataFrame, keys: Sequence[str] = (), left: Collection[str] = WORD_HEADINGS, *, whole: bool = False
) -> None:
    """Print a table of text, as `table_layout.table_lines` lays it out."""
    print_lines(table_lines(table, terminal_width(), keys, left, whole=whole))
