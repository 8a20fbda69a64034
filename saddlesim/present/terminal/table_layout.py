"""Lays out a table of text within a given width, and drops nothing.

A table that is too wide is narrowed by these steps, until it fits:

1. Headings take several lines.
2. What is the same in every row is said once, above the table.
3. Keys that few rows have share a column.
4. Leading keys become the titles of groups of rows, words take several lines, or the table is split into parts
   that each repeat the keys: whichever of these make it shortest.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest
from math import ceil

import pandas as pd
from rich.cells import cell_len
from rich.text import Text

from saddlesim.present.terminal.wrapping import longest_number, longest_word, paragraph, printable, wrapped
from saddlesim.present.text_tables import WORD_HEADINGS
from saddlesim.storage.columns import LABELS

_GAP = "  "
_SETTINGS = "with"  # the heading of joined keys
_NARROWEST_WORDS = 18  # a column of words is hard to read below this
_NARROWEST_HEADING = 24  # a longer word in a heading may be broken


@dataclass(frozen=True)
class _Column:
    heading: str
    entries: list[str]
    is_key: bool
    is_words: bool
    width: int

    def setting(self, row: int) -> str:
        """A row's entry as it reads outside the table, as in "RMSProp" or "eta = 0.01"."""
        entry = self.entries[row]
        return entry if self.heading in (*LABELS, _SETTINGS) or not entry else f"{self.heading} = {entry}"

    @property
    def is_constant(self) -> bool:
        return len(set(self.entries)) == 1

    @property
    def heading_width(self) -> int:
        return min(longest_word(self.heading), _NARROWEST_HEADING)

    @property
    def least_width(self) -> int:
        """The least width at which the column is still easy to read."""
        return min(self.width, max(_NARROWEST_WORDS, self.heading_width)) if self.is_words else self.width

    def padded(self, text: str) -> str:
        padding = " " * (self.width - cell_len(text))
        return text + padding if self.is_words else padding + text


def _total(widths: Iterable[int]) -> int:
    return sum(width + len(_GAP) for width in widths) - len(_GAP)


def _fits(columns: Iterable[_Column], width: int) -> bool:
    return _total(column.width for column in columns) <= width


def _could_fit(columns: Iterable[_Column], width: int) -> bool:
    return _total(column.least_width for column in columns) <= width


def _with_short_headings(columns: list[_Column], width: int) -> list[_Column]:
    """The columns, with headings wrapped until they fit. The heading that frees most room is wrapped first."""
    columns = list(columns)
    narrow = [max(column.heading_width, *map(cell_len, column.entries), 1) for column in columns]
    for index in sorted(range(len(columns)), key=lambda index: narrow[index] - columns[index].width):
        if not _fits(columns, width):
            columns[index] = replace(columns[index], width=narrow[index])
    return columns


def _squeezed(columns: list[_Column], width: int) -> list[_Column]:
    """The columns, with the widest narrowed to fit. Text wraps first; then intervals move down or words break."""
    widths = [column.width for column in columns]
    readable = [column.least_width for column in columns]
    unbroken = [max(1, column.heading_width, *map(longest_word, column.entries)) for column in columns]
    whole_numbers = [max(1, *map(longest_number, column.entries)) for column in columns]
    # A word that is longer than half a line is broken before anything else is.
    fair = [min(least, width // 2) for least in unbroken]
    for floors in (list(map(max, readable, fair, strict=True)), fair, whole_numbers):
        while _total(widths) > width:
            spare = [index for index, floor in enumerate(floors) if widths[index] > floor]
            if not spare:
                break
            widths[max(spare, key=widths.__getitem__)] -= 1
    return [replace(column, width=new) for column, new in zip(columns, widths, strict=True)]


def _with_sparse_keys_joined(columns: list[_Column]) -> list[_Column]:
    """The columns, with the keys that few rows use joined into one if that is narrower."""
    rows = range(len(columns[0].entries))
    sparse = [column for column in columns if column.is_key and 2 * column.entries.count("") > len(rows)]
    entries = [_settings(sparse, row) for row in rows]
    joined = _Column(_SETTINGS, entries, is_key=True, is_words=True, width=max(map(cell_len, [_SETTINGS, *entries])))
    if len(sparse) < 2 or _fits(sparse, joined.width):
        return columns
    keys = [column for column in columns if column.is_key and column not in sparse]
    return [*keys, joined, *(column for column in columns if not column.is_key)]


def _parts(columns: list[_Column], width: int) -> list[list[_Column]]:
    """The columns of each part of a split table: the keys, and as many of the others as fit beside them."""
    keys = [column for column in columns if column.is_key]
    parts: list[list[_Column]] = []
    for column in columns[len(keys) :]:
        if parts and _could_fit([*parts[-1], column], width):
            parts[-1].append(column)
        else:
            parts.append([*keys, column])
    return parts or [keys]


def _title_keys(columns: list[_Column], width: int) -> list[_Column]:
    """The leading keys that should be the titles of groups, to make the table shortest."""
    keys = [column for column in columns if column.is_key]
    rows = len(columns[0].entries)

    def length(count: int) -> int:
        """An estimate of the table's lines, if the first `count` keys are titles."""
        groups = len(list(groupby(zip(*(key.entries for key in keys[:count]), strict=True))))
        return sum(groups + rows * _lines_in_a_row(part, width) for part in _parts(columns[count:], width))

    return keys[: min(range(min(len(keys), len(columns) - 1) + 1), key=length)]


def _lines_in_a_row(columns: list[_Column], width: int) -> int:
    """An estimate of how many lines the tallest row takes, once the columns are squeezed into the width."""
    squeezed = _squeezed(columns, width)
    return max(ceil(column.width / max(narrow.width, 1)) for column, narrow in zip(columns, squeezed, strict=True))


def _line(columns: list[_Column], texts: Iterable[str], style: str = "") -> Text:
    return Text(_GAP.join(column.padded(text) for column, text in zip(columns, texts, strict=True)).rstrip(), style)


def _heading_lines(columns: list[_Column]) -> list[Text]:
    """The lines of the headings, which all end on the same line, and a rule below them."""
    upwards = zip_longest(*(wrapped(column.heading, column.width)[::-1] for column in columns), fillvalue="")
    lines = [_line(columns, texts, "bold") for texts in upwards]
    return [*reversed(lines), Text("─" * _total(column.width for column in columns))]


def _row_lines(columns: list[_Column], row: int) -> list[Text]:
    downwards = zip_longest(*(wrapped(column.entries[row], column.width) for column in columns), fillvalue="")
    return [_line(columns, texts) for texts in downwards]


def _settings(columns: Iterable[_Column], row: int) -> str:
    return ", ".join(filter(None, (column.setting(row) for column in columns)))


def _part_lines(columns: list[_Column], titles: list[_Column], width: int) -> list[Text]:
    lines = _heading_lines(columns)
    for title, rows in groupby(range(len(columns[0].entries)), key=lambda row: _settings(titles, row)):
        if titles:
            lines += paragraph(f"{title}:", width, "bold", hang=2)
        for row in rows:
            lines += _row_lines(columns, row)
    return lines


def table_lines(
    table: pd.DataFrame,
    width: int,
    keys: Sequence[str] = (),
    left: Collection[str] = WORD_HEADINGS,
    *,
    whole: bool = False,
) -> list[Text]:
    """The lines of a table, of which none is wider than `width`.

    Parameters
    ----------
    table
        Its entries are text.
    width
        In the terminal's cells.
    keys
        The headings of the leading columns, which say what a row is about.
    left
        The headings of the columns that hold words. They are aligned on the left, and the others on the right.
    whole
        Whether to keep every row in one piece, and only wrap its entries.
    """
    if table.empty:
        return []
    columns = []
    for name, values in table.items():
        heading, entries = printable(name), [printable(value) for value in values]
        columns.append(_Column(heading, entries, name in keys, name in left, max(map(cell_len, [heading, *entries]))))
    columns = _with_short_headings(columns, width)

    if whole:
        return _part_lines(_squeezed(columns, width), [], width)

    lines = []
    constants = [column for column in columns[:-1] if column.is_constant]
    if len(table) > 1 and not _fits(columns, width) and (common := _settings(constants, 0)):
        lines += paragraph(f"In every row: {common}", width, hang=2)
        columns = [column for column in columns if column not in constants]

    if not _fits(columns, width):
        columns = _with_sparse_keys_joined(columns)
    titles = _title_keys(columns, width)
    for number, part in enumerate(_parts(columns[len(titles) :], width)):
        if number > 0:
            lines.append(Text())
        lines += _part_lines(_squeezed(part, width), titles, width)
    return lines
