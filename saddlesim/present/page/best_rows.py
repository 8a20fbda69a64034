"""Which rows of the summary are marked as the best, and among which rivals."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from saddlesim.analysis.defaults import default_y
from saddlesim.components.measure import Measure
from saddlesim.present.captions import listed, statistic_of
from saddlesim.scenario.recorded_classes import built_ins_by_label
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

MARK = "★"
# A sweep variable that one of these uses changes the task, so its cells are no rivals.
_KEYS_OF_THE_TASK = ("landscape", "noise", "stop", "milestone", "measures", "start", "rotate", "leap")


class BestRows(NamedTuple):
    """A flag for each cell, and the sentence that says what it means. With no flag set, that is empty."""

    flags: np.ndarray
    meaning: str
    are_tuned: bool = False  # whether each is one method at its best setting


def best_rows(tables: Tables, summary: pd.DataFrame) -> BestRows:
    """The best median of the main quantity in each group of rivals. Ties are all marked."""
    y = default_y(tables)
    none = BestRows(np.full(len(summary), False), "")
    built_in = built_ins_by_label(tables, "measures", Measure).get(y)
    if y in tables.measures and built_in is None:
        return none  # whether more or less of a user's measure is better is not known
    is_greatest = built_in is not None and built_in.more_is_better
    medians = summary[columns.statistic(y, columns.MEDIAN)]
    costs = medians.where(np.isfinite(medians)) * (-1 if is_greatest else 1)

    free = _rival_keys(tables)
    groups = [summary[key] for key in tables.keys if key not in free]
    # A cell that still lacks runs might be the best of its group.
    is_decided = pd.Series(tables.complete).groupby(groups, dropna=False).transform("all")
    flags = ((costs == costs.groupby(groups, dropna=False).transform("min")) & is_decided).to_numpy()
    if not free or not flags.any():
        return none
    meaning = (
        f"{MARK} marks the {'greatest' if is_greatest else 'least'} {statistic_of(tables, 'median', y)} "
        f"among the rows that differ only in {listed(free)}. No other column counts. "
        "Its lead need not be significant, so compare the intervals."
    )
    are_tuned = columns.OPTIMIZER not in free
    if are_tuned:
        meaning += " At an end of the sweep, it may be no optimum."
    return BestRows(flags, meaning, are_tuned)


def _rival_keys(tables: Tables) -> list[str]:
    """The keys in which rivals differ: the methods' swept settings, or else the method, or else all that is swept."""
    scenario = tables.scenario
    varying = [key for key in tables.keys if tables.cells[key].nunique() > 1]
    swept = [key for key in varying if key in tables.sweep_variables]
    of_the_task = {name for key in _KEYS_OF_THE_TASK for name in _names(scenario.get(key))}
    # A budget of "150 / eta" only follows a setting, but one of "T" is the task.
    parameters = {key for optimizer in scenario["optimizer"] for key in optimizer}
    of_the_task |= {*_names(scenario["max_steps"]), *_names(scenario["runs"])} - parameters
    if settings := [key for key in swept if key not in of_the_task]:
        return settings
    return [columns.OPTIMIZER] if columns.OPTIMIZER in varying else swept


def _names(value: object) -> Iterator[str]:
    """The words in a key's formulas, apart from those that stand for another parameter of the same table."""
    if isinstance(value, str):
        yield from re.findall(r"\w+", value)
    elif isinstance(value, list):
        for item in value:
            yield from _names(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key not in ("name", "label"):
                yield from (name for name in _names(item) if name == key or name not in value)
