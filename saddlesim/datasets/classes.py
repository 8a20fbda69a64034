"""A column seen as labels: its classes, and the slips that would make a class of their own."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from saddlesim.datasets.dataset import are_missing
from saddlesim.datasets.spelling import Spelling, are_numbers
from saddlesim.datasets.table import Table
from saddlesim.errors import InputError

RARE = 3  # a class with fewer rows is rare
_ENOUGH_ROWS = 10  # in a shorter table, a lone label is nothing odd
_SUMMARIES = ("total", "totals", "sum", "mean", "average")


@dataclass(frozen=True)
class Classes:
    """The distinct values of a column. `classes_of` finds them.

    Parameters
    ----------
    values
        The values, sorted: floats if all are numbers, and otherwise words.
    of_row
        Each row's place in `values`.
    sizes
        How many rows each value has.
    respelled
        The first row that spells an earlier row's fraction in another way, as 1.10 does after 1.1, or None.
    """

    values: np.ndarray
    of_row: NDArray[np.intp]
    sizes: NDArray[np.intp]
    respelled: int | None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def are_words(self) -> bool:
        return self.values.dtype.kind != "f"

    @property
    def have_fractions(self) -> bool:
        return not self.are_words and any(not value.is_integer() for value in self.values.tolist())

    @property
    def are_mostly_rare(self) -> bool:
        return bool(2 * np.count_nonzero(self.sizes < RARE) > len(self))

    def first_row(self, index: int) -> int:
        """The first row that has the value at an index."""
        return int(np.argmax(self.of_row == index))


def classes_of(table: Table, column: int) -> Classes:
    """A column's classes. Cells that spell the same number, such as 1 and 1.0, are one class."""
    encoded = table.cells(column).dictionary_encode(null_encoding="encode")
    found = _as_numbers_or_words(table, column, encoded.dictionary)
    values, first_spellings, places = np.unique(found, return_index=True, return_inverse=True)
    spelling_of_row = encoded.indices.to_numpy()
    of_row = places[spelling_of_row]
    respelled = None
    if table.is_text(column) and found.dtype.kind == "f" and len(values) < len(found):
        spellings = np.array([cell.strip() for cell in encoded.dictionary.to_pylist()])
        is_respelled = (spellings != spellings[first_spellings][places]) & (found % 1 != 0)
        if is_respelled.any():
            respelled = int(np.argmax(is_respelled[spelling_of_row]))
    return Classes(values, of_row, np.bincount(of_row), respelled)


def check_labels(table: Table, column: int, classes: Classes) -> None:
    """Refuse a missing label, and any that looks like a slip of the hand or like no example at all."""
    _refuse_missing(table, column, classes)
    twins = _near_twins(classes)
    if twins is not None:
        (_, earlier), (place, later) = (table.look_up(row, column) for row in sorted(twins))
        raise InputError(f"{place}: is {later!r} the same class as {earlier!r}? Spell them alike, or further apart")
    if table.height >= _ENOUGH_ROWS:
        _refuse_a_header(table, column, classes)
        _refuse_strays(table, column, classes)


def _as_numbers_or_words(table: Table, column: int, cells: pa.Array) -> np.ndarray:
    numbers = table.read(cells)
    if not table.is_text(column) or np.isfinite(numbers).all():
        return numbers
    for mark in ".,":  # the features need not show the mark that the labels use
        numbers = Spelling(mark).read(cells)
        if np.isfinite(numbers).all():
            return numbers
    return np.array([_tidied(word) for word in cells.to_pylist()], dtype=object)


def _tidied(word: str) -> str:
    """With one form of each accent and of each gap, and without characters that have no width."""
    visible = (character for character in word if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", "".join(visible)).split())


def _refuse_missing(table: Table, column: int, classes: Classes) -> None:
    is_missing = are_missing(classes.values)[classes.of_row]
    if is_missing.any():
        place, cell = table.look_up(int(np.argmax(is_missing)), column)
        remedy = "Name the right column with `target`" if is_missing.mean() > 0.5 else "Mend or remove that row"
        raise InputError(f"{place} has no label: {table.columns.describe(column)} holds {cell!r}. {remedy}")


def _near_twins(classes: Classes) -> tuple[int, int] | None:
    """Two rows whose labels may or may not be one class, such as cat and Cat, or 1.1 and 1.10."""
    if classes.respelled is not None:
        return classes.first_row(classes.of_row[classes.respelled]), classes.respelled
    if not classes.are_words:
        return None
    seen: dict[str, int] = {}
    for index, word in enumerate(classes.values):
        if len(word) == 1:  # single letters may well be classes in both cases
            continue
        twin = seen.setdefault(word.casefold().rstrip("."), index)
        if twin != index:
            return classes.first_row(twin), classes.first_row(index)
    return None


def _refuse_a_header(table: Table, column: int, classes: Classes) -> None:
    """A header such as 400,410,species would pass for an example with a class of its own."""
    is_alone = classes.sizes[classes.of_row[0]] == 1
    if table.may_start_with_names and is_alone and (classes.are_words or not classes.are_mostly_rare):
        place, cell = table.look_up(0, column)
        raise InputError(
            f"only {place} has the label {cell!r}. Does it name the columns, or is it an example? "
            "Set header = true or false"
        )


def _refuse_strays(table: Table, column: int, classes: Classes) -> None:
    """A row of totals or a mistyped number would each pass for a rare class."""
    if not classes.are_words or classes.are_mostly_rare:
        return
    last = classes.of_row[-1]
    if classes.sizes[last] == 1 and classes.values[last].lower().rstrip(":") in _SUMMARIES:
        place, cell = table.look_up(table.height - 1, column)
        raise InputError(f"{place} has the label {cell!r}, so it seems to sum up the others; remove that row")
    is_word = ~are_numbers(classes.values.tolist())
    if is_word.any() and np.all(classes.sizes[is_word] < RARE):
        place, cell = table.look_up(int(np.argmax(is_word[classes.of_row])), column)
        raise InputError(f"{place} has the label {cell!r}, but the others are numbers; mend or remove that row")
