"""Gives a figure one legend, wherever one can explain all its panels."""

import math
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, offset_copy

from saddlesim.notes import note
from saddlesim.present.figures.labels import MINUS, typeset
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.style import is_changed
from saddlesim.present.figures.wrapping import wrap
from saddlesim.present.slope_words import slopes_with_ranges
from saddlesim.scenario.queries import LegendPlace

_DROP_BELOW_AXES = 3.4  # in font sizes: past the ticks and the label of x
_MOST_COVERED = 0.35  # of the area of the axes
_HANDLE_WIDTH = 4  # in font sizes, with the space around it


@dataclass
class _Contents:
    handles: list[Line2D]
    labels: list[str]
    title: str | None = None

    def of(self, owner: Axes | Figure, **placing: Any) -> Legend:
        labels = [typeset(label) for label in self.labels]
        title = typeset(self.title) if self.title else None
        return owner.legend(self.handles, labels, title=title, alignment="left", **placing)


def _with_slopes(panel: Panel) -> _Contents:
    """The entries of a panel by itself. The range of x that its slopes were fitted over is the title."""
    entries = panel.legend
    labels, title = list(entries.series), None
    if entries.fits:
        usual_range, slopes = slopes_with_ranges(entries.fits, panel.x_symbol, MINUS)
        labels = [f"{label}: slope {slopes[label]}" if label in slopes else label for label in labels]
        title = f"slopes for {usual_range}"
    return _Contents([*entries.series.values(), *entries.marks.values()], [*labels, *entries.marks], title)


def _merged(panels: list[Panel]) -> _Contents:
    """The series of all panels, and then their marks."""
    series = {label: handle for panel in panels for label, handle in panel.legend.series.items()}
    marks = {label: handle for panel in panels for label, handle in panel.legend.marks.items()}
    return _Contents([*series.values(), *marks.values()], [*series, *marks])


def can_share_a_legend(panels: list[Panel]) -> bool:
    """Whether each label has one colour and line in all panels, and no two labels of different panels have the same."""
    owners: dict[object, set[str]] = {}
    appearances: dict[str, object] = {}
    for panel in panels:
        for label, handle in panel.legend.series.items():
            appearance = to_rgba(handle.get_color()), handle.get_linestyle()
            if appearances.setdefault(label, appearance) != appearance:
                return False
            owners.setdefault(appearance, set()).add(label)
    return all(any(labels <= panel.legend.series.keys() for panel in panels) for labels in owners.values())


def _fit_width(legend: Legend, room: float) -> None:
    handle_width = _HANDLE_WIDTH * legend.prop.get_size_in_points() * legend.figure.dpi / 72
    for text in legend.get_texts():
        wrap(text, room - handle_width)
    wrap(legend.get_title(), room - handle_width / 2)


def _below_figure(figure: Figure, contents: _Contents) -> Legend:
    """With as few rows as the figure's width allows, and columns of even length."""
    count = len(contents.labels)
    even_columns = dict.fromkeys(math.ceil(count / rows) for rows in range(1, count))  # the most first, and never 1
    for columns in even_columns:
        legend = contents.of(figure, loc="outside lower center", ncols=columns, borderaxespad=0.1)
        if legend.get_window_extent().width <= 0.98 * figure.bbox.width:
            return legend
        legend.remove()
    legend = contents.of(figure, loc="outside lower center", borderaxespad=0.1)
    _fit_width(legend, figure.bbox.width)
    return legend


def _hides_its_panel(legend: Legend) -> bool:
    """Whether a legend lies over so much of its axes that no place there could be free."""
    assert legend.axes is not None
    whole = legend.axes.bbox
    covered = Bbox.intersection(legend.get_window_extent(), whole)
    return covered is not None and covered.width * covered.height > _MOST_COVERED * whole.width * whole.height


def _of_axes(ax: Axes, contents: _Contents, place: LegendPlace) -> Legend:
    if place == "right":
        return contents.of(ax, loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0)
    placing: dict[str, Any] = {"loc": place}
    if place == "below":
        drop = _DROP_BELOW_AXES * mpl.rcParams["font.size"]
        lowered = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-drop, units="points")
        placing = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": lowered, "borderaxespad": 0}
    size = None if is_changed("legend.fontsize") else "small"  # it has only the width of the axes
    legend = contents.of(ax, fontsize=size, title_fontsize=size, **placing)
    _fit_width(legend, 0.95 * ax.bbox.width)
    return legend


def add_panel_legend(panel: Panel, place: LegendPlace) -> Legend | None:
    """The legend of one panel, on its own axes. It gives the slopes, unless it would then hide the curves."""
    contents = _with_slopes(panel)
    if not contents.labels:
        return None
    legend = _of_axes(panel.ax, contents, place)
    if panel.legend.fits and _hides_its_panel(legend):
        note('the slopes are left out of the legend, which would hide the curves; legend = "below" has room for them')
        legend = _of_axes(panel.ax, _merged([panel]), place)
    return legend


def add_figure_legend(figure: Figure, panels: list[Panel], place: LegendPlace) -> Legend | None:
    """One legend for all panels. It gives the slopes only if there is one panel."""
    is_alone = len(panels) == 1
    contents = _with_slopes(panels[0]) if is_alone else _merged(panels)
    if not contents.labels:
        return None
    if place == "below":
        return _below_figure(figure, contents)
    has_room_beside = is_alone and panels[0].request.kind not in ("heatmap", "comparison")
    if place == "right" and not has_room_beside:
        return contents.of(figure, loc="outside right center")
    return add_panel_legend(panels[0], place) if is_alone else _of_axes(panels[0].ax, contents, place)
