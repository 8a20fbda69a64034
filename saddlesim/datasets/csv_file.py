"""Reads a CSV file into a table: by Arrow, or row by row where the file is too irregular for that."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from saddlesim.datasets.columns import Columns
from saddlesim.datasets.csv_header import Head, read_head
from saddlesim.datasets.csv_text import CsvText, Row, is_note, open_csv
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
    first_line = head.examples[0].line
    width = max(len(head.top.cells), len(head.examples[0].cells))
    usual_decimal = "," if text.delimiter == ";" else "."
    spelling = Spelling(keys.decimal, grouped=True) if keys.decimal else None

    sample = _as_batch(head.examples, head.top, width)
    presumed = spelling or find_spelling([sample], usual_decimal)
    batches = None
    if isinstance(presumed, Spelling):
        cells = by_columns(sample)
        is_numeric = presumed.is_plain(cells).reshape(width, -1).all(axis=1).tolist()
        is_shown = pc.any(pc.match_substring(cells, presumed.decimal)).as_py()
        is_sure = spelling is not None or is_shown or text.delimiter == ","
        batches = _read_by_arrow(text, head, is_numeric, presumed.decimal if is_sure else _NO_MARK)
        if batches is not None and is_sure:
            spelling = presumed
    if batches is None:  # the first rows were no guide to the rest, so all is read as text
        batches = _read_by_arrow(text, head, [False] * width, _NO_MARK)
    if batches is None:
        batches = list(_read_by_rows(text, head, width))

    names = head.names + [""] * (width - len(head.names))
    used = [column for column in range(width) if names[column] or not _is_empty(batches, column)]

    def look_up(row: int, column: int) -> tuple[str, str]:
        found = next(islice(text.rows(first_line), row, None))
        return f"line {found.line}", _padded(found, head.top, width)[used[column]]

    return Table(
        Columns(len(used), [names[column] for column in used] if head.names else []),
        batches if len(used) == width else [batch.select(used) for batch in batches],
        look_up,
        spelling,
        usual_decimal,
        may_start_with_names=keys.header is None and not head.names,
    )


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


def _read_by_rows(text: CsvText, head: Head, width: int) -> Iterator[pa.RecordBatch]:
    rows = text.rows(head.examples[0].line)
    while some := list(islice(rows, max(1, _BATCH_CELLS // width))):
        yield _as_batch(some, head.top, width)


def _as_batch(rows: Iterable[Row], top: Row, width: int) -> pa.RecordBatch:
    columns = zip(*(_padded(row, top, width) for row in rows), strict=True)
    arrays = [pa.array(cells, pa.string()) for cells in columns]
    return pa.record_batch(arrays, names=[str(column) for column in range(width)])


def _padded(row: Row, top: Row, width: int) -> list[str]:
    """A row's cells, as many as `width`. It may differ from the top row only by empty cells at the end."""
    if any(row.cells[len(top.cells) :]) or any(top.cells[len(row.cells) :]):
        raise InputError(
            f"line {row.line} has {len(row.cells)} cells, but line {top.line} has {len(top.cells)}: "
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
