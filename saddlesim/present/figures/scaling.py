"""A statistic against a swept value, with a fitted power law and marks for unfinished runs."""

import numpy as np

from saddlesim.analysis.curves import Curve
from saddlesim.analysis.samples import is_per_run
from saddlesim.present.figures.marks import UNMATCHED, hollow_mark, unfinished_mark, unmatched_mark
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.points import (
    add_fit,
    draw_points,
    draw_prediction,
    draw_reference,
    keep_in_view,
    mark_edges,
    mark_leaps,
    record_curve,
)
from saddlesim.present.figures.style import LineOptions, thin_line
from saddlesim.storage import columns

AT_START = "met at the start"

_BOTTOM, _TOP = 0.0, 1.0  # as shares of the panel's height


def _draw_on_edge(panel: Panel, x: np.ndarray, edge: float, style: LineOptions) -> None:
    panel.ax.plot(x, np.full(len(x), edge), transform=panel.ax.get_xaxis_transform(), **style)


def _mark_infinite(panel: Panel, curve: Curve, style: LineOptions) -> None:
    """An infinite time is marked at its budget, and any other infinite value on the top edge."""
    infinite = curve.y[0] == np.inf
    diverged_runs = panel.answers.samples(f"{columns.STATUS} == '{columns.DIVERGED}'", curve.first_cells)
    diverged = np.array([runs.mean() >= 0.5 for runs in diverged_runs])
    unfinished_label = "not reached" if panel.shows_time else "unfinished"
    for points, marker, label in (
        (infinite & diverged, "X", "diverged"),
        (infinite & ~diverged, "^", unfinished_label),
    ):
        if not points.any():
            continue
        in_legend = hollow_mark(marker)
        drawn = in_legend | LineOptions(color=style["color"], markersize=1.6 * style["markersize"])
        if panel.shows_time:
            panel.ax.plot(curve.x[points], panel.budgets[curve.first_cells][points], **drawn)
        else:
            _draw_on_edge(panel, curve.x[points], _TOP, drawn)
        panel.legend.add_mark(label, **in_legend)


def _mark_below_log_axis(panel: Panel, curve: Curve, style: LineOptions) -> None:
    points = curve.y[0] <= 0
    if points.any() and panel.ax.get_yscale() == "log":
        mark = hollow_mark("v")
        _draw_on_edge(panel, curve.x[points], _BOTTOM, mark | LineOptions(color=style["color"]))
        panel.legend.add_mark(AT_START if panel.shows_time else "zero or less", **mark)


def _mark_partly_finished(panel: Panel, curve: Curve, style: LineOptions) -> None:
    value = curve.y[0]
    samples = panel.answers.samples(panel.answers.y, curve.first_cells)
    points = np.isfinite(value) & np.array([np.isinf(sample).any() for sample in samples])
    if points.any():
        panel.ax.plot(curve.x[points], value[points], **unfinished_mark() | LineOptions(color=style["color"]))
        panel.legend.add_mark("some runs unfinished", **unfinished_mark())


def _mark_unmatched(panel: Panel, curve: Curve, style: LineOptions) -> None:
    points = np.array([bool(optimum.unmatched) for optimum in curve.optima])
    if points.any():
        panel.ax.plot(curve.x[points], curve.y.value[points], **unmatched_mark() | LineOptions(color=style["color"]))
        panel.legend.add_mark(UNMATCHED, **unmatched_mark())


def _draw_level(panel: Panel, curve: Curve, style: LineOptions) -> None:
    """A series that does not use x is the same at every x."""
    for value, low, high in zip(*curve.y, strict=True):
        if np.isfinite(value):
            panel.ax.axhline(value, color=style["color"])
        if np.isfinite(low) and np.isfinite(high):
            panel.ax.axhspan(low, high, color=style["color"], alpha=0.15, linewidth=0)


def _draw_curve(panel: Panel, label: str, curve: Curve, style: LineOptions) -> None:
    x_formula = panel.request.x
    if x_formula and np.isnan(curve.x).all() and not is_per_run(panel.tables, x_formula):
        _draw_level(panel, curve, style)
        record_curve(panel, label, curve, curve.y)
        return
    # A point that is reduced over several cells has no one budget, and no one set of runs.
    capped = panel.shows_time and not curve.reduces
    draw_points(panel, curve.x, curve.y, style, panel.budgets[curve.first_cells] if capped else None)
    left, right = None, None
    if x_formula and is_per_run(panel.tables, x_formula):
        _, left, right = panel.answers.exact(x_formula, curve.first_cells)
        heights = np.where(np.isfinite(curve.y[0]), curve.y[0], np.nan)
        panel.ax.hlines(heights, left, right, color=style["color"], linewidth=thin_line())
    record_curve(panel, label, curve, curve.y, x_low=left, x_high=right)
    mark_edges(panel, curve.x[curve.at_edge], curve.y[0][curve.at_edge], style["color"])
    mark_leaps(panel, curve.x[curve.leapt], curve.y[0][curve.leapt], style)
    _mark_infinite(panel, curve, style)
    _mark_below_log_axis(panel, curve, style)
    if curve.reduces:
        _mark_unmatched(panel, curve, style)
    else:
        _mark_partly_finished(panel, curve, style)
    draw_prediction(panel, curve, style["color"])


def _note_if_empty(panel: Panel, y: np.ndarray) -> None:
    if np.isfinite(y).any():
        if panel.shows_time and (y == 0).all():
            panel.write_note("The start already meets the rule:\nthe median run takes 0 steps")
    elif panel.shows_time and np.isinf(y).any():
        panel.write_note("No median was reached\nwithin max_steps")
    else:
        panel.write_note("No cell has a finite value")


def draw_scaling(panel: Panel) -> None:
    """Draw y against x for each series."""
    request = panel.request
    assert request.x
    curves = panel.styled_curves()
    x = np.concatenate([curve.x for _, curve, _ in curves])
    y = np.concatenate([curve.y[0] for _, curve, _ in curves])
    # Times get a logarithmic axis even if some are 0, so the budgets choose their scale.
    panel.scale_axes(x, panel.budgets if panel.shows_time else y, y_is_swept=False)
    keep_in_view(panel, x[np.isfinite(x)])
    if panel.shows_time and not (y > 0).any():
        panel.ax.set_ylim(1, max(panel.budgets.max(), 10))
    for label, curve, style in curves:
        _draw_curve(panel, label, curve, style)
        if panel.ax.get_xscale() == panel.ax.get_yscale() == "log":
            add_fit(panel, label, curve)
        panel.legend.add_series(label, **style)
    draw_reference(panel, x, y)
    _note_if_empty(panel, y)
    panel.label_axes(request.x, panel.answers.y, request.statistic)
