"""Draws a panel of any kind, and adds what all kinds share: vertical lines, notes and the title."""

from collections.abc import Callable

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from saddlesim.analysis.curves import Answers
from saddlesim.analysis.grouping import series
from saddlesim.analysis.samples import of_cells
from saddlesim.errors import InputError
from saddlesim.present.figures.cloud import draw_cloud
from saddlesim.present.figures.comparison import draw_comparison
from saddlesim.present.figures.exponents import draw_exponents
from saddlesim.present.figures.heatmap import add_colour_bar, draw_heatmap
from saddlesim.present.figures.labels import name_in_words, typeset
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.plane import draw_contours, draw_paths
from saddlesim.present.figures.requests import PanelCells
from saddlesim.present.figures.ridge import draw_ridge
from saddlesim.present.figures.scaling import AT_START, draw_scaling
from saddlesim.present.figures.slopes import draw_slopes
from saddlesim.present.figures.style import GUIDE_COLOUR, thin_line
from saddlesim.present.figures.survival import draw_survival
from saddlesim.present.figures.trace import draw_trace
from saddlesim.present.text_tables import WITH_LEAPS
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import counted, exact

MOST_SERIES = 24

_DRAW: dict[str, Callable[[Panel], None]] = {
    "scaling": draw_scaling,
    "comparison": draw_comparison,
    "slopes": draw_slopes,
    "exponents": draw_exponents,
    "ridge": draw_ridge,
    "heatmap": draw_heatmap,
    "survival": draw_survival,
    "trace": draw_trace,
    "paths": draw_paths,
    "cloud": draw_cloud,
    "animation": draw_contours,  # the dots are added when the frames are made
}
# In the others, each cell is a series.
_KINDS_WITH_SWEPT_AXES = ("scaling", "comparison", "slopes", "exponents", "ridge", "heatmap")


def _drop_excess_series(panel: Panel) -> None:
    request = panel.request
    if request.kind in _KINDS_WITH_SWEPT_AXES:
        all_series = series(panel.tables, panel.positions, request.x, request.along, *request.tuned)
    else:
        all_series = series(panel.tables, panel.positions)
    if len(all_series) > MOST_SERIES:
        panel.positions = np.sort(np.concatenate([cells for _, cells in all_series[:MOST_SERIES]]))
        panel.legend.add_mark(f"the first {MOST_SERIES} of {len(all_series):,} series", linestyle="")


def _draw_vertical_lines(panel: Panel) -> None:
    for label, formula in panel.request.lines.items():
        places = of_cells(panel.tables, str(formula))[panel.positions]
        for place in np.unique(places[np.isfinite(places)]):
            panel.ax.axvline(place, color=GUIDE_COLOUR, linestyle="--", linewidth=thin_line())
            panel.ax.annotate(
                typeset(label),
                (place, 1),
                xycoords=("data", "axes fraction"),
                xytext=(0, 1),
                textcoords="offset points",
                ha="center",
                va="bottom",
                color=GUIDE_COLOUR,
            )


def _set_limits(panel: Panel) -> None:
    """Apply the limits that the request has. A comparison has y across."""
    ax, request = panel.ax, panel.request
    y_is_across = request.kind == "comparison"
    for key, limits, is_across in (("x_limits", request.x_limits, True), ("y_limits", request.y_limits, y_is_across)):
        if limits is None:
            continue
        if limits[0] <= 0 and (ax.get_xscale() if is_across else ax.get_yscale()) == "log":
            raise InputError(f"{key} begins at {exact(limits[0])}, but the axis is logarithmic; begin above 0")
        set_limits = ax.set_xlim if is_across else ax.set_ylim
        set_limits(*limits)


def _set_title(panel: Panel) -> None:
    parts = [panel.request.title, name_in_words(panel.tables, panel.name, panel.positions)]
    leapt = panel.tables.leapt[panel.positions]
    if leapt.any() and WITH_LEAPS not in panel.legend.marks:
        parts.append(WITH_LEAPS if leapt.all() else f"partly {WITH_LEAPS}")
    panel.title = ", ".join(part for part in parts if part)
    room_for_lines = 1.2 * mpl.rcParams["font.size"] if panel.request.lines else 0  # their labels lie above the axes
    panel.ax.set_title(typeset(panel.title), pad=mpl.rcParams["axes.titlepad"] + room_for_lines)


def _note_hidden_values(panel: Panel) -> None:
    """A logarithmic axis cannot hold a value of zero or less, and none may vanish without a word."""
    if not panel.numbers:
        return
    numbers = pd.concat(panel.numbers)
    across = columns.Y if panel.request.kind == "comparison" else columns.X
    up = columns.OVER if panel.request.kind == "heatmap" else columns.Y
    hidden = np.full(len(numbers), False)
    for name, scale in ((across, panel.ax.get_xscale()), (up, panel.ax.get_yscale())):
        # A survival curve ends at zero, and a time of zero has a mark of its own.
        is_expected = name == columns.Y and (panel.request.kind == "survival" or AT_START in panel.legend.marks)
        if scale == "log" and not is_expected:
            hidden |= numbers[name].to_numpy(float) <= 0
    if hidden.any():
        panel.write_note(
            f"{counted(hidden.sum(), 'value')} of zero or less\ncannot be shown on a log axis", height=0.15
        )


def draw_panels(axes: list[Axes], tables: Tables, request: FigureRequest, contents: list[PanelCells]) -> list[Panel]:
    """Draw the panels of one request, each on its own axes, with everything but their ticks and legends."""
    answers = Answers(tables, request)
    all_positions = np.concatenate([cells.positions for cells in contents])
    panels = []
    for ax, cells in zip(axes, contents, strict=True):
        panel = Panel(ax, request, answers, cells.name, cells.positions, all_positions)
        panels.append(panel)
        if len(cells.positions) == 0:
            panel.write_note("No cell meets this figure's where")
            continue
        _drop_excess_series(panel)
        _DRAW[request.kind](panel)
        _draw_vertical_lines(panel)
        ax.autoscale_view()
        _set_limits(panel)
        _note_hidden_values(panel)
        _set_title(panel)
    if request.kind == "heatmap":
        add_colour_bar(panels)
    return panels
