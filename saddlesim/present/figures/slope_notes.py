"""Writes the fitted slopes inside each panel, so that one legend serves a figure of several."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, OffsetBox, TextArea, VPacker

from saddlesim.present.figures.labels import MINUS, typeset
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.style import paper
from saddlesim.present.slope_words import range_in_words, slope_in_words

_MOST_LINES = 6
_SAMPLE_WIDTH = 14  # of a series' line, in points
_CLEARANCE = 0.04  # between the curves and the note, as a share of the panel's height
_LEAST_ROOM = 0.35  # the share of that height that the curves keep


def _words(text: str) -> TextArea:
    return TextArea(typeset(text), textprops={"fontsize": "small"})


def _sample(handle: Line2D) -> DrawingArea:
    line = Line2D([0, _SAMPLE_WIDTH / 2, _SAMPLE_WIDTH], [0, 0, 0], markevery=[1])
    line.update_from(handle)
    area = DrawingArea(_SAMPLE_WIDTH, 0)
    line.set_transform(area.get_transform())
    area.add_artist(line)
    return area


def _lines(panel: Panel) -> list[OffsetBox]:
    fits, x = panel.legend.fits, panel.x_symbol
    ranges = {range_in_words(fit, x) for fit in fits.values()}
    if len(fits) > _MOST_LINES:
        slopes = [fit.slope.value for fit in fits.values()]
        summary = f"slopes from {min(slopes):.2f} to {max(slopes):.2f}".replace("-", MINUS)
        return [_words(summary), _words(ranges.pop() if len(ranges) == 1 else "over ranges that differ")]
    is_common = len(ranges) == 1
    lines: list[OffsetBox] = [_words(f"slope, {ranges.pop()}" if is_common else "slope")]
    for label, fit in fits.items():
        text = slope_in_words(fit, MINUS)
        if not is_common:
            text += f",\n{range_in_words(fit, x)}"
        lines.append(HPacker(children=[_sample(panel.legend.series[label]), _words(text)], align="center", sep=4))
    return lines


def _add_note(panel: Panel) -> AnchoredOffsetbox:
    """Put it in the upper corner that the curves leave free."""
    rising = np.median([fit.slope.value for fit in panel.legend.fits.values()]) > 0
    lines = VPacker(children=list(_lines(panel)), align="left", sep=2)
    note = AnchoredOffsetbox("upper left" if rising else "upper right", child=lines, pad=0.2, borderpad=0.3)
    note.patch.set(facecolor=paper(), edgecolor="none", alpha=0.8)
    note.set_in_layout(False)
    panel.ax.add_artist(note)
    return note


def _highest_under(ax: Axes, left: float, right: float) -> float:
    """The greatest height of any curve between two places, all as shares of the panel."""
    heights = [0.0]
    for line in ax.lines:
        if line.get_transform() is not ax.transData:
            continue
        points = (ax.transScale + ax.transLimits).transform(line.get_xydata())
        x, y = points[np.isfinite(points).all(axis=1)].T
        order = np.argsort(x)
        heights += [*y[(left <= x) & (x <= right)]]
        if len(x):
            heights += [*np.interp([left, right], x[order], y[order], left=0, right=0)]
    return max(heights)


def _stretch_needed(ax: Axes, note: AnchoredOffsetbox) -> float:
    """By what factor the y axis must be lengthened upwards, for the curves to pass under the note."""
    box = note.get_window_extent().transformed(ax.transAxes.inverted())
    return max(1, _highest_under(ax, box.x0, box.x1) / max(box.y0 - _CLEARANCE, _LEAST_ROOM))


def write_slopes(panels: list[Panel]) -> None:
    """Add the notes, and raise each panel's top as far as its own needs. Panels with the same limits keep them."""
    limits = {panel.ax: panel.ax.get_ylim() for panel in panels}
    stretches = dict.fromkeys(limits, 1.0)
    for panel in panels:
        if panel.legend.fits:
            note = _add_note(panel)
            if panel.request.kind != "heatmap":  # its tiles fill the panel, and the note lies over them
                stretches[panel.ax] = _stretch_needed(panel.ax, note)
    for ax in limits:
        stretch = max(stretches[other] for other in limits if limits[other] == limits[ax])
        if stretch > 1:
            _, top = (ax.transScale + ax.transLimits).inverted().transform((0, stretch))
            ax.set_ylim(top=top)
