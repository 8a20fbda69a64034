"""A statistic over two swept values, with the ridge along which it is least."""

import matplotlib as mpl
import numpy as np
from matplotlib.axis import Axis
from matplotlib.colors import CenteredNorm, Colormap, LogNorm, Normalize

from saddlesim.present.figures.labels import quantity, typeset
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.points import add_fit, draw_best_places, draw_prediction
from saddlesim.present.figures.style import GUIDE_COLOUR, LineOptions, is_changed
from saddlesim.present.figures.ticks import label_log_axis

_CROSS = LineOptions(color=GUIDE_COLOUR, linestyle="", marker="x")
_RIDGE = LineOptions(color="black", linestyle="-", marker="o", markerfacecolor="white")
_RIDGE_LABEL = "least value"
_LOG_FROM_RATIO = 5  # values that span a larger factor get a logarithmic scale of colours


def _distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values in order, and the index of each value among them."""
    # Rounding joins values that a formula gives with different last digits.
    rounded = [float(f"{value:.9g}") for value in values]
    return np.unique(rounded, return_inverse=True)


def _edges(centres: np.ndarray, axis: Axis) -> np.ndarray:
    """The edges of the tiles along one axis, midway between their centres on its scale."""
    scale = axis.get_transform()
    places = scale.transform(centres)
    if len(places) == 1:
        before, after = places[0] - 1, places[0] + 1
    else:
        before, after = 2 * places[0] - places[1], 2 * places[-1] - places[-2]
    padded = np.r_[before, places, after]
    return scale.inverted().transform((padded[1:] + padded[:-1]) / 2)


def _colour_scale(values: np.ndarray) -> tuple[Normalize, Colormap]:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (1.0, 1.0)
    if low < 0 < high:
        return CenteredNorm(0, max(-low, high)), mpl.colormaps["RdBu_r"]
    colormap = mpl.colormaps[mpl.rcParams["image.cmap"] if is_changed("image.cmap") else "viridis_r"]
    is_wide = low > 0 and high > _LOG_FROM_RATIO * low
    return (LogNorm(low, high) if is_wide else Normalize(low, high)), colormap


def _draw_tiles(panel: Panel, x_edges: np.ndarray, y_edges: np.ndarray, grid: np.ndarray) -> None:
    """All panels of a request share one scale of colours."""
    all_values, _, _ = panel.answers.exact(panel.answers.y, panel.all_positions)
    norm, colormap = _colour_scale(all_values)
    panel.ax.pcolormesh(x_edges, y_edges, np.ma.masked_invalid(grid), norm=norm, cmap=colormap, rasterized=True)


def add_colour_bar(panels: list[Panel]) -> None:
    """One for all the heatmaps of a request."""
    tiled = [panel for panel in panels if panel.ax.collections]
    if not tiled:
        return
    first, mesh = tiled[0], tiled[0].ax.collections[0]
    bar = first.ax.figure.colorbar(mesh, ax=[panel.ax for panel in panels], label=typeset(first.y_label), pad=0.03)
    if isinstance(mesh.norm, LogNorm):
        label_log_axis(bar.ax.yaxis)


def _draw_ridge(panel: Panel) -> None:
    (curve,) = panel.answers.curves(panel.positions)
    if panel.request.fit is not False:
        draw_best_places(panel, _RIDGE_LABEL, curve, _RIDGE)
        add_fit(panel, _RIDGE_LABEL, curve)
        if np.isfinite(curve.best[0]).any():
            panel.legend.add_series(_RIDGE_LABEL, **_RIDGE)
    draw_prediction(panel, curve, _RIDGE["color"])


def draw_heatmap(panel: Panel) -> None:
    """Draw y as a colour, with x across and `over` up."""
    request, answers, ax = panel.request, panel.answers, panel.ax
    assert request.x and request.over
    x = answers.numbers(request.x, panel.positions)
    over = answers.numbers(request.tuned[0], panel.positions)
    placed = np.isfinite(x) & np.isfinite(over)
    if not placed.any():
        panel.write_note("These cells do not\nuse both variables")
        return
    x, over = x[placed], over[placed]
    estimates = answers.exact(answers.y, panel.positions[placed])
    panel.record(panel.label({}, panel.positions), x, estimates, over=over)
    panel.scale_axes(x, over, y_is_swept=True)
    shown = ((x > 0) | (ax.get_xscale() != "log")) & ((over > 0) | (ax.get_yscale() != "log"))
    if not shown.any():
        return
    x, over, values = x[shown], over[shown], estimates.value[shown]

    x_centres, grid_columns = _distinct(x)
    y_centres, grid_rows = _distinct(over)
    grid = np.full((len(y_centres), len(x_centres)), np.nan)
    grid[grid_rows, grid_columns] = values
    x_edges = _edges(x_centres, ax.xaxis)
    y_edges = _edges(y_centres, ax.yaxis)
    _draw_tiles(panel, x_edges, y_edges, grid)

    infinite = np.isinf(values)
    if infinite.any():
        ax.plot(x[infinite], over[infinite], **_CROSS)
        panel.legend.add_mark("not reached" if panel.shows_time else "diverged", **_CROSS)
    if request.fit is not False or request.predicted:
        _draw_ridge(panel)
    ax.set_xlim(x_edges[0], x_edges[-1])
    ax.set_ylim(y_edges[0], y_edges[-1])
    ax.grid(False)
    panel.name_quantities(request.x, answers.y, request.statistic)
    ax.set_xlabel(typeset(panel.x_label))
    ax.set_ylabel(typeset(request.over_label or quantity(panel.tables, request.tuned[0])))
