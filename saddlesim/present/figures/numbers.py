"""The numbers that a figure shows, as one table."""

import numpy as np
import pandas as pd

from saddlesim.present.figures.panel import Panel
from saddlesim.storage import columns


def _with_slopes(panel: Panel) -> pd.DataFrame:
    """Each point of a series that was fitted also has the slope, its interval, and the range of x."""
    table = pd.concat(panel.numbers, ignore_index=True)
    for label, fit in panel.legend.fits.items():
        names = [*columns.with_interval(columns.SLOPE), "slope_from", "slope_to"]
        for name, value in zip(names, np.r_[*fit.slope, *fit.x_range], strict=True):
            table.loc[table[columns.SERIES] == label, name] = value
    return table


def numbers_of(panels: list[Panel]) -> pd.DataFrame:
    """One row for each point that is drawn. Panels are numbered from 1, in reading order."""
    first = list(columns.OF_EVERY_FIGURE)
    parts = []
    for number, panel in enumerate(panels, 1):
        if panel.numbers:
            described = {"panel": number, "title": panel.title, "x_label": panel.x_label, "y_label": panel.y_label}
            parts.append(_with_slopes(panel).assign(**described))
    if not parts:
        return pd.DataFrame(columns=first)
    table = pd.concat(parts, ignore_index=True)
    return table[[*first, *table.columns.drop(first)]]
