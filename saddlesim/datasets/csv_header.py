"""Where a CSV file's table starts, and what its columns are called."""

import csv
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from saddlesim.datasets.columns import plain
from saddlesim.datasets.csv_text import CsvText, Row
from saddlesim.datasets.dataset import are_missing
from saddlesim.datasets.guessing import LABEL_NAMES
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.spelling import are_numbers
from saddlesim.errors import InputError

_SHORT_COUNT = 2  # an example may well start with 0, 1, but hardly with 0, 1, 2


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

    @property
    def width(self) -> int:
        return max(len(self.top.cells), len(self.examples[0].cells))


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
    if all(len(row.cells) == len(top.cells) + 1 and row.cells[-1] for row in below):
        top = _with_an_index(top, below, text.delimiter)
    first, *others = top.cells
    return Head(top, [first.removeprefix("#") or first, *others], below)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _with_an_index(top: Row, below: list[Row], delimiter: str) -> Row:
    """R's `write.table` starts each row with its name or number, and gives that column no cell in the header."""
    firsts = [row.cells[0] for row in below]
    are_counted = firsts == [str(number + 1) for number in range(len(firsts))]
    are_distinct_words = len(set(firsts)) == len(firsts) and not are_numbers(firsts).any()
    if not (are_counted or are_distinct_words):
        raise InputError(
            f"the header in line {top.line} is one cell short. If each row starts with its name, as R writes it, "
            f"put {delimiter!r} before the header; or else add the missing name"
        )
    return Row(top.line, ["", *top.cells])


def _without_titles(rows: list[Row]) -> list[Row]:
    """A title has one cell. Above a header, any shorter row is one too, such as "Exported on,3 May"."""
    lengths = Counter(_filled(row.cells) for row in reversed(rows) if _filled(row.cells) > 1)
    if not lengths:
        return []
    usual, _ = lengths.most_common(1)[0]
    position = next(position for position, row in enumerate(rows) if _is_full(row.cells, usual))
    full = rows[position].cells
    if position == 0 or not are_numbers(full).any():
        return rows[position:]
    return list(dropwhile(lambda row: _is_title(row.cells, full), rows))


def _is_full(cells: list[str], usual: int) -> bool:
    index = 0 if cells[0] else 1  # an index has no name
    return _filled(cells) > 1 and _filled(cells) + index >= usual


def _is_title(cells: list[str], example: list[str]) -> bool:
    """Whether a row is a lone word, and not an example that has lost all but its label, such as ",,cat"."""
    if _filled(cells) > 1 or not _words(cells):
        return False
    (column,) = _words(cells)
    return len(cells) < len(example) or column not in _words(example)


def _words(cells: list[str]) -> dict[int, str]:
    """The cells that are neither numbers nor missing, by column."""
    is_word = ~are_numbers(cells) & ~are_missing(cells)
    return {column: cell for column, cell in enumerate(cells) if is_word[column]}


def _are_names(cells: list[str], below: list[Row], keys: Keys) -> bool:
    """Whether the cells name the labels, or are words. A word that recurs in its column may be a label instead."""
    label_names = {*LABEL_NAMES, plain(keys.target)} if isinstance(keys.target, str) else set(LABEL_NAMES)
    words = _words(cells)
    if any(plain(word) in label_names and not _recurs(word, column, below) for column, word in words.items()):
        return True
    if len(words) < 2 or are_numbers(cells).any():
        return False
    # Names seldom repeat or have gaps, but examples with missing values do: "-,-,cat" or "Tom,NA,cat".
    has_repeats = len(set(words.values())) < len(words)
    has_gaps = any(cell and column not in words for column, cell in enumerate(below[0].cells[1 : len(cells)], start=1))
    return not ((has_repeats or has_gaps) and any(_recurs(word, column, below) for column, word in words.items()))


def _recurs(cell: str, column: int, below: list[Row]) -> bool:
    return any(row.cells[column : column + 1] == [cell] for row in below)


def _counts_the_columns(top: Row, below: list[Row]) -> bool:
    """Whether the row is 0, 1, 2, ..., as pandas names columns. It may follow an index, and end in any name."""
    counted = top.cells[:-1] if top.cells[0] else top.cells[1:-1]
    if len(top.cells) < 3 or counted != [str(number) for number in range(len(counted))]:
        return False
    *features_recur, label_recurs = (_recurs(cell, column, below) for column, cell in enumerate(top.cells))
    if len(counted) <= _SHORT_COUNT:
        may_be_an_example = label_recurs or all(features_recur)
    else:
        may_be_an_example = label_recurs and (all(features_recur) or bool(_words(top.cells)))
    if may_be_an_example:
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
