"""Where a CSV file's table starts, and what its columns are called."""

import csv
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from saddlesim.datasets.columns import plain
from saddlesim.datasets.csv_text import CsvText, Row
from saddlesim.datasets.guessing import LABEL_NAMES
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.spelling import is_number
from saddlesim.errors import InputError


@dataclass(frozen=True)
class Head:
    """The top of a table.

    Parameters
    ----------
    top
        Its first row, which is the header if the file has one outside a note. The others must be as long.
    names
        The columns' names, or nothing.
    examples
        The first rows below the header.
    """

    top: Row
    names: list[str]
    examples: list[Row]


def read_head(text: CsvText, keys: Keys) -> Head:
    """Skip any titles, and find the header: the table's first row, or a note that names every column."""
    rows = _without_titles(list(takewhile(lambda row: row.line <= text.head_lines, text.rows())))
    if len(rows) < 2 or all(len(row.cells) < 2 for row in rows):
        raise InputError(
            "holds no table of two or more rows and columns, separated by commas, semicolons or tabs; "
            'if spaces separate them, set delimiter = " "'
        )
    top, below = rows[0], rows[1:]
    if keys.header is False:
        return Head(top, [], rows)
    noted = _names_in_a_note(text, top, keys)
    if keys.header:
        is_header = not noted or _are_names(top.cells, below, keys)
    else:
        is_header = _are_names(top.cells, below, keys) or (not noted and _counts_the_columns(top, below))
    if not is_header:
        return Head(top, noted, rows)
    first, *others = top.cells
    return Head(top, [first.removeprefix("#") or first, *others], below)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _is_title(cells: list[str]) -> bool:
    return _filled(cells) == 1 and not any(map(is_number, cells))


def _without_titles(rows: list[Row]) -> list[Row]:
    """A title has one cell. Above a header, any shorter row is one too, such as "Exported on,3 May"."""
    while rows and _is_title(rows[0].cells):
        rows = rows[1:]
    if not rows:
        return []
    usual, _ = Counter(_filled(row.cells) for row in reversed(rows)).most_common(1)[0]
    for position, (_, cells) in enumerate(rows):
        index = 0 if cells[0] else 1  # an index has no name
        if _filled(cells) + index >= usual:
            return rows if any(map(is_number, cells)) else rows[position:]
    return rows


def _are_names(cells: list[str], below: list[Row], keys: Keys) -> bool:
    """Whether the cells hold no number, or name the labels. A word that recurs in its column is a label, not a name."""
    label_names = {*LABEL_NAMES, plain(keys.target)} if isinstance(keys.target, str) else set(LABEL_NAMES)
    words = {column: cell for column, cell in enumerate(cells) if cell and not is_number(cell)}
    if len(words) == _filled(cells):
        return True
    return any(plain(word) in label_names and not _recurs(word, column, below) for column, word in words.items())


def _recurs(cell: str, column: int, below: list[Row]) -> bool:
    return any(row.cells[column : column + 1] == [cell] for row in below)


def _counts_the_columns(top: Row, below: list[Row]) -> bool:
    """Whether the row is 0, 1, 2, ..., as pandas names columns. It may follow an index, and end in any name."""
    counted = top.cells[:-1] if top.cells[0] else top.cells[1:-1]
    if len(top.cells) < 3 or counted != [str(number) for number in range(len(counted))]:
        return False
    if all(_recurs(cell, column, below) for column, cell in enumerate(top.cells)):
        raise InputError(f"does line {top.line} number the columns, or is it an example? Set header = true or false")
    return True


def _names_in_a_note(text: CsvText, top: Row, keys: Keys) -> list[str]:
    """The names in a note that has one for each column, as `numpy.savetxt` writes its header."""
    found = []
    for note in text.notes_above(top.line):
        for delimiter in (text.delimiter, ","):  # that header is typed by hand, often with commas
            cells = next(csv.reader([note], delimiter=delimiter, skipinitialspace=True), [])
            names = [cell.strip() for cell in cells]
            fits = _filled(names[1:]) == _filled(top.cells[1:]) and len(names) <= len(top.cells)
            if fits and len(names) > 1 and _are_names(names, [top], keys):
                found.append(names)
    # Of several, one may give units, or be a sentence with commas.
    with_labels = [names for names in found if set(map(plain, names)) & set(LABEL_NAMES)]
    candidates = with_labels or found
    return candidates[-1] if candidates else []
