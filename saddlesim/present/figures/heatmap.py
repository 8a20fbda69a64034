"""A statistic over two swept values, with the ridge along which it is least."""

import numpy as np
from matplotlib import colormaps, colors

from saddlesim.analysis.resampling import estimate
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.scaling import draw_points, draw_prediction, exponent_text
from saddlesim.present.figures.style import label_log_axis, symbols, text


def _edges(centres: np.ndarray, scale: str) -> np.ndarray:
    places = np.log(centres) if scale == "log" else centres
    padded = np.pad(places, 1, "reflect", reflect_type="odd") if len(places) > 1 else places + np.array([-1, 0, 1])
    edges = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if scale == "log" else edges


def _norm(values: np.ndarray) -> tuple[colors.Normalize, str]:
    """One scale for all of a figure's panels."""
    finite = values[np.isfinite(values)] if np.isfinite(values).any() else np.ones(1)
    low, high = finite.min(), finite.max()
    if low < 0 < high:
        return colors.CenteredNorm(0, max(-low, high)), "RdBu_r"
    return (colors.LogNorm if high > 5 * low > 0 else colors.Normalize)(low, high), "viridis_r"


def heatmap(panel: Panel) -> None:
    figure, answers, ax = panel.figure, panel.answers, panel.ax
    assert figure.x and figure.over
    x, over = (answers.numbers(formula, panel.positions) for formula in (figure.x, figure.over))
    placed = np.isfinite(x + over)
    if not placed.any():
        return panel.say("These cells do not\nuse both variables")
    values = answers.exact(answers.y, panel.positions[placed])[0]
    # Rounding joins values that a formula gives with different last digits.
    (across, columns), (up, rows) = (
        np.unique([float(f"{v:.9g}") for v in axis[placed]], return_inverse=True) for axis in (x, over)
    )
    grid = np.full((len(up), len(across)), np.nan)
    grid[rows, columns] = values
    panel.scale_axes(across, up)
    edges = _edges(across, ax.get_xscale()), _edges(up, ax.get_yscale())
    norm, shades = _norm(answers.exact(answers.y, panel.all_positions)[0])
    mesh = ax.pcolormesh(*edges, np.ma.masked_invalid(grid), norm=norm, cmap=colormaps[shades], rasterized=True)
    bar = ax.figure.colorbar(
        mesh, ax=ax, label=text(figure.y_label) if figure.y_label else f"{figure.statistic} {symbols(answers.y)}"
    )
    if isinstance(norm, colors.LogNorm):
        label_log_axis(bar.ax.yaxis)
    if np.isinf(values).any():
        cross = {"linestyle": "", "marker": "x", "color": "0.4"}
        ax.plot(x[placed][np.isinf(values)], over[placed][np.isinf(values)], **cross)  # type: ignore[arg-type]
        panel.explain_mark("not reached" if panel.shows_time else "diverged", **cross)
    if figure.fit is not False:
        (curve,) = answers.curves(panel.positions)
        if np.isfinite(curve.best[0]).any():
            style = {"color": "black", "marker": "o", "markerfacecolor": "white", "linestyle": "-"}
            draw_points(panel, curve.x, estimate(curve.best), style)
            panel.explain("least value" + exponent_text(curve.x, curve.best), **style)
        draw_prediction(panel, curve, "black")
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    ax.grid(False)
    panel.label_axes(figure.x, figure.over)
    ax.set_ylabel(text(figure.over_label) if figure.over_label else symbols(figure.over))
    return None
