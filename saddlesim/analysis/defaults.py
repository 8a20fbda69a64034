"""The axes that a fit or a figure gets if it names none."""

from collections.abc import Iterable

import numpy as np

from saddlesim.analysis.fits import is_spaced_from_one
from saddlesim.analysis.samples import names_of
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# A variable is taken for a decay rate, such as beta, if it is never below the first and ends between the second and 1.
_LEAST_DECAY = 0.5
_NEAR_ONE = 0.98


def default_y(tables: Tables) -> str:
    """`steps` if there is a stop rule; otherwise the first milestone, the first measure, or f."""
    candidates = [*tables.times, *tables.measures, columns.F]
    return candidates[0]


def swept_numbers(tables: Tables) -> list[str]:
    """The sweep variables that take several numbers."""
    cells = tables.cells
    return [name for name in tables.sweep_variables if cells[name].dtype.kind in "fi" and cells[name].nunique() > 1]


def are_decay_rates(values: np.ndarray) -> bool:
    """Whether values crowd towards 1 as 0.9, 0.99 and 0.999 do, so that only log(1 - value) tells them apart."""
    distinct = np.unique(values[np.isfinite(values)])
    return len(distinct) > 1 and distinct[0] >= 0 and distinct[-1] > _NEAR_ONE and is_spaced_from_one(distinct)


def default_x(tables: Tables, tuned: Iterable[str] = ()) -> str | None:
    """The first sweep variable that takes several numbers and is not tuned. For one such as beta, it is `1 - beta`."""
    taken = {name for formula in tuned for name in names_of(tables, formula)}
    names = [name for name in swept_numbers(tables) if name not in taken]
    if not names:
        return None
    values = tables.cells[names[0]]
    is_decay = values.min() >= _LEAST_DECAY and _NEAR_ONE < values.max() < 1
    return f"1 - {names[0]}" if is_decay else names[0]
