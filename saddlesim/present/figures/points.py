"""Points with intervals against a swept value, and the lines that they are compared with."""

import numpy as np
from matplotlib.typing import ColorType

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Curve
from saddlesim.analysis.power_laws import asks_for_fit, fit_of
from saddlesim.present.figures.marks import edge_mark, leap_mark, reference_line
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.style import LineOptions, thin_line
from saddlesim.present.text_tables import AT_EDGE, WITH_LEAPS

_REFERENCE_LIFT = 1.8  # the factor by which the reference line clears the points


def draw_points(
    panel: Panel, x: np.ndarray, y: Estimate, style: LineOptions, budgets: np.ndarray | None = None
) -> None:
    """Draw the finite estimates, each with its interval.

    An interval with no upper end reaches up to its budget, if `budgets` are given. Any other end that
    the axis cannot hold is left off.
    """
    finite = np.isfinite(y[0])
    value, low, high = (np.where(finite, part, np.nan) for part in y)
    open_end = value if budgets is None else np.maximum(budgets, value)
    high = np.where(np.isfinite(high), high, open_end)
    floor = 0 if panel.ax.get_yscale() == "log" else -np.inf
    low = np.where(low > floor, low, value)
    panel.ax.vlines(x, low, high, color=style["color"], linewidth=thin_line())
    panel.ax.plot(x, np.where(value > floor, value, np.nan), **style)


def mark_edges(panel: Panel, x: np.ndarray, y: np.ndarray, colour: ColorType) -> None:
    """Put a square around these points, which rest on a best value at an end of its grid."""
    if np.isfinite(y).any():
        panel.ax.plot(x, y, **edge_mark() | LineOptions(color=colour))
        panel.legend.add_mark(AT_EDGE, **edge_mark())


def mark_leaps(panel: Panel, x: np.ndarray, y: np.ndarray, style: LineOptions) -> None:
    """Make these points of a series hollow, since they rest on cells that leapt."""
    if np.isfinite(y).any():
        panel.ax.plot(x, y, **style | leap_mark())
        panel.legend.add_mark(WITH_LEAPS, **leap_mark() | LineOptions(marker="o"))


def record_curve(panel: Panel, label: str, curve: Curve, y: Estimate, **more: np.ndarray | None) -> None:
    """Keep a curve's points, with its prediction and whichever flags can apply."""
    panel.record(
        label,
        curve.x,
        y,
        **more,
        predicted=_predicted(panel, curve),
        at_edge=curve.at_edge if curve.reduces else None,
        with_leaps=curve.leapt if panel.tables.leapt.any() else None,
    )


def add_fit(panel: Panel, label: str, curve: Curve) -> None:
    """Fit a power law to a series, if the figure asks for one, for the legend to give."""
    if asks_for_fit(panel.tables, panel.request) and (fit := fit_of(panel.request, curve)):
        panel.legend.fits[label] = fit


def draw_best_places(panel: Panel, label: str, curve: Curve, style: LineOptions) -> None:
    """Draw the best value of `over` at each x. Those at an end of the grid are only marked."""
    (variable,) = panel.request.tuned
    draw_points(panel, curve.x, curve.best_place, style)
    at_edge = [optimum.setting[variable] for optimum in curve.optima if optimum.edges]
    mark_edges(panel, curve.x[curve.at_edge], np.array(at_edge, float), style["color"])
    place, low, high = curve.best_place
    drawn = np.array(place)
    drawn[curve.at_edge] = at_edge
    record_curve(panel, label, curve, Estimate(drawn, low, high))


def keep_in_view(panel: Panel, x: np.ndarray) -> None:
    """Stretch the x axis over these values, whether or not a point is drawn at each."""
    panel.ax.update_datalim(np.column_stack([x, np.full(len(x), 0.5)]), updatey=False)


def _predicted(panel: Panel, curve: Curve) -> np.ndarray | None:
    return panel.answers.numbers(panel.request.predicted, curve.first_cells) if panel.request.predicted else None


def draw_prediction(panel: Panel, curve: Curve, colour: ColorType) -> None:
    """Draw the request's `predicted` formula, if it has one, at the curve's points."""
    if (predicted := _predicted(panel, curve)) is not None:
        panel.draw_predicted(curve.x, predicted, colour)


def add_reference_to_legend(panel: Panel) -> None:
    label = panel.request.slope_label or f"slope {panel.request.slope:.3g}".replace("-", "−")
    panel.legend.add_mark(label, **reference_line())


def draw_reference(panel: Panel, x: np.ndarray, y: np.ndarray) -> None:
    """Draw a power law with the request's `slope`, if it has one, just above these points."""
    slope = panel.request.slope
    usable = np.isfinite(fits.log(x)) & np.isfinite(fits.log(y))
    if slope is None or not usable.any():
        return
    x, y = x[usable], y[usable]
    ends = np.array([x.min(), x.max()])
    factor = _REFERENCE_LIFT * np.max(y / x**slope)
    panel.ax.plot(ends, factor * ends**slope, **reference_line())
    add_reference_to_legend(panel)
