"""How numbers are spelled in text: finds the decimal mark, and reads the numbers exactly."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from saddlesim.arrays import Array

_OTHER_MARK = {".": ",", ",": "."}
_EXPONENT = r"([eE][-+]?\d+)?"
_SPACERS = " _'\u2019"  # these only ever separate thousands


@dataclass(frozen=True)
class Spelling:
    """One way to write numbers.

    Parameters
    ----------
    decimal
        The decimal mark, "." or ",".
    grouped
        Whether the other mark may separate thousands.
    """

    decimal: str = "."
    grouped: bool = False

    @staticmethod
    def given(decimal: str | None) -> Spelling | None:
        """The spelling that the key `decimal` asks for, if it is set."""
        return Spelling(decimal, grouped=True) if decimal else None

    def read(self, cells: pa.Array) -> Array:
        """The nearest float to each cell of text, and NaN for each that is no number. True is 1, and false is 0."""
        cells = _tidied(cells)
        separators = _SPACERS + _OTHER_MARK[self.decimal] if self.grouped else _SPACERS
        is_grouped = _matches(cells, rf"[1-9]\d{{0,2}}([{separators}]\d{{3}})+([{self.decimal}]\d*)?")
        if is_grouped.any():
            joined = cells
            for separator in separators:  # far faster than one regular expression for all
                joined = pc.replace_substring(joined, separator, "")
            cells = pc.if_else(is_grouped, joined, cells)
        is_number = self.is_plain(cells)
        numbers = np.full(len(cells), np.nan)
        numbers[is_number] = pc.replace_substring(cells.filter(is_number), ",", ".").cast(pa.float64())
        if not is_number.all():
            words = pc.utf8_lower(cells)
            numbers[_matches(words, "true")] = 1
            numbers[_matches(words, "false")] = 0
        return numbers

    def is_plain(self, cells: pa.Array) -> NDArray[np.bool_]:
        """Which cells are numbers as a program writes them, with nothing between their thousands."""
        return _matches(cells, rf"(\d+[{self.decimal}]?\d*|[{self.decimal}]\d+){_EXPONENT}")


@dataclass(frozen=True)
class Doubt:
    """A cell such as 1,234, whose mark no other cell explains.

    Parameters
    ----------
    row, column
        Its place among the cells that were searched, from 0.
    """

    row: int
    column: int


def are_numbers(cells: list[str]) -> NDArray[np.bool_]:
    """Which cells some spelling reads as a finite number."""
    array = pa.array(cells, pa.string())
    with_point, with_comma = (Spelling(mark, grouped=True).read(array) for mark in ".,")
    return np.isfinite(with_point) | np.isfinite(with_comma)


def by_columns(batch: pa.RecordBatch) -> pa.Array:
    """All cells of some columns of text, one column after another. One call then serves any number of columns."""
    return pa.concat_arrays(batch.columns)


def find_spelling(batches: Iterable[pa.RecordBatch], usual: str) -> Spelling | Doubt:
    """The spelling that some cells of text show, or the first cell that could be read in two ways.

    Parameters
    ----------
    batches
        Consecutive rows of the same columns.
    usual
        The decimal mark that goes with this kind of file. It decides a cell such as 1,234 if nothing speaks against it.
    """
    doubt = None
    start = 0
    for batch in batches:
        cells = _tidied(by_columns(batch))
        shown = _shown_spelling(cells, usual)
        if shown is not None:
            return shown
        doubtful = np.argwhere(_doubtful(cells, usual, batch.num_columns).T)
        if doubt is None and len(doubtful):
            row, column = doubtful[0].tolist()
            doubt = Doubt(start + row, column)
        start += batch.num_rows
    return doubt or Spelling(usual)


def _shown_spelling(cells: pa.Array, usual: str) -> Spelling | None:
    """The spelling of the most cells that can be read in only one way, or None if there are none."""
    votes = {}
    for mark in (usual, _OTHER_MARK[usual]):
        other = _OTHER_MARK[mark]
        has_both_marks = rf"\d{{1,3}}([{other}]\d{{3}})+[{mark}]\d+"
        has_millions = rf"\d{{1,3}}([{other}]\d{{3}}){{2,}}"
        is_grouped = _matches(cells, f"{has_both_marks}|{has_millions}")
        has_fraction = _matches(cells, rf"[\d{_SPACERS}]*[{mark}]\d+{_EXPONENT}")
        is_fraction = has_fraction & ~_matches(cells, rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}")
        votes[Spelling(mark, grouped=bool(is_grouped.any()))] = np.count_nonzero(is_grouped | is_fraction)
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] else None


def _doubtful(cells: pa.Array, usual: str, width: int) -> NDArray[np.bool_]:
    """Which cells may hold thousands as well as decimals, with a row for each column."""

    def match(pattern: str) -> NDArray[np.bool_]:
        return _matches(cells, pattern).reshape(width, -1)

    def column_has(pattern: str) -> NDArray[np.bool_]:
        return np.any(match(pattern), axis=1, keepdims=True)

    has_unusual_mark = match(rf"[1-9]\d{{0,2}}[{_OTHER_MARK[usual]}]\d{{3}}")
    # Even the usual mark is suspect in a column that goes from 998 to 1,002.
    follows_hundreds = match(rf"[1-9]\d{{0,2}}[{usual}]\d{{3}}") & column_has(r"[1-9]\d\d")
    # And whoever writes 75 without decimals would write 12,5 and not 12,500.
    keeps_a_zero = match(rf"[1-9]\d{{0,2}}[{usual}]\d\d0") & column_has(r"[1-9]\d?")
    return has_unusual_mark | follows_hundreds | keeps_a_zero


def _matches(cells: pa.Array, unsigned: str) -> NDArray[np.bool_]:
    return pc.match_substring_regex(cells, f"^[-+]?({unsigned})$").to_numpy(zero_copy_only=False)


def _tidied(cells: pa.Array) -> pa.Array:
    """Without outer spaces, and with the plain forms of a typesetter's minus and spaces."""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring_regex(cells, "[\u2212\u2013]", "-")
        cells = pc.replace_substring_regex(cells, r"\p{Zs}", " ")
    return pc.utf8_trim_whitespace(cells)
