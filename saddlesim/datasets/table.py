"""A table of numbers and text, whichever kind of source it came from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from saddlesim.arrays import Array
from saddlesim.datasets.columns import Columns
from saddlesim.datasets.spelling import Doubt, Spelling, are_numbers, by_columns, find_spelling
from saddlesim.errors import InputError

_FIRST_ROWS = 10


@dataclass
class Table:
    """The rows below the header, before anyone has said which columns are labels and features.

    Parameters
    ----------
    columns
        The columns' names.
    batches
        Consecutive rows. Each column holds either floats, which may be null, or text, which is never null.
    look_up
        Given a row and a column, from 0, it returns what the source calls that row, and the cell as it is there.
    spelling
        How the text spells numbers, or None if that is still to be found.
    usual_decimal
        The decimal mark that goes with this kind of source.
    may_start_with_names
        Whether the first row was only presumed to be an example, and could be a header.
    """

    columns: Columns
    batches: list[pa.RecordBatch]
    look_up: Callable[[int, int], tuple[str, str]]
    spelling: Spelling | None = None
    usual_decimal: str = "."
    may_start_with_names: bool = False

    @property
    def height(self) -> int:
        return sum(batch.num_rows for batch in self.batches)

    def is_text(self, column: int) -> bool:
        return self.batches[0].column(column).type != pa.float64()

    def cells(self, column: int) -> pa.Array:
        """A whole column."""
        return pa.concat_arrays([batch.column(column) for batch in self.batches])

    def settle_spelling(self, columns: list[int]) -> None:
        """Find how these columns spell their numbers, unless that is known. A doubt is refused."""
        texts = [column for column in columns if self.is_text(column)]
        if self.spelling is not None or not texts:
            return
        found = find_spelling((batch.select(texts) for batch in self.batches), self.usual_decimal)
        if isinstance(found, Doubt):
            place, cell = self._cell(found.row, texts[found.column])
            mark, other = (",", ".") if "," in cell else (".", ",")
            raise InputError(
                f"{place}: is {cell!r} the number {cell.replace(mark, '')} or {cell.replace(mark, '.')}? "
                f'Set decimal = "{other}" for the first, or decimal = "{mark}" for the second'
            )
        self.spelling = found

    def read(self, cells: pa.Array) -> Array:
        """Some of its cells as numbers, with NaN for each that is none."""
        if cells.type == pa.float64():
            return cells.to_numpy(zero_copy_only=False)
        return (self.spelling or Spelling(self.usual_decimal)).read(cells)

    def drain(self, columns: list[int], advice: str) -> Iterator[Array]:
        """Yield some columns as matrices of finite numbers, and let go of each batch, so the table ends up empty.

        Parameters
        ----------
        columns
            The columns, in the order wanted.
        advice
            What else to suggest for a column of words, besides leaving it out.
        """
        start = 0
        while self.batches:
            block = self._checked_numbers(self.batches.pop(0), start, columns, advice)
            yield block
            start += len(block)
            pa.default_memory_pool().release_unused()  # Arrow would keep the memory for itself

    def check_first_rows(self, columns: list[int], advice: str) -> None:
        """Refuse early what `drain` would refuse in the first few rows."""
        if columns:
            self._checked_numbers(self.batches[0][:_FIRST_ROWS], 0, columns, advice)

    def _checked_numbers(self, batch: pa.RecordBatch, start: int, columns: list[int], advice: str) -> Array:
        block = self._as_numbers(batch.select(columns))
        if not np.isfinite(block).all():
            row, position = np.argwhere(~np.isfinite(block))[0].tolist()
            is_number = np.isfinite(block)
            if is_number[:, position].any():  # then it is no column of words, and the fault is in the row
                advice = ""
            is_whole_row = len(columns) > 1 and bool(is_number.any()) and not is_number[row].any()
            raise self._not_a_number(start + row, columns[position], advice, is_whole_row)
        return block

    def _as_numbers(self, batch: pa.RecordBatch) -> Array:
        is_float = np.array([kind == pa.float64() for kind in batch.schema.types])
        if is_float.all():
            return batch.to_tensor(null_to_nan=True).to_numpy()
        block = np.empty((batch.num_rows, batch.num_columns))
        if is_float.any():
            block[:, is_float] = self._as_numbers(batch.select(np.flatnonzero(is_float).tolist()))
        texts = batch.select(np.flatnonzero(~is_float).tolist())
        block[:, ~is_float] = self.read(by_columns(texts)).reshape(texts.num_columns, -1).T
        return block

    def _cell(self, row: int, column: int) -> tuple[str, str]:
        row_name, cell = self.look_up(row, column)
        return f"{row_name}, {self.columns.describe(column)}", cell

    def _not_a_number(self, row: int, column: int, advice: str, is_whole_row: bool) -> InputError:
        place, cell = self._cell(row, column)
        if are_numbers([cell])[0] and ("," in cell or "." in cell):
            remedy = (
                'Spell it like the others; or if it separates thousands, set `decimal` to the other mark, "." or ","'
            )
        elif is_whole_row:
            remedy = (
                "Nor is any other feature in that row. Mend it, or remove it if it gives units or repeats the header"
            )
        else:
            remedy = f"Mend it, remove that row, or leave the column out with `features`{advice}"
        if row == 0 and self.may_start_with_names:
            remedy += "; if this line names the columns, set header = true"
        return InputError(f"{place}: {cell!r:.60} is not a number. {remedy}")
