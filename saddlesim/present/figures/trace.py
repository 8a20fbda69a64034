"""A traced quantity against the step number."""

import numpy as np
from matplotlib.typing import LineStyleType

from saddlesim.analysis.bands import band
from saddlesim.errors import InputError
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.scales import scale_for
from saddlesim.present.figures.style import BAND_ALPHA, LineOptions, marker_size
from saddlesim.scenario.section import Scale
from saddlesim.storage import columns

# Plain dashes are for predictions.
_LINES_OF_ENTRIES: tuple[LineStyleType, ...] = ("-", ":", "-.", (0, (4, 1, 1, 1, 1, 1)))


def _step_scale(panel: Panel) -> Scale:
    """The scale that the request chose, or else the one on which the traced steps were spaced."""
    if panel.request.x_scale:
        return panel.request.x_scale
    trace = panel.tables.scenario["trace"] or {}
    return "linear" if trace.get("scale") == "linear" else "log"


def _draw_band(panel: Panel, steps: np.ndarray, quartiles: list[np.ndarray], style: LineOptions) -> np.ndarray:
    """Returns the median, as it is drawn."""
    low, median, high = (np.where(np.isfinite(quartile), quartile, np.nan) for quartile in quartiles)
    panel.ax.plot(steps, median, **style)
    panel.ax.fill_between(steps, low, high, color=style["color"], alpha=BAND_ALPHA, linewidth=0)
    if (low < high).any():
        panel.legend.add_mark("middle half of the runs", linewidth=marker_size(1.4), alpha=0.25)
    if np.isinf(quartiles[1]).any() and np.isfinite(median).any():
        last = np.flatnonzero(np.isfinite(median))[-1]
        panel.ax.plot(steps[last], median[last], marker="x", color=style["color"], markersize=marker_size(1.5))
        panel.legend.add_mark("half have diverged", marker="x", linestyle="")
    return median


def draw_trace(panel: Panel) -> None:
    """Draw the median over each cell's traced runs, with the middle half of them as a band.

    Each entry of a short vector has its own style of line.
    """
    request, ax = panel.request, panel.ax
    y = request.y or columns.F
    step_scale = _step_scale(panel)
    medians = []
    for label, position, style in panel.each_cell():
        steps, quartiles = band(panel.tables, position, y, (0.25, 0.5, 0.75))
        shown = steps > 0 if step_scale == "log" else np.full(len(steps), True)
        entries = quartiles[0].shape[1]
        if entries > len(_LINES_OF_ENTRIES):
            raise InputError(f"y: {y} has {entries} entries, too many to draw; choose one, as in optimizer.v[1]")
        for entry, line in enumerate(_LINES_OF_ENTRIES[:entries]):
            own_style = style if entries == 1 else style | LineOptions(linestyle=line)
            low, median, high = (quartile[shown, entry] for quartile in quartiles)
            medians.append(_draw_band(panel, steps[shown], [low, median, high], own_style))
            panel.record(label, steps[shown], median, q25=low, q75=high, entry=entry + 1 if entries > 1 else None)
            if entries > 1:
                panel.legend.add_mark(f"entry {entry + 1}", linestyle=line)
        panel.legend.add_series(label, **style)
        if request.predicted:
            _, (predicted,) = band(panel.tables, position, request.predicted, [0.5])
            for of_entry in predicted[shown].T:
                panel.draw_predicted(steps[shown], of_entry, style["color"])
                panel.record(f"{label}, predicted", steps[shown], of_entry)
    ax.set_xscale(step_scale)
    ax.set_yscale(scale_for(np.concatenate(medians), request.y_scale))
    panel.label_axes(columns.STEP, y, "median")
