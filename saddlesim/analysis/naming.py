"""Names for cells, as findings and messages give them."""

from collections.abc import Mapping

import numpy as np

from saddlesim.storage.columns import LABELS
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact


def name_of(values: Mapping[str, object]) -> str:
    """Name some cells by their labels and sweep values, as in "RMSProp, eta = 0.01"."""
    return ", ".join(str(value) if key in LABELS else f"{key} = {exact(value)}" for key, value in values.items())


def taken_heading(variable: str) -> str:
    """What text calls the value that an optimizer took for a sweep variable that it rescales."""
    return f"{variable} taken"


def with_taken_values(
    tables: Tables, taken: Mapping[str, str], name: Mapping[str, object], positions: np.ndarray
) -> dict[str, object]:
    """The name of some cells, with the value that they took after each variable that they rescale.

    `taken` is from `taken_columns`.
    """
    fuller: dict[str, object] = {}
    for key, value in name.items():
        fuller[key] = value
        if key in taken:
            values = tables.cells[taken[key]].iloc[positions].dropna().unique()
            if len(values) == 1 and exact(values[0]) != exact(value):
                fuller[taken_heading(key)] = values[0]
    return fuller
