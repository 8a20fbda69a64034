"""A cloud of preconditioned gradients A g, which shows how a method reshapes the noise."""

import numpy as np

from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.plane import axis_names, paths_in_plane
from saddlesim.present.figures.style import LineOptions, ink, thin_line
from saddlesim.storage import columns

_FEWEST_POINTS = 3  # for an ellipse
_DEVIATIONS_IN_VIEW = 4


def _preconditioned_gradients(panel: Panel, position: int) -> np.ndarray:
    """A g in the plane, with a row for each pair of neighbouring steps that was traced.

    An update is x - eta A g, so A g is the move divided by -eta.
    """
    steps, across, up = paths_in_plane(panel, position)
    eta = panel.tables.cells.iloc[position].get(columns.parameter(columns.OPTIMIZER, "eta"), np.nan)
    neighbouring = np.diff(steps) == 1
    moves = np.column_stack([np.diff(coordinate)[:, neighbouring].ravel() for coordinate in (across, up)])
    points = -moves / eta
    return points[np.isfinite(points).all(axis=1)]


def draw_cloud(panel: Panel) -> None:
    """Draw A g for each cell's traced steps, with an ellipse at two standard deviations."""
    limit = 0.0
    outline = LineOptions(color=ink(), linewidth=thin_line())
    for label, position, style in panel.each_cell():
        points = _preconditioned_gradients(panel, position)
        if len(points) < _FEWEST_POINTS:
            panel.write_note("This needs a constant η and a\ntrace of neighbouring steps")
            continue
        across, up = points.T
        panel.ax.scatter(across, up, s=2, color=style["color"], alpha=0.3, linewidths=0, rasterized=True)
        panel.record(label, across, up)

        centre = points.mean(axis=0)
        variances, directions = np.linalg.eigh(np.cov(points.T))
        deviations = np.sqrt(np.maximum(variances, 0))
        angles = np.linspace(0, 2 * np.pi, 100)
        circle = np.array([np.cos(angles), np.sin(angles)])
        ellipse = centre[:, np.newaxis] + (2 * directions * deviations) @ circle
        panel.ax.plot(ellipse[0], ellipse[1], **outline)

        panel.legend.add_mark("two deviations", **outline)
        if len(panel.positions) > 1:
            panel.legend.add_series(label, color=style["color"], linestyle="", marker="o")
        limit = max(limit, _DEVIATIONS_IN_VIEW * deviations.max() + abs(centre).max())
    if limit > 0:
        panel.ax.set(xlim=(-limit, limit), ylim=(-limit, limit), aspect="equal")
    first, last = axis_names(panel)
    panel.label_axes(f"A g along {first}", f"A g along {last}")
