"""Reads a pandas DataFrame, or a Parquet file, into a table."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from saddlesim.datasets.classes import RARE
from saddlesim.datasets.columns import Columns, plain
from saddlesim.datasets.guessing import LABEL_NAMES, named_labels
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.spelling import Spelling
from saddlesim.datasets.table import Table
from saddlesim.errors import InputError


def read_frame(frame: pd.DataFrame, keys: Keys) -> Table:
    """The table in a DataFrame. Its index is no part of it, unless `target` names it."""
    if frame.empty:
        raise InputError(f"the table is empty: its shape is {frame.shape}")
    frame = _with_labels_from_the_index(frame, keys)
    arrays = [_as_floats_or_text(series) for _, series in frame.items()]
    if keys.decimal and all(array.type == pa.float64() for array in arrays):
        raise InputError("`decimal` does not apply to a table that holds no text; leave it out")

    def look_up(row: int, column: int) -> tuple[str, str]:
        return f"row {row + 1}", str(frame.iat[row, column])

    return Table(
        Columns(len(arrays), frame.columns.tolist()),
        [pa.record_batch(arrays, names=[str(column) for column in range(len(arrays))])],
        look_up,
        Spelling.given(keys.decimal),
    )


def read_parquet(path: Path, keys: Keys) -> Table:
    """The table in a Parquet file, read as a DataFrame is."""
    path.stat()  # the system's own words for a missing file are plainer than Arrow's
    try:
        frame = pd.read_parquet(path)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot be read as Parquet: {error}") from None
    return read_frame(frame, keys)


def _with_labels_from_the_index(frame: pd.DataFrame, keys: Keys) -> pd.DataFrame:
    """An index that `target` names becomes the last column. Without `target`, one that may be the labels is refused."""
    columns = Columns(frame.shape[1], frame.columns.tolist())
    for level, name in enumerate(frame.index.names):
        if name is None or columns.called(str(name)):
            continue
        values = frame.index.get_level_values(level)
        if isinstance(keys.target, str) and plain(keys.target) == plain(name):
            return frame.assign(**{str(name): values})
        if keys.target is not None:
            continue
        could_be_labels = 1 < values.nunique() <= len(values) / RARE
        if plain(name) in LABEL_NAMES or (could_be_labels and named_labels(columns, []) is None):
            raise InputError(f'the labels could be in the index; set target = "{name}", or else name their column')
    return frame


def _as_floats_or_text(series: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_complex_dtype(series):
        return pa.array(series.to_numpy(float, na_value=np.nan))
    return pa.array(np.where(series.isna(), "", series.astype(str).to_numpy(object)), pa.string())
