"""Paths over the contours of f, in the plane of the first and last coordinates."""

from typing import Any

import numpy as np

from saddlesim.analysis.bands import paths
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.style import GUIDE_COLOUR, LineOptions, ink, marker_size, paper, thin_line
from saddlesim.storage import columns
from saddlesim.wording import counted

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# The quantiles of f at which contours lie. They crowd towards the low values, where the runs go.
_CONTOUR_QUANTILES = np.linspace(0.1, 0.97, 14) ** 2
_MOST_PATHS = 16  # for each cell
_FARTHEST = 1e100  # beyond this, a diverging run would overflow Matplotlib's arithmetic


def axis_names(panel: Panel) -> tuple[str, str]:
    """The names of the first and last coordinates."""
    d = panel.tables.cells[columns.D].iloc[panel.positions[0]]
    return "x₁", f"x{d}".translate(_SUBSCRIPTS)


def paths_in_plane(panel: Panel, position: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One cell's traced steps, and its first and its last coordinate, each by run and step."""
    steps, x = paths(panel.tables, position)
    return steps, x[:, :, 0], x[:, :, -1]


def draw_contours(panel: Panel) -> None:
    """Label the plane, and draw the contours of the panel's first cell if they were saved."""
    tables, ax = panel.tables, panel.ax
    panel.label_axes(*axis_names(panel))
    ax.grid(False)
    if tables.contours is None:
        return
    of_first_cell = tables.contours[columns.CELL].to_numpy() == tables.cells.index[panel.positions[0]]
    for grid in tables.contours.filter(of_first_cell).to_pylist():
        across, up = grid[columns.ACROSS], grid[columns.UP]
        f = np.reshape(grid[columns.F], (len(up), len(across)))
        finite = f[np.isfinite(f)]
        levels = np.unique(np.quantile(finite, _CONTOUR_QUANTILES)) if len(finite) else np.empty(0)
        if len(levels) > 1:
            masked = np.ma.masked_invalid(f)
            pen: dict[str, Any] = {
                "colors": GUIDE_COLOUR,
                "alpha": 0.4,
                "linewidths": thin_line() / 1.5,
                "linestyles": "solid",
            }
            ax.contour(across, up, masked, levels=levels, zorder=1, **pen)
        ax.set_xlim(across[0], across[-1])
        ax.set_ylim(up[0], up[-1])


def _drawable(coordinate: np.ndarray) -> np.ndarray:
    return np.where(abs(coordinate) < _FARTHEST, coordinate, np.nan)[:_MOST_PATHS]


def draw_paths(panel: Panel) -> None:
    """Draw the traced paths of each cell over the contours, with their starts and last iterates."""
    draw_contours(panel)
    dot = LineOptions(linestyle="", markeredgecolor=ink(), markeredgewidth=thin_line(), zorder=3)
    start = dot | LineOptions(color=paper(), marker="*", markersize=marker_size(2.2))
    last_iterate = dot | LineOptions(marker="o", markersize=marker_size())
    for label, position, style in panel.each_cell():
        steps, across, up = paths_in_plane(panel, position)
        across, up = _drawable(across), _drawable(up)
        panel.ax.plot(across.T, up.T, color=style["color"], linewidth=thin_line() / 1.5, alpha=0.65)
        panel.ax.plot(across[:, -1], up[:, -1], **last_iterate | LineOptions(color=style["color"]))
        panel.ax.plot(across[:, 0], up[:, 0], **start)
        for run, path in enumerate(zip(across, up, strict=True)):
            panel.record(label, *path, run=run, step=steps)
        if len(panel.positions) > 1:
            panel.legend.add_series(label, color=style["color"])
    tables = panel.tables
    in_panel = np.isin(tables.positions, panel.positions)
    if diverged := np.count_nonzero(tables.has_status(columns.DIVERGED) & in_panel):
        panel.write_note(f"{diverged:,} of {counted(in_panel.sum(), 'run')} diverged", height=0.9)
    panel.legend.add_mark("start", **start)
    panel.legend.add_mark("last iterate", **last_iterate)
