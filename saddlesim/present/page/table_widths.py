"""A table of text with the widths from which the page's style lays it out. Widths count characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from saddlesim.present.text_tables import WORD_HEADINGS

_PADDING = 1.5  # of each column, as in tables.html
_MARK_WIDTH = 2
_LONGEST_UNBROKEN = 20  # a longer word may be split
_LEAST_FOR_PHRASES = 12  # with less, a label of several words would have a line for each
_LONGEST_ON_ONE_LINE = 24
_TRACK = 9  # a folded row lies on a grid, of which the narrowest phone has four tracks
_TRACKS_ON_A_PHONE = 4
_HEADING_ON_A_TRACK = 13  # its type is smaller, and its letters are mostly narrower than a digit


class Row(NamedTuple):
    entries: Sequence[str]
    is_best: bool = False


class Group(NamedTuple):
    """Rows that belong together, under a heading and a note that span the table if there are any."""

    rows: list[Row]
    heading: str = ""
    note: str = ""


class Column(NamedTuple):
    heading: str
    is_words: bool  # so it is aligned on the left
    least: int  # the width at which no word is split
    roomy: int  # the width at which most entries have one line
    tracks: int  # how many it spans when each row is folded onto several lines


@dataclass
class TextTable:
    """A table. In less than `roomy_width` its type shrinks, and in less than `least_width` its rows fold."""

    headings: Sequence[str]
    groups: list[Group]
    word_headings: Sequence[str] = WORD_HEADINGS

    @cached_property
    def columns(self) -> list[Column]:
        rows = [row.entries for group in self.groups for row in group.rows]
        return [self._column(heading, {row[k] for row in rows}) for k, heading in enumerate(self.headings)]

    @property
    def has_marks(self) -> bool:
        return any(row.is_best for group in self.groups for row in group.rows)

    @property
    def least_width(self) -> float:
        return sum(column.least + _PADDING for column in self.columns) + _MARK_WIDTH

    @property
    def roomy_width(self) -> float:
        return sum(column.roomy + _PADDING for column in self.columns) + _MARK_WIDTH

    def _column(self, heading: str, entries: set[str]) -> Column:
        is_words = heading in self.word_headings
        longest_entry = max(map(len, entries), default=0)
        longest_word = max((len(word) for text in (heading, *entries) for word in text.split()), default=0)
        least = min(longest_word + 1, _LONGEST_UNBROKEN)  # some letters are wider than a digit
        if is_words:
            least = max(least, min(longest_entry, _LEAST_FOR_PHRASES))
        if longest_entry <= _TRACK and len(heading) <= _HEADING_ON_A_TRACK:
            tracks = 1
        else:
            tracks = 2 if longest_word <= _LONGEST_UNBROKEN else _TRACKS_ON_A_PHONE
        return Column(heading, is_words, least, max(least, min(longest_entry, _LONGEST_ON_ONE_LINE)), tracks)


def rows_of(text: pd.DataFrame, best: Iterable[bool] | None = None) -> list[Row]:
    flags = [False] * len(text) if best is None else best
    return [Row(list(map(str, entries)), bool(flag)) for entries, flag in zip(text.to_numpy(), flags, strict=True)]


def text_table(text: pd.DataFrame, best: Iterable[bool] | None = None) -> TextTable:
    """A table of one group. `best` has a flag for each row."""
    return TextTable(list(text.columns), [Group(rows_of(text, best))])
