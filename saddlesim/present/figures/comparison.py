"""One row for each series, with its statistic across: which method or setting does best."""

import numpy as np

from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.present.figures.labels import name_in_words, typeset
from saddlesim.present.figures.marks import edge_mark, hollow_mark, leap_mark
from saddlesim.present.figures.palette import Palette
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.scales import scale_for
from saddlesim.present.figures.style import GUIDE_COLOUR, LineOptions, marker_size, thin_line
from saddlesim.present.figures.wrapping import wrap
from saddlesim.present.text_tables import AT_EDGE, WITH_LEAPS

# Of a panel's width: for the labels on the left alone, or for those and the settings on the right.
_SHARES_OF_LABELS = [(0.5,), (0.38, 0.22)]


def _measure(panel: Panel, curve: Curve) -> tuple[Estimate, dict[str, object], bool]:
    """y, the best setting, and whether that is at the edge of its grid. As in `Result.best`, it is on the grid."""
    if not curve.reduces:
        return Estimate(*(part[0] for part in curve.y)), {}, False
    optimum = panel.answers.optimum(curve.positions, refine=False)
    return optimum.y.estimate(), optimum.setting, bool(optimum.edges)


def _draw_row(panel: Panel, row: int, y: Estimate, style: LineOptions) -> None:
    """A value beyond the axis is marked on the edge. An interval with no end runs to the edge."""
    ax = panel.ax
    value, low, high = y
    if not np.isfinite(value):
        label = "not reached" if value == np.inf else "no value"
        mark = hollow_mark(">" if value == np.inf else "X")
        ax.plot(1, row, transform=ax.get_yaxis_transform(), **mark | LineOptions(color=style["color"]))
        panel.legend.add_mark(label, **mark)
        return
    if not np.isnan([low, high]).any():
        left, right = ax.get_xlim()
        ax.hlines(row, np.fmax(low, left), np.fmin(high, right), color=style["color"], linewidth=thin_line())
    ax.plot(value, row, **style)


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
    curves = panel.answers.curves(panel.positions)
    labels = [panel.label(curve.name, curve.positions) for curve in curves]
    measured = [_measure(panel, curve) for curve in curves]
    settings = [
        name_in_words(tables, setting, curve.positions) for curve, (_, setting, _) in zip(curves, measured, strict=True)
    ]
    _set_range(panel, [y for y, _, _ in measured])

    for row, (curve, (y, _, at_edge)) in enumerate(zip(curves, measured, strict=True)):
        colour = palette.colour_of(curve.positions[0])
        style = LineOptions(color=colour, linestyle="", marker="o", markersize=marker_size())
        leapt = bool(curve.leapt.any())
        ax.axhline(row, color=GUIDE_COLOUR, alpha=0.2, linewidth=thin_line() / 2, zorder=0)
        _draw_row(panel, row, y, style | leap_mark() if leapt else style)
        if leapt:
            panel.legend.add_mark(WITH_LEAPS, **leap_mark() | LineOptions(marker="o"))
        if at_edge:
            ax.plot(y.value, row, **edge_mark() | LineOptions(color=colour))
            panel.legend.add_mark(AT_EDGE, **edge_mark())
        panel.record(
            labels[row],
            np.nan,
            y,
            best=settings[row] if request.over else None,
            at_edge=at_edge if request.over else None,
            with_leaps=leapt if tables.leapt.any() else None,
        )

    ax.set_ylim(len(curves) - 0.4, -0.6)
    ax.set_yticks(range(len(curves)), [typeset(label) for label in labels])
    ax.tick_params(axis="y", which="both", length=0)
    if request.over and not request.equal:
        right = ax.secondary_yaxis("right")
        right.set_yticks(range(len(curves)), [typeset(setting) for setting in settings], color=GUIDE_COLOUR)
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
