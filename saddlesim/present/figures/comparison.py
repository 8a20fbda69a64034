"""One row for each series, with its statistic across: which method or setting does best."""

from typing import NamedTuple

import numpy as np
from matplotlib.typing import ColorType

from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.present.figures.labels import name_in_words, typeset
from saddlesim.present.figures.marks import UNMATCHED, edge_mark, hollow_mark, leap_mark, unmatched_mark
from saddlesim.present.figures.palette import Palette
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.scales import scale_for
from saddlesim.present.figures.style import GUIDE_COLOUR, LineOptions, marker_size, thin_line
from saddlesim.present.figures.wrapping import wrap
from saddlesim.present.text_tables import AT_EDGE, WITH_LEAPS

# Of a panel's width: for the labels on the left alone, or for those and the settings on the right.
_SHARES_OF_LABELS = [(0.5,), (0.38, 0.22)]


class _Row(NamedTuple):
    """One series. With `over` it is at its best on the grid, as in `Result.best`."""

    label: str
    y: Estimate
    colour: ColorType
    leapt: bool
    setting: str = ""
    at_edge: bool = False
    has_unmatched: bool = False


def _row_of(panel: Panel, curve: Curve, palette: Palette) -> _Row:
    label, colour = panel.label(curve.name, curve.positions), palette.colour_of(curve.positions[0])
    leapt = bool(curve.leapt.any())
    if not curve.reduces:
        return _Row(label, Estimate(*(part[0] for part in curve.y)), colour, leapt)
    best = panel.answers.optimum(curve.positions, refine=False)
    setting = name_in_words(panel.tables, best.setting, curve.positions)
    return _Row(label, best.y.estimate(), colour, leapt, setting, bool(best.edges), bool(best.unmatched))


def _draw_row(panel: Panel, place: int, row: _Row) -> None:
    """A value beyond the axis is marked on the edge. An interval with no end runs to the edge."""
    ax, coloured = panel.ax, LineOptions(color=row.colour)
    value, low, high = row.y
    ax.axhline(place, color=GUIDE_COLOUR, alpha=0.2, linewidth=thin_line() / 2, zorder=0)
    if not np.isfinite(value):
        label, mark = ("not reached", hollow_mark(">")) if value == np.inf else ("no value", hollow_mark("X"))
        ax.plot(1, place, transform=ax.get_yaxis_transform(), **mark | coloured)
        panel.legend.add_mark(label, **mark)
        return
    if not np.isnan([low, high]).any():
        left, right = ax.get_xlim()
        ax.hlines(place, np.fmax(low, left), np.fmin(high, right), color=row.colour, linewidth=thin_line())
    dot = LineOptions(linestyle="", marker="o", markersize=marker_size())
    ax.plot(value, place, **dot | coloured)
    for applies, label, mark in (
        (row.leapt, WITH_LEAPS, dot | leap_mark()),
        (row.at_edge, AT_EDGE, edge_mark()),
        (row.has_unmatched, UNMATCHED, unmatched_mark()),
    ):
        if applies:
            ax.plot(value, place, **mark | coloured)
            panel.legend.add_mark(label, **mark)


def _set_range(panel: Panel, estimates: list[Estimate]) -> None:
    ax, values = panel.ax, np.array(estimates, float)
    ax.set_xscale(scale_for(values[:, 0], panel.request.y_scale))
    shown = values[np.isfinite(values) & ((values > 0) | (ax.get_xscale() != "log"))]
    ax.update_datalim(np.column_stack([shown, np.zeros(len(shown))]))
    ax.margins(x=0.08)
    ax.autoscale_view()
    ax.set_xlim(ax.get_xlim())


def draw_comparison(panel: Panel) -> None:
    """Draw y for each series, at its best setting if there is `over`. That setting is named on the right."""
    ax, request, tables = panel.ax, panel.request, panel.tables
    palette = Palette(tables)
    rows = [_row_of(panel, curve, palette) for curve in panel.answers.curves(panel.positions)]
    _set_range(panel, [row.y for row in rows])
    for place, row in enumerate(rows):
        _draw_row(panel, place, row)
        panel.record(
            row.label,
            np.nan,
            row.y,
            best=row.setting if request.over else None,
            at_edge=row.at_edge if request.over else None,
            with_leaps=row.leapt if tables.leapt.any() else None,
        )

    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.set_yticks(range(len(rows)), [typeset(row.label) for row in rows])
    ax.tick_params(axis="y", which="both", length=0)
    if request.over and not request.equal:
        right = ax.secondary_yaxis("right")
        right.set_yticks(range(len(rows)), [typeset(row.setting) for row in rows], color=GUIDE_COLOUR)
        right.tick_params(which="both", length=0)
        right.spines["right"].set_visible(False)
    panel.name_quantities("", panel.answers.y, request.statistic)
    ax.set_xlabel(typeset(panel.y_label))


def wrap_row_labels(panel: Panel, width: float) -> int:
    """Wrap the labels, so that the axes keep their part of so many pixels. Return the most lines in a row."""
    sides = [panel.ax, *panel.ax.child_axes]
    rooms = _SHARES_OF_LABELS[len(sides) - 1]
    most_lines = 1
    for side, share in zip(sides, rooms, strict=True):
        labels = side.get_yticklabels()
        for label in labels:
            wrap(label, share * width)
        texts = [label.get_text() for label in labels]
        side.set_yticks(range(len(texts)), texts)
        most_lines = max(most_lines, *(text.count("\n") + 1 for text in texts))
    return most_lines
