"""Draws a panel of any kind, and adds what all kinds share: vertical lines, ticks and the title."""

import textwrap
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from saddlesim.analysis.curves import Answers
from saddlesim.analysis.grouping import series
from saddlesim.analysis.samples import of_cells
from saddlesim.present.figures.cloud import draw_cloud
from saddlesim.present.figures.exponents import draw_exponents
from saddlesim.present.figures.heatmap import draw_heatmap
from saddlesim.present.figures.labels import caption, escaped, label_log_axis
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.plane import draw_contours, draw_paths
from saddlesim.present.figures.requests import PanelCells
from saddlesim.present.figures.ridge import draw_ridge
from saddlesim.present.figures.scaling import draw_scaling
from saddlesim.present.figures.slopes import draw_slopes
from saddlesim.present.figures.style import GUIDE_COLOUR
from saddlesim.present.figures.survival import draw_survival
from saddlesim.present.figures.trace import draw_trace
from saddlesim.present.text_tables import WITH_LEAPS
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact

MOST_SERIES = 24

_DRAW: dict[str, Callable[[Panel], None]] = {
    "scaling": draw_scaling,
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
_KINDS_WITH_SWEPT_AXES = ("scaling", "slopes", "exponents", "ridge", "heatmap")  # in the others, each cell is a series
_MOST_TICKED_TILES = 6
_TITLE_CHARACTERS = 48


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
            panel.ax.axvline(place, color=GUIDE_COLOUR, linestyle="--", linewidth=0.8)
            panel.ax.annotate(
                escaped(label),
                (place, 1),
                xycoords=("data", "axes fraction"),
                xytext=(0, 2),
                textcoords="offset points",
                ha="center",
                fontsize=8,
                color=GUIDE_COLOUR,
            )


def _set_ticks(panel: Panel) -> None:
    ax, request = panel.ax, panel.request
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            label_log_axis(axis)
    if request.kind == "survival" and ax.get_xscale() != "log":
        ax.xaxis.set_major_locator(MaxNLocator(4))  # more step counts than this would touch
    if request.kind == "heatmap":
        for axis, formula in ((ax.xaxis, request.x), (ax.yaxis, request.tuned[0])):
            centres = np.unique(panel.answers.numbers(formula, panel.positions))
            if len(centres) <= _MOST_TICKED_TILES and np.isfinite(centres).all():
                axis.set_ticks(centres, [exact(centre) for centre in centres])


def _set_title(panel: Panel, name: dict[str, object]) -> None:
    parts = [escaped(panel.request.title or ""), caption(name)]
    leapt = panel.tables.leapt[panel.positions]
    if leapt.any() and WITH_LEAPS not in panel.legend.marks:
        parts.append(WITH_LEAPS if leapt.all() else f"partly {WITH_LEAPS}")
    title = ", ".join(part for part in parts if part)
    pad = 13 if panel.request.lines else 6  # the labels of vertical lines lie between the title and the axes
    panel.ax.set_title(textwrap.fill(title, _TITLE_CHARACTERS), pad=pad)


def _share_y_limits(axes: list[Axes]) -> None:
    limits = np.array([ax.get_ylim() for ax in axes])
    for ax in axes:
        ax.set_ylim(limits.min(), limits.max())


def draw_panels(axes: list[Axes], tables: Tables, request: FigureRequest, contents: list[PanelCells]) -> list[Panel]:
    """Draw the panels of one request, each on its own axes, with everything but their legends."""
    answers = Answers(tables, request)
    all_positions = np.concatenate([cells.positions for cells in contents])
    panels = []
    for ax, cells in zip(axes, contents, strict=True):
        panel = Panel(ax, request, answers, cells.positions, all_positions)
        panels.append(panel)
        if len(cells.positions) == 0:
            panel.write_note("No cell meets this figure's where")
            continue
        _drop_excess_series(panel)
        _DRAW[request.kind](panel)
        _draw_vertical_lines(panel)
        ax.autoscale_view()
        _set_ticks(panel)
        _set_title(panel, cells.name)
    # Traces are easier to compare on one axis, but different landscapes have unrelated values.
    same_scale = len({ax.get_yscale() for ax in axes}) == 1
    if request.kind == "trace" and request.panels != columns.LANDSCAPE and same_scale and len(axes) > 1:
        _share_y_limits(axes)
    return panels
