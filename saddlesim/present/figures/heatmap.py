"""A statistic over two swept values, with the ridge along which it is least."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import CenteredNorm, Colormap, LogNorm, Normalize

from saddlesim.present.figures.labels import axis_label, label_log_axis, with_slope
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.points import draw_best_places, draw_prediction
from saddlesim.present.figures.style import LineOptions

_CROSS = LineOptions(color="0.4", linestyle="", marker="x")
_RIDGE = LineOptions(color="black", linestyle="-", marker="o", markerfacecolor="white")
_LOG_FROM_RATIO = 5  # values that span a larger factor get a logarithmic scale of colours


def _distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values in order, and the index of each value among them."""
    # Rounding joins values that a formula gives with different last digits.
    rounded = [float(f"{value:.9g}") for value in values]
    return np.unique(rounded, return_inverse=True)


def _edges(centres: np.ndarray, scale: str) -> np.ndarray:
    """The edges of the tiles along one axis, midway between their centres."""
    if scale == "log":
        return np.exp(_edges(np.log(centres), "linear"))
    if len(centres) == 1:
        before, after = centres[0] - 1, centres[0] + 1
    else:
        before, after = 2 * centres[0] - centres[1], 2 * centres[-1] - centres[-2]
    padded = np.r_[before, centres, after]
    return (padded[1:] + padded[:-1]) / 2


def _colour_scale(values: np.ndarray) -> tuple[Normalize, Colormap]:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (1.0, 1.0)
    if low < 0 < high:
        return CenteredNorm(0, max(-low, high)), colormaps["RdBu_r"]
    if low > 0 and high > _LOG_FROM_RATIO * low:
        return LogNorm(low, high), colormaps["viridis_r"]
    return Normalize(low, high), colormaps["viridis_r"]


def _draw_tiles(panel: Panel, x_edges: np.ndarray, y_edges: np.ndarray, grid: np.ndarray) -> None:
    """All panels of a request share one scale of colours."""
    request, answers, ax = panel.request, panel.answers, panel.ax
    all_values, _, _ = answers.exact(answers.y, panel.all_positions)
    norm, colormap = _colour_scale(all_values)
    mesh = ax.pcolormesh(x_edges, y_edges, np.ma.masked_invalid(grid), norm=norm, cmap=colormap, rasterized=True)
    bar = ax.figure.colorbar(mesh, ax=ax, label=axis_label(request.y_label, answers.y, request.statistic))
    if isinstance(norm, LogNorm):
        label_log_axis(bar.ax.yaxis)


def _draw_ridge(panel: Panel) -> None:
    (curve,) = panel.answers.curves(panel.positions)
    if panel.request.fit is not False:
        draw_best_places(panel, curve, _RIDGE)
        if np.isfinite(curve.best[0]).any():
            panel.legend.add_series(with_slope("least value", curve.ridge_slope()), **_RIDGE)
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
    values, _, _ = answers.exact(answers.y, panel.positions[placed])

    x_centres, grid_columns = _distinct(x)
    y_centres, grid_rows = _distinct(over)
    grid = np.full((len(y_centres), len(x_centres)), np.nan)
    grid[grid_rows, grid_columns] = values
    panel.scale_axes(x_centres, y_centres)
    x_edges = _edges(x_centres, ax.get_xscale())
    y_edges = _edges(y_centres, ax.get_yscale())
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
    ax.set_xlabel(axis_label(request.x_label, request.x))
    ax.set_ylabel(axis_label(request.over_label, request.tuned[0]))
