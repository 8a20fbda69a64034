"""A CSV file as rows of text. CleverCSV finds its dialect, and Python's `csv` splits its lines."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import clevercsv

from saddlesim.datasets.keys import DELIMITERS
from saddlesim.errors import InputError

NOTE = "# "
_DECLARATION = re.compile(r'"?sep=(.)')  # Excel's way to state the delimiter
_HEAD_LINES, _HEAD_CHARACTERS, _LEAST_HEAD_LINES = 100, 200_000, 6
_SAMPLE_CHARACTERS = 10_000  # CleverCSV takes about a second for a million


class Row(NamedTuple):
    """A row's cells, without outer spaces, and the number of its first line in the file."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class CsvText:
    """A CSV file whose dialect is known. `open_csv` makes one.

    Parameters
    ----------
    path
        The file.
    delimiter, quote
        The character between cells, and the one around a cell that holds it.
    head_lines
        How many lines from the top are enough to judge the file by.
    """

    path: Path
    delimiter: str
    quote: str
    head_lines: int

    @property
    def usual_decimal(self) -> str:
        return "," if self.delimiter == ";" else "."

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        """The rows from a line on, without notes and empty rows."""
        lines = (
            "" if number < first_line or is_note(line) else line.strip(" \r\n") + "\n"
            for number, line in enumerate(_lines(self.path), start=1)
        )
        reader = csv.reader(lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                if reader.line_num > line and self._has_swallowed_rows(cells):
                    raise InputError(f"line {line} opens a quote ({self.quote}) and does not close it; mend that")
                stripped = list(map(str.strip, cells))
                if any(stripped):
                    yield Row(line, stripped)
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"line {line} cannot be read: {error}; is a quote left open?") from None

    def notes_above(self, line: int) -> list[str]:
        """The text of the notes before a line."""
        above = islice(_lines(self.path), line - 1)
        return [text.removeprefix(NOTE).strip() for text in above if text.startswith(NOTE)]

    def _has_swallowed_rows(self, cells: list[str]) -> bool:
        """A remark may have several lines, but they do not hold a whole row's delimiters."""
        return any(cell.partition("\n")[2].count(self.delimiter) >= max(1, len(cells) - 1) for cell in cells)


def open_csv(path: Path, delimiter: str | None) -> CsvText:
    """Find a file's dialect from its first lines. A `delimiter` that the user gave, or that the file states, wins."""
    head: list[str] = []
    head_lines = characters = 0
    for line in _lines(path):
        head_lines += 1
        if "\0" in line:
            raise InputError(f"line {head_lines} holds a zero byte, so it is not text; save the file as CSV in UTF-8")
        if declared := _DECLARATION.match(line):
            delimiter = delimiter or declared[1]
        if not is_note(line):
            head.append(line.strip("\r\n"))
            characters += len(line)
        if len(head) >= _HEAD_LINES or (characters > _HEAD_CHARACTERS and len(head) >= _LEAST_HEAD_LINES):
            break
    while len(head) > 2 and characters > _SAMPLE_CHARACTERS:
        characters -= len(head.pop(0))  # from the top, where titles are
    sample = "\n".join(head)
    candidates = [delimiter] if delimiter else list(DELIMITERS)
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates) if sample else None
    # Rows further down may need quotes although these have none.
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    if delimiter is None:
        delimiter = dialect.delimiter if dialect else None
    return CsvText(path, delimiter or ",", quote, head_lines)


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig") as file:
        yield from file


def is_note(line: str) -> bool:
    """Whether a line is no part of the table: a note, an empty row, or a statement of the delimiter."""
    return line.startswith((NOTE, "#\n")) or not line.strip(' \t,;|"\n') or bool(_DECLARATION.match(line))
