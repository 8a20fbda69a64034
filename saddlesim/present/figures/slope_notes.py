"""Writes the fitted slopes inside each panel, so that one legend serves a figure of several."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea, VPacker

from saddlesim.present.figures.labels import MINUS, typeset
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.style import paper
from saddlesim.present.slope_words import slopes_with_ranges

_TALLEST = 0.45  # the share of the panel's height that a note may take
_SAMPLE_WIDTH = 14  # of a series' line, in points
_CLEARANCE = 0.04  # between the curves and the note, as a share of the panel's height


def _words(text: str) -> TextArea:
    return TextArea(typeset(text), textprops={"fontsize": "small"})


def _sample(handle: Line2D) -> DrawingArea:
    line = Line2D([0, _SAMPLE_WIDTH / 2, _SAMPLE_WIDTH], [0, 0, 0], markevery=[1])
    line.update_from(handle)
    area = DrawingArea(_SAMPLE_WIDTH, 0)
    line.set_transform(area.get_transform())
    area.add_artist(line)
    return area


def _in_full(panel: Panel) -> list[Artist]:
    usual_range, slopes = slopes_with_ranges(panel.legend.fits, panel.x_symbol, MINUS)
    lines: list[Artist] = [_words(f"slope, {usual_range}")]
    for label, slope in slopes.items():
        words = _words(slope.replace(", for", ",\nfor"))
        lines.append(HPacker(children=[_sample(panel.legend.series[label]), words], align="center", sep=4))
    return lines


def _in_short(panel: Panel) -> list[Artist]:
    """Only the least and the greatest slope. The figure's CSV file has each."""
    fits = panel.legend.fits
    slopes = [fit.slope.value for fit in fits.values()]
    usual_range, _ = slopes_with_ranges(fits, panel.x_symbol, MINUS)
    is_common = len({fit.x_range for fit in fits.values()}) == 1
    summary = f"slopes from {min(slopes):.2f} to {max(slopes):.2f}".replace("-", MINUS)
    return [_words(summary), _words(usual_range if is_common else "over ranges that differ")]


def _add_note(panel: Panel, lines: list[Artist]) -> AnchoredOffsetbox:
    """Put it in the upper corner that the curves leave free."""
    rising = np.median([fit.slope.value for fit in panel.legend.fits.values()]) > 0
    stacked = VPacker(children=lines, align="left", sep=2)
    note = AnchoredOffsetbox("upper left" if rising else "upper right", child=stacked, pad=0.2, borderpad=0.3)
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
    return max(1, _highest_under(ax, box.x0, box.x1) / (max(box.y0, 1 - _TALLEST) - _CLEARANCE))


def write_slopes(panels: list[Panel]) -> None:
    """Add the notes, and raise each panel's top as far as its own needs. Panels with the same limits keep them."""
    limits = {panel.ax: panel.ax.get_ylim() for panel in panels}
    stretches = dict.fromkeys(limits, 1.0)
    for panel in panels:
        if panel.legend.fits:
            note = _add_note(panel, _in_full(panel))
            if note.get_window_extent().height > _TALLEST * panel.ax.bbox.height:
                note.remove()
                note = _add_note(panel, _in_short(panel))
            # A heatmap's tiles fill the panel, and the note lies over them.
            if panel.request.kind != "heatmap" and not panel.request.y_limits:
                stretches[panel.ax] = _stretch_needed(panel.ax, note)
    for ax in limits:
        stretch = max(stretches[other] for other in limits if limits[other] == limits[ax])
        if stretch > 1:
            _, top = (ax.transScale + ax.transLimits).inverted().transform((0, stretch))
            ax.set_ylim(top=top)
