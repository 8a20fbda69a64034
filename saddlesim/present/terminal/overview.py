"""A short table for a sweep with too many cells to read: one row for each series, with its best cell."""

import numpy as np
import pandas as pd

from saddlesim.analysis.defaults import default_y
from saddlesim.analysis.grouping import grouped
from saddlesim.analysis.naming import taken_heading
from saddlesim.present.text_tables import key_headings, median_heading
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import NO_INTERVAL

_MOST_SERIES = 60


def _series_keys(tables: Tables, shown: pd.DataFrame) -> list[str]:
    """The keys that name a series: the labels, and as many leading sweep variables as leave few series.

    The last sweep variable is never among them.
    """
    keys = [key for key in columns.LABELS if key in shown]
    variables = [name for name in tables.sweep_variables if name in shown]
    for variable in variables[:-1]:
        if len(shown[[*keys, variable]].drop_duplicates()) > _MOST_SERIES:
            break
        keys.append(variable)
    return keys


def overview(tables: Tables, summary: pd.DataFrame, shown: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A table with a row for each series, and the headings of its keys.

    A row has the number of cells, the least median and where that is, and the greatest median.
    `shown` is the summary as text.
    """
    y = default_y(tables)
    medians = summary[columns.statistic(y, columns.MEDIAN)].to_numpy()
    heading = median_heading(y)
    keys = _series_keys(tables, shown)
    keys += [taken_heading(key) for key in keys if taken_heading(key) in shown]
    keys = [key for key in shown if key in keys]
    settings = [key for key in key_headings(tables) if key in shown and key not in keys]
    rows = []
    for _, cells in grouped(tables, np.arange(len(shown)), [key for key in keys if key in tables.keys]):
        known = cells[~np.isnan(medians[cells])]
        row = {**shown.iloc[cells[0]][keys], "cells": f"{len(cells):,}"}
        if len(known):
            least, greatest = known[np.argmin(medians[known])], known[np.argmax(medians[known])]
            row[f"least {heading}"] = shown[heading].iloc[least]
            if np.isfinite(medians[least]):
                row |= {f"least at {key}": shown[key].iloc[least] for key in settings}
            row["greatest"] = shown[heading].iloc[greatest].partition(" [")[0].removesuffix(f" {NO_INTERVAL}")
        rows.append(row)
    headings = [*keys, "cells", f"least {heading}", *(f"least at {key}" for key in settings), "greatest"]
    return pd.DataFrame(rows, columns=headings).fillna(""), keys
