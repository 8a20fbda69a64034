"""Hands whatever a user gave as `data` to the reader for its kind.

The readers of tables are imported lazily, since pandas, Arrow and CleverCSV are slow to import.
"""

import sys
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from numpy.typing import ArrayLike
lazy import pandas as pd

from saddlesim.datasets.columns import Columns
from saddlesim.datasets.dataset import Dataset
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.pairs import read_mnist, read_moons, read_npz, read_pair
from saddlesim.errors import InputError, located
lazy from saddlesim.datasets.csv_file import read_csv
lazy from saddlesim.datasets.examples import examples_in
lazy from saddlesim.datasets.frames import read_frame, read_parquet

_PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")
_OTHER_SUFFIXES = (".xlsx", ".xls", ".ods", ".gz", ".bz2", ".xz", ".zip", ".npy", ".json", ".feather", ".pkl", ".mat")


def read_dataset(data: object, keys: Keys) -> Dataset:
    """The examples that a user named.

    Parameters
    ----------
    data
        The path of a CSV, Parquet or .npz file, "mnist", "moons", a DataFrame, or a pair of features and labels.
    keys
        How to read them. A key that has no meaning for this kind of data is refused.

    Examples
    --------
    >>> read_dataset(([[1, 5], [2, 6]], ["a", "b"]), Keys(features=[2])).features
    array([[5., 1.],
           [6., 1.]])
    """
    if isinstance(data, Dataset):
        keys.allow_only(source="data that are already read")
        return data
    if _is_frame(data):
        return _from_frame(data, keys)
    if isinstance(data, tuple | list) and len(data) == 2:
        keys.allow_only("features", source="a pair of features and labels")
        return _from_pair(data[0], data[1], keys)
    if not isinstance(data, str | PathLike):
        raise InputError('must be a path, "mnist", a pandas DataFrame, or a pair of features and labels')
    if str(data).lower() == "mnist":
        keys.allow_only("features", source="MNIST")
        return _with_source(read_mnist(keys.features), "mnist")
    if str(data).lower() == "moons":
        keys.allow_only("features", source="the moons")
        return _with_source(read_moons(keys.features), "moons")
    path = Path(data).expanduser()
    with located(path):
        try:
            return _with_source(_from_file(path, keys), path.absolute())
        except UnicodeDecodeError:
            raise InputError("is not UTF-8 text; save it as CSV in UTF-8") from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None


def _with_source(dataset: Dataset, source: Path | str) -> Dataset:
    dataset.source = source
    return dataset


def _is_frame(data: object) -> TypeGuard[pd.DataFrame]:
    pandas = sys.modules.get("pandas")  # whoever holds a DataFrame has imported it
    return pandas is not None and isinstance(data, pandas.DataFrame)


def _from_frame(frame: pd.DataFrame, keys: Keys) -> Dataset:
    keys.allow_only("target", "features", "decimal", source="a DataFrame")
    return examples_in(read_frame(frame, keys), keys)


def _from_pair(features: ArrayLike, labels: ArrayLike, keys: Keys) -> Dataset:
    _refuse_another_order(features, labels)
    if _is_frame(features) and keys.features is not None:
        picked = Columns(features.shape[1], features.columns.tolist()).find_all(keys.features)
        return read_pair(features.iloc[:, picked], labels)
    return read_pair(features, labels, keys.features)


def _refuse_another_order(features: object, labels: object) -> None:
    """NumPy pairs rows by position and pandas by index, so where the two disagree either may be meant."""
    if "pandas" not in sys.modules:
        return
    if isinstance(features, pd.DataFrame | pd.Series) and isinstance(labels, pd.DataFrame | pd.Series):
        ours, theirs = features.index, labels.index
        if len(ours) == len(theirs) and not ours.equals(theirs) and set(ours) == set(theirs):
            raise InputError(
                "the features and the labels have the same index in different orders. Pass "
                "labels.loc[features.index] to pair them by index, or labels.to_numpy() to pair them by position"
            )


def _from_file(path: Path, keys: Keys) -> Dataset:
    suffix = path.suffix.lower()
    if suffix == ".npz":
        keys.allow_only("features", source="a .npz file")
        return read_npz(path, keys.features)
    if suffix in _OTHER_SUFFIXES:
        raise InputError(f"a {suffix} file is not read; save it as CSV or Parquet, or load it and pass a DataFrame")

    if suffix in _PARQUET_SUFFIXES:
        keys.allow_only("target", "features", "decimal", source="a Parquet file")
        return examples_in(read_parquet(path, keys), keys)

    return examples_in(read_csv(path, keys), keys)
