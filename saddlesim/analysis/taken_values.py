"""Tells a sweep variable from the optimizer's parameter of the same name, where the two differ."""

import numpy as np
import pandas as pd

from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def taken_columns(tables: Tables) -> dict[str, str]:
    """For each sweep variable that some optimizer rescales, the column of the values that were taken.

    With `eta = "100 * eta"` this is ``{"eta": "optimizer.eta"}``. Shown alone, the variable would pass for the step.
    """
    cells = tables.cells
    found = {}
    for variable in tables.sweep_variables:
        column = columns.parameter(columns.OPTIMIZER, variable)
        if column not in cells or any(cells[name].dtype.kind not in "fi" for name in (variable, column)):
            continue
        both = cells[[variable, column]].dropna().to_numpy(float)
        if not np.allclose(both[:, 0], both[:, 1], rtol=1e-12, atol=0):
            found[variable] = column
    return found


def takes_by_formula(tables: Tables, variable: str) -> np.ndarray:
    """For each cell, whether its optimizer has a parameter of this name that a formula gives.

    A fixed one, such as beta = 0.99 beside a landscape's swept beta, only happens to share the name.
    """
    labels = [keys["label"] for keys in tables.scenario["optimizer"] if isinstance(keys.get(variable), str)]
    return tables.cells[columns.OPTIMIZER].isin(labels).to_numpy()


def as_taken(tables: Tables, variable: str) -> pd.Series:
    """A variable of `taken_columns` in each cell: what the optimizer made of it, or else the swept value."""
    taken = tables.cells[columns.parameter(columns.OPTIMIZER, variable)]
    return taken.where(takes_by_formula(tables, variable)).fillna(tables.cells[variable])
