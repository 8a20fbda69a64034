"""Gives panels the same limits where that helps to compare them, and writes their common labels once."""

from collections import defaultdict

import numpy as np
from matplotlib.axis import Axis

from saddlesim.present.figures.panel import Panel

_LEAST_SHARE = 0.3  # of the common range that every panel must fill; with less its curves would be squashed


def _share(axes: list[Axis]) -> None:
    if len(axes) < 2 or len({axis.get_scale() for axis in axes}) > 1 or axes[0].get_inverted():
        return
    limits = np.array([axis.get_view_interval() for axis in axes])
    scaled = axes[0].get_transform().transform(limits.ravel()).reshape(limits.shape)
    if np.diff(scaled).min() >= _LEAST_SHARE * np.ptp(scaled):
        for axis in axes:
            set_limits = axis.axes.set_xlim if axis is axis.axes.xaxis else axis.axes.set_ylim
            set_limits(limits.min(), limits.max())


def share_limits(panels: list[Panel]) -> None:
    """Give common limits to axes with the same label. Heatmaps and contours keep the limits that they fill."""
    alike: dict[tuple[str, str, str], list[Axis]] = defaultdict(list)
    for panel in panels:
        has_own_limits = panel.request.x_limits or panel.request.y_limits or panel.request.kind in ("heatmap", "paths")
        if panel.numbers and not has_own_limits:
            for direction, axis in (("across", panel.ax.xaxis), ("up", panel.ax.yaxis)):
                alike[panel.request.kind, direction, axis.get_label_text()].append(axis)
    for axes in alike.values():
        _share(axes)


def _ticks(axis: Axis) -> tuple[object, ...]:
    return tuple(axis.get_view_interval()), [label.get_text() for label in axis.get_ticklabels()]


def hide_repeated_labels(panels: list[Panel]) -> None:
    """Hide what a panel's neighbour already says: the one to its left of y, and the one below it of x."""
    at = {}
    for panel in panels:
        if place := panel.ax.get_subplotspec():
            at[place.rowspan.start, place.colspan.start] = panel.ax
    repeated_ticks = []
    for (row, column), ax in at.items():
        left, below = at.get((row, column - 1)), at.get((row + 1, column))
        if left and left.get_ylabel() == ax.get_ylabel():
            ax.yaxis.label.set_visible(False)
            if _ticks(left.yaxis) == _ticks(ax.yaxis):
                repeated_ticks.append(ax)
        if below and below.get_xlabel() == ax.get_xlabel():
            ax.xaxis.label.set_visible(False)
    for ax in repeated_ticks:
        ax.tick_params(labelleft=False)
