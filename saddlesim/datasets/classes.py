"""A column seen as labels: its classes, and the slips that would make a class of their own."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from saddlesim.datasets.table import Table
from saddlesim.errors import InputError

RARE = 3  # a class with fewer rows is rare
_ENOUGH_ROWS = 10  # in a shorter table, a lone label is nothing odd
_MISSING = ("", "na", "n/a", "nan", "null", "<na>", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!")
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
    """

    values: np.ndarray
    of_row: NDArray[np.intp]
    sizes: NDArray[np.intp]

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
    found = table.read(encoded.dictionary)
    if table.is_text(column) and not np.isfinite(found).all():
        found = np.array([_tidied(word) for word in encoded.dictionary.to_pylist()], dtype=object)
    values, places = np.unique(found, return_inverse=True)
    of_row = places[encoded.indices.to_numpy()]
    return Classes(values, of_row, np.bincount(of_row))


def check_labels(table: Table, column: int, classes: Classes) -> None:
    """Refuse a missing label, and any that looks like a slip of the hand or like no example at all."""
    _refuse_missing(table, column, classes)
    if classes.are_words:
        _refuse_near_twins(table, column, classes)
    if table.height >= _ENOUGH_ROWS and not classes.are_mostly_rare:
        _refuse_strays(table, column, classes)


def _tidied(word: str) -> str:
    """With one form of each accent and of each gap, and without characters that have no width."""
    visible = (character for character in word if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", "".join(visible)).split())


def _refuse_missing(table: Table, column: int, classes: Classes) -> None:
    if classes.are_words:
        is_missing = np.array([word.lower() in _MISSING for word in classes.values])
    else:
        is_missing = ~np.isfinite(classes.values)
    if is_missing.any():
        place, cell = table.look_up(int(np.argmax(is_missing[classes.of_row])), column)
        raise InputError(
            f"{place} has no label: {table.columns.describe(column)} holds {cell!r}. Mend or remove that row, "
            "or name the right column with `target`"
        )


def _refuse_near_twins(table: Table, column: int, classes: Classes) -> None:
    seen: dict[str, int] = {}
    for index, word in enumerate(classes.values):
        if len(word) == 1:  # single letters may well be classes in both cases
            continue
        twin = seen.setdefault(word.casefold().rstrip("."), index)
        if twin != index:
            earlier, later = sorted((twin, index), key=classes.first_row)
            place, _ = table.look_up(classes.first_row(later), column)
            raise InputError(
                f"{place}: is {classes.values[later]!r} the same class as {classes.values[earlier]!r}? "
                "Spell them alike, or apart"
            )


def _refuse_strays(table: Table, column: int, classes: Classes) -> None:
    """A header, a row of totals or a mistyped number would each pass for a rare class."""
    first, last = classes.of_row[0], classes.of_row[-1]
    is_rare = classes.sizes < RARE
    if table.may_start_with_names and classes.sizes[first] == 1 and np.count_nonzero(is_rare) == 1:
        place, cell = table.look_up(0, column)
        raise InputError(
            f"only {place} has the label {cell!r}. Does it name the columns, or is it an example? "
            "Set header = true or false"
        )
    if not classes.are_words:
        return
    if classes.sizes[last] == 1 and classes.values[last].lower().rstrip(":") in _SUMMARIES:
        place, cell = table.look_up(table.height - 1, column)
        raise InputError(f"{place} has the label {cell!r}, so it seems to sum up the others; remove that row")
    is_word = np.isnan(table.read(pa.array(classes.values, pa.string())))
    if is_rare[is_word].all():
        place, cell = table.look_up(int(np.argmax(is_word[classes.of_row])), column)
        raise InputError(f"{place} has the label {cell!r}, but the others are numbers; mend or remove that row")
