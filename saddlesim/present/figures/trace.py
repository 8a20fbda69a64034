"""A traced quantity against the step number."""

import numpy as np

from saddlesim.analysis.bands import band
from saddlesim.present.figures.panel import Panel, scale_for
from saddlesim.present.figures.style import BAND_ALPHA
from saddlesim.scenario.section import Scale
from saddlesim.storage import columns


def _step_scale(panel: Panel) -> Scale:
    """The scale that the request chose, or else the one on which the traced steps were spaced."""
    if panel.request.x_scale:
        return panel.request.x_scale
    trace = panel.tables.scenario["trace"] or {}
    return "linear" if trace.get("scale") == "linear" else "log"


def draw_trace(panel: Panel) -> None:
    """Draw the median over each cell's traced runs, with the middle half of them as a band."""
    request, ax = panel.request, panel.ax
    y = request.y or columns.F
    step_scale = _step_scale(panel)
    medians = []
    for label, position, style in panel.each_cell():
        steps, quartiles = band(panel.tables, position, y, (0.25, 0.5, 0.75))
        half_diverged = np.isinf(quartiles[1]).any()
        shown = steps > 0 if step_scale == "log" else np.full(len(steps), True)
        steps = steps[shown]
        low, median, high = (np.where(np.isfinite(quartile), quartile, np.nan)[shown] for quartile in quartiles)
        ax.plot(steps, median, **style)
        ax.fill_between(steps, low, high, color=style["color"], alpha=BAND_ALPHA, linewidth=0)
        panel.legend.add_series(label, **style)
        medians.append(median)
        if half_diverged and np.isfinite(median).any():
            last = np.flatnonzero(np.isfinite(median))[-1]
            ax.plot(steps[last], median[last], marker="x", color=style["color"], markersize=6)
            panel.legend.add_mark("half have diverged", marker="x", linestyle="")
        if request.predicted:
            _, (predicted,) = band(panel.tables, position, request.predicted, [0.5])
            panel.draw_predicted(steps, predicted[shown], style["color"])
    panel.legend.add_mark("middle half of the runs", linewidth=6, alpha=0.25)
    ax.set_xscale(step_scale)
    ax.set_yscale(scale_for(np.concatenate(medians), request.y_scale))
    panel.label_axes(columns.STEP, y, "median")
