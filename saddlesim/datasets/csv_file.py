"""Reads a CSV file into a table: by Arrow, or row by row where the file is too irregular for that."""

import re
from collections.abc import Iterable
from itertools import batched, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from saddlesim.datasets.columns import Columns
from saddlesim.datasets.csv_header import Head, read_head
from saddlesim.datasets.csv_text import CsvText, Row, is_note, open_csv
from saddlesim.datasets.dataset import counted
from saddlesim.datasets.guessing import choose_columns
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.spelling import Spelling, by_columns, find_spelling
from saddlesim.datasets.table import Table
from saddlesim.errors import InputError

_NOTES = re.compile(rb"# (?<=[\r\n]# )[^\r\n]*")  # looking behind is far faster than a search for each line's start
# With this for a decimal mark, Arrow takes only whole numbers. A first 1,500 far down a file is then not
# taken for 1.5 unseen.
_NO_MARK = "\a"
_DELIMITERS_OF_A_ROW = 10  # so many below a line break in one cell suggest a swallowed row, however wide the table
_BATCH_CELLS = 500_000
# Arrow pays for each column in each block, so a wide table needs large blocks.
_LEAST_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN, _MOST_BLOCK_BYTES = 2**22, 2**11, 2**25


def read_csv(path: Path, keys: Keys) -> Table:
    """The table in a CSV file, without the notes, titles, empty rows and empty columns around it."""
    text = open_csv(path, keys.delimiter)
    head = read_head(text, keys)
    sample = _as_batch(head.examples, head)
    kept = _named_or_filled(text, head, sample)
    names = head.names + [""] * (head.width - len(head.names))
    columns = Columns(len(kept), [names[column] for column in kept] if head.names else [])
    features, _ = choose_columns(columns, keys)
    batches, spelling = _read_with_numbers(text, head, sample, [kept[column] for column in features], keys)

    def look_up(row: int, column: int) -> tuple[str, str]:
        found = next(islice(text.rows(head.examples[0].line), row, None))
        return f"line {found.line}", _padded(found, head)[kept[column]]

    return Table(
        columns,
        batches if len(kept) == head.width else [batch.select(kept) for batch in batches],
        look_up,
        spelling,
        text.usual_decimal,
        may_start_with_names=keys.header is None and not head.names,
    )


def _named_or_filled(text: CsvText, head: Head, sample: pa.RecordBatch) -> list[int]:
    """The columns that have a name or a value. Only these count when a user gives a column's number."""
    named = {column for column, name in enumerate(head.names) if name}
    empty = {column for column in range(head.width) if column not in named and _is_empty([sample], column)}
    if empty:
        batches = _read_as_text(text, head)
        empty = {column for column in empty if _is_empty(batches, column)}
    return [column for column in range(head.width) if column not in empty]


def _read_with_numbers(
    text: CsvText, head: Head, sample: pa.RecordBatch, features: list[int], keys: Keys
) -> tuple[list[pa.RecordBatch], Spelling | None]:
    """The rows, and the features' spelling if the key or the first rows settle it.

    For speed, Arrow converts each feature whose first rows are plain numbers. All other columns stay text, and
    have no say in the spelling.
    """
    first_rows = sample.select(features)
    given = Spelling.given(keys.decimal)
    spelling = given or find_spelling([first_rows], text.usual_decimal)
    if isinstance(spelling, Spelling):
        cells = by_columns(first_rows)
        is_numeric = np.zeros(head.width, bool)
        is_numeric[features] = spelling.is_plain(cells).reshape(len(features), -1).all(axis=1)
        is_shown = pc.any(pc.match_substring(cells, spelling.decimal)).as_py()
        is_sure = given is not None or is_shown or text.delimiter == ","
        batches = _read_by_arrow(text, head, is_numeric.tolist(), spelling.decimal if is_sure else _NO_MARK)
        if batches is not None:
            return batches, spelling if is_sure else None
    return _read_as_text(text, head), given  # the first rows were no guide to the rest


def _read_as_text(text: CsvText, head: Head) -> list[pa.RecordBatch]:
    batches = _read_by_arrow(text, head, [False] * head.width, _NO_MARK)
    if batches is not None:
        return batches
    rows = text.rows(head.examples[0].line)
    return [_as_batch(some, head) for some in batched(rows, max(1, _BATCH_CELLS // head.width), strict=False)]


def _read_by_arrow(text: CsvText, head: Head, is_numeric: list[bool], decimal: str) -> list[pa.RecordBatch] | None:
    """The rows below the header, or None if Arrow cannot read them as `CsvText.rows` does."""
    content = text.path.read_bytes()
    if b"#" in content:
        content = _NOTES.sub(b"", content)
    has_quotes = text.quote.encode() in content
    types = {str(column): pa.float64() if numeric else pa.string() for column, numeric in enumerate(is_numeric)}
    block_size = min(max(_BLOCK_BYTES_PER_COLUMN * len(types), _LEAST_BLOCK_BYTES), _MOST_BLOCK_BYTES)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                column_names=list(types), skip_rows=head.examples[0].line - 1, block_size=block_size
            ),
            pyarrow.csv.ParseOptions(
                delimiter=text.delimiter,
                quote_char=text.quote,
                newlines_in_values=has_quotes,
                invalid_row_handler=lambda row: "skip" if is_note(row.text) else "error",
            ),
            pyarrow.csv.ConvertOptions(column_types=types, decimal_point=decimal, null_values=[""]),
        )
    except pa.ArrowInvalid:
        return None
    batches = [_without_empty_rows(batch) for batch in table.to_batches()]
    texts = [column for column, numeric in enumerate(is_numeric) if not numeric]
    # Arrow does not see a quote that follows a space, and lets an open one swallow the rows below it.
    if has_quotes and texts:
        delimiters = min(len(types) - 1, _DELIMITERS_OF_A_ROW)
        suspect = rf"(?s)^ +{text.quote}|[\r\n](.*[{text.delimiter}]){{{delimiters}}}"
        for batch in batches:
            if pc.any(pc.match_substring_regex(by_columns(batch.select(texts)), suspect)).as_py():
                return None
    # Nor does it take several spaces for one delimiter.
    if text.delimiter == " " and not any(is_numeric):
        return None
    if not all(_is_empty(batches, column) for column in range(len(head.top.cells), len(types))):
        return None
    return [batch for batch in batches if batch.num_rows]


def _as_batch(rows: Iterable[Row], head: Head) -> pa.RecordBatch:
    columns = zip(*(_padded(row, head) for row in rows), strict=True)
    arrays = [pa.array(cells, pa.string()) for cells in columns]
    return pa.record_batch(arrays, names=[str(column) for column in range(head.width)])


def _padded(row: Row, head: Head) -> list[str]:
    """A row's cells, as many as the table has. It may differ from the top row only by empty cells at the end."""
    top, width = head.top, head.width
    if any(row.cells[len(top.cells) :]) or any(top.cells[len(row.cells) :]):
        found = counted(len(row.cells), "cell", "cells")
        raise InputError(
            f"line {row.line} has {found}, but line {top.line} has {len(top.cells)}: "
            f"{row.cells!r:.80}. Mend it, or put '# ' before a line that is no part of the table; "
            "if the cells were split at the wrong character, set `delimiter`"
        )
    return row.cells[:width] + [""] * (width - len(row.cells))


def _is_blank(cells: pa.Array) -> pa.Array:
    if cells.type == pa.float64():
        return cells.is_null()
    return pc.equal(pc.utf8_trim_whitespace(cells), "")


def _is_empty(batches: list[pa.RecordBatch], column: int) -> bool:
    return all(_is_blank(batch.column(column)).false_count == 0 for batch in batches)


def _without_empty_rows(batch: pa.RecordBatch) -> pa.RecordBatch:
    is_empty = np.ones(batch.num_rows, bool)
    for column in range(batch.num_columns):
        is_empty &= _is_blank(batch.column(column)).to_numpy(zero_copy_only=False)
        if not is_empty.any():
            return batch
    return batch.filter(~is_empty)
