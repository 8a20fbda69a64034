"""Splits cells into series, by the labels and sweep variables that no axis stands for."""

import numpy as np
import pandas as pd

from saddlesim.analysis.samples import is_per_run, names_of, of_cells
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

type Subset = tuple[dict[str, object], np.ndarray]
"""The labels and sweep values that set some cells apart from the others, and those cells' positions."""


def grouped(tables: Tables, positions: np.ndarray, keys: list[str]) -> list[Subset]:
    """Split some cells by their values in these columns, in order of appearance."""
    if len(positions) == 0:
        return []
    if not keys:
        return [({}, positions)]
    codes = tables.cells.iloc[positions].groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
    subsets = []
    for code in np.unique(codes):
        members = positions[codes == code]
        name = tables.cells.iloc[members[0]][keys].dropna().to_dict()
        subsets.append((name, members))
    return subsets


def series(tables: Tables, positions: np.ndarray, *axes: str | None) -> list[Subset]:
    """Split some cells by every label and sweep variable that varies among them and that no axis stands for."""
    on_axes: set[str] = set()
    for formula in axes:
        if formula is not None:
            on_axes |= keys_behind(tables, positions, formula)
    cells = tables.cells.iloc[positions]
    keys = [key for key in tables.keys if key not in on_axes and cells[key].nunique(dropna=False) > 1]
    # Leaps take a curve on from where exact runs end, unless some cell is there in both forms.
    if columns.LEAP in keys and not cells.duplicated([key for key in tables.keys if key != columns.LEAP]).any():
        keys.remove(columns.LEAP)
    return grouped(tables, positions, keys)


def keys_behind(tables: Tables, positions: np.ndarray, formula: str) -> set[str]:
    """The keys that an axis stands for.

    They are those that it names. If it names another column, such as `optimizer.beta`, they are the
    sweep variables on which its value depends, or failing those the labels that it tells apart.
    """
    if is_per_run(tables, formula):
        return set()
    named = set(names_of(tables, formula))
    if named <= set(tables.keys):
        return named
    values = of_cells(tables, formula)
    variables = {key for key in tables.sweep_variables if _depends_on(tables, positions, values, key)}
    if variables:
        return variables
    labels = {key for key in columns.LABELS if _depends_on(tables, positions, values, key)}
    # Labels that share a value stay series, since one point would otherwise stand for several of them.
    by_value = tables.cells.iloc[positions].groupby(values[positions])
    return {key for key in labels if (by_value[key].nunique() == 1).all()}


def _depends_on(tables: Tables, positions: np.ndarray, values: np.ndarray, key: str) -> bool:
    """Whether the values differ between some cells that differ only in this key."""
    cells = tables.cells.iloc[positions]
    others = [cells[other].to_numpy() for other in tables.keys if other != key]
    return bool(pd.Series(values[positions]).groupby(others, dropna=False).nunique().max() > 1)
