"""Places the legends of a figure, and measures the room that they need."""

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from saddlesim.present.figures.labels import BEFORE_SLOPE
from saddlesim.present.figures.panel import Panel

# Where a legend's upper left corner lies, as shares of its panel's width and height.
_BESIDE = (1.02, 1)
_BELOW = (-0.08, -0.2)


def _need_one_each(panels: list[Panel]) -> bool:
    """Whether a later panel has fitted slopes, or has series and shares none with the first."""
    for panel in panels[1:]:
        labels = panel.legend.series
        if any(BEFORE_SLOPE in label for label in labels):
            return True
        if labels and labels.isdisjoint(panels[0].legend.series):
            return True
    return False


def _merged_entries(panels: list[Panel]) -> dict[str, Line2D]:
    """The entries of these panels by label, with the series before the marks."""
    handles = {label: handle for panel in panels for label, handle in panel.legend.handles.items()}
    marks = {label for panel in panels for label in panel.legend.marks}
    labels = sorted(handles, key=lambda label: label in marks)
    return {label: handles[label] for label in labels}


def _place(ax: Axes, entries: dict[str, Line2D], corner: tuple[float, float]) -> None:
    if entries:
        ax.legend(list(entries.values()), list(entries), loc="upper left", bbox_to_anchor=corner, borderaxespad=0)


def add_legends(tiers: list[list[Panel]], grid_width: int) -> None:
    """Give each tier of a figure one legend, or one under each panel where the panels differ.

    A tier gets none if those above it already explain all that it shows.
    """
    explained: set[str] = set()
    for panels in tiers:
        entries = _merged_entries(panels)
        if _need_one_each(panels):
            for panel in panels:
                _place(panel.ax, _merged_entries([panel]), _BELOW)
        elif not explained.issuperset(entries):
            top_right = panels[:grid_width][-1]
            has_colour_bar = panels[0].request.kind == "heatmap"
            _place(top_right.ax, entries, _BELOW if has_colour_bar else _BESIDE)
        explained.update(label.partition(BEFORE_SLOPE)[0] for label in entries)


def room_for_legends(panels: list[Panel]) -> tuple[float, float]:
    """In pixels, the width of the widest legend beside these panels, and the height of the tallest below one."""
    beside, below = 0.0, 0.0
    for panel in panels:
        legend = panel.ax.get_legend()
        if legend is None:
            continue
        box = legend.get_window_extent()
        if legend.get_bbox_to_anchor().x0 > panel.ax.bbox.x1:
            beside = max(beside, box.width)
        else:
            below = max(below, box.height)
    return beside, below
