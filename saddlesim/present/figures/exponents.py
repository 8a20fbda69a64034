"""The fitted exponent of y against x, for each value of another variable."""

import numpy as np

from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.analysis.defaults import are_decay_rates
from saddlesim.analysis.grouping import grouped, series
from saddlesim.present.figures.palette import Palette
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.points import draw_points, mark_leaps
from saddlesim.present.figures.scales import set_swept_scale
from saddlesim.present.figures.style import LineOptions, ink, marker_size


def draw_exponents(panel: Panel) -> None:
    """Draw one point for each value of `along`, for each series. A fit with an unreached point is left out."""
    request, answers = panel.request, panel.answers
    assert request.x and request.along
    along = answers.numbers(request.along, panel.positions)
    set_swept_scale(panel.ax, panel.ax.xaxis, along, request.x_scale or (None if are_decay_rates(along) else "linear"))
    panel.ax.set_yscale(request.y_scale or "linear")
    subsets = series(panel.tables, panel.positions, request.x, request.along)
    styles = Palette(panel.tables).styles([name for name, _ in subsets], [cells[0] for _, cells in subsets])
    for (name, cells), style in zip(subsets, styles, strict=True):
        curves = [Curve(answers, name, members) for _, members in grouped(panel.tables, cells, [request.along])]
        curves.sort(key=lambda curve: answers.numbers(request.along, curve.positions)[0])
        firsts = np.array([curve.positions[0] for curve in curves])
        places = answers.numbers(request.along, firsts)
        slopes = Estimate(*np.array([curve.slope(through_all=True) for curve in curves]).T)
        draw_points(panel, places, slopes, style)
        leapt = np.array([curve.leapt.any() for curve in curves])
        mark_leaps(panel, places[leapt], slopes.value[leapt], style)
        label = panel.label(name, cells)
        is_drawn = (np.isfinite(places) & np.isfinite(slopes.value)).any()
        panel.legend.add_series(label if is_drawn else f"{label} (no exponent)", **style)
        predicted = answers.numbers(request.predicted, firsts) if request.predicted else None
        if predicted is not None:
            panel.draw_predicted(places, predicted, style["color"])
        panel.record(label, places, slopes, predicted=predicted)
    star = LineOptions(linestyle="", marker="*", markersize=marker_size(2.2), color=ink())
    for label, place in request.marks.items():
        panel.ax.plot(*place, **star)
        panel.legend.add_mark(label, **star)
    panel.label_axes(request.along, f"exponent of {request.x}")
