"""The exponent through each three neighbouring points, which shows where a power law sets in."""

import numpy as np

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.present.figures.marks import reference_line
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.points import (
    add_reference_to_legend,
    draw_points,
    keep_in_view,
    mark_edges,
    mark_leaps,
)


def _local_slopes(curve: Curve) -> Estimate:
    return curve.draws.map(lambda draws: fits.local_slopes(curve.x_draws, draws)[1]).estimate()


def draw_slopes(panel: Panel) -> None:
    """Draw the local slope of log y against log x, for each series."""
    request = panel.request
    assert request.x
    panel.ax.set_xscale(request.x_scale or "log")
    panel.ax.set_yscale(request.y_scale or "linear")
    for label, curve, style in panel.styled_curves():
        keep_in_view(panel, curve.x[curve.x > 0])
        x, slopes = curve.x[1:-1], _local_slopes(curve)
        draw_points(panel, x, slopes, style)
        at_edge = curve.at_edge[:-2] | curve.at_edge[1:-1] | curve.at_edge[2:]  # a slope rests on three points
        mark_edges(panel, x[at_edge], slopes.value[at_edge], style["color"])
        leapt = curve.leapt[:-2] | curve.leapt[1:-1] | curve.leapt[2:]
        mark_leaps(panel, x[leapt], slopes.value[leapt], style)
        panel.legend.add_series(label, **style)
        predicted = None
        if request.predicted:
            values = panel.answers.numbers(request.predicted, curve.first_cells)
            _, (predicted,) = fits.local_slopes(curve.x, values[np.newaxis])
            panel.draw_predicted(x, predicted, style["color"])
        panel.record(label, x, slopes, predicted=predicted)
    if request.slope is not None:
        panel.ax.axhline(request.slope, **reference_line())
        add_reference_to_legend(panel)
    panel.label_axes(request.x, "local slope")
