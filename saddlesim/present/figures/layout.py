"""Arranges the panels of several requests in one figure, with its legend and heading, at the size that was asked for.

A *tier* is the panels that start a new row of the grid. Each request is one, unless every request
has a single panel: then they form one tier together.
"""

import math
import warnings

from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.legend import Legend
from matplotlib.text import Text

from saddlesim.analysis.figure_files import look_of, with_default_x
from saddlesim.errors import InputError
from saddlesim.present.figures import sizes
from saddlesim.present.figures.comparison import wrap_row_labels
from saddlesim.present.figures.kinds import draw_panels
from saddlesim.present.figures.labels import typeset
from saddlesim.present.figures.legends import add_figure_legend, add_panel_legend, can_share_a_legend
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.requests import PanelCells, split_into_panels
from saddlesim.present.figures.sharing import hide_repeated_labels, share_limits
from saddlesim.present.figures.slope_notes import write_slopes
from saddlesim.present.figures.ticks import set_ticks, thin_out_ticks
from saddlesim.present.figures.wrapping import wrap
from saddlesim.scenario.queries import FigureRequest, LegendPlace
from saddlesim.storage.tables import Tables
from saddlesim.wording import counted

MOST_PANELS = 12  # for each request

_WIDEST_BESIDE = 0.45  # the share of a fixed width that a legend may take on the right, unless it was asked to
_LEAST_AXES = 3  # in font sizes; a panel any smaller shows nothing
_ENLARGEMENT, _MOST_ENLARGEMENTS = 1.5, 6
_LABEL_OVERHANG = 1  # in font sizes: how much longer than its axis a label may be

_Tier = list[tuple[FigureRequest, list[PanelCells]]]


def _tiers(tables: Tables, requests: list[FigureRequest]) -> tuple[list[_Tier], int]:
    """The tiers, and the number of panels that are left out of them."""
    parts: _Tier = []
    left_out = 0
    for given in requests:
        request = with_default_x(tables, given)
        contents = split_into_panels(tables, request)
        parts.append((request, contents[:MOST_PANELS]))
        left_out += len(contents[MOST_PANELS:])
    if all(len(contents) == 1 for _, contents in parts):
        return [parts], left_out
    return [[part] for part in parts], left_out


def _draw_tiers(
    figure: Figure, tables: Tables, tiers: list[_Tier], look: FigureRequest
) -> tuple[list[Panel], GridSpec]:
    counts = [sum(len(contents) for _, contents in tier) for tier in tiers]
    columns = sizes.grid_width(look, counts)
    tier_rows = [math.ceil(count / columns) for count in counts]
    grid = figure.add_gridspec(sum(tier_rows), columns)
    panels: list[Panel] = []
    for index, tier in enumerate(tiers):
        slot = sum(tier_rows[:index]) * columns
        for request, contents in tier:
            axes = [figure.add_subplot(grid[slot + k]) for k in range(len(contents))]
            panels += draw_panels(axes, tables, request, contents)
            slot += len(contents)
    return panels, grid


def _add_shared_legend(figure: Figure, panels: list[Panel], look: FigureRequest) -> tuple[LegendPlace, Legend | None]:
    """Add the legend, and say where. By default that is right of a lone panel if there is room, and else below."""
    if isinstance(look.legend, str):
        return look.legend, add_figure_legend(figure, panels, look.legend)
    width, _ = sizes.fixed_size(look)
    is_narrow = width is not None and width <= sizes.WIDTHS["column"] * 1.5
    if len(panels) == 1 and not is_narrow:
        legend = add_figure_legend(figure, panels, "right")
        if legend is None or width is None or legend.get_window_extent().width <= _WIDEST_BESIDE * figure.bbox.width:
            return "right", legend
        legend.remove()
    return "below", add_figure_legend(figure, panels, "below")


def _add_legends(figure: Figure, panels: list[Panel], grid: GridSpec, look: FigureRequest) -> tuple[float, float]:
    """Return the room that they need outside the panels, in inches: beside them and below them."""
    if look.legend is False:
        return 0, 0
    if can_share_a_legend(panels):
        place, legend = _add_shared_legend(figure, panels, look)
        legends, rows, columns = [legend], 1, 1
    else:
        place = look.legend if isinstance(look.legend, str) else "below"
        legends, rows, columns = [add_panel_legend(panel, place) for panel in panels], grid.nrows, grid.ncols
    boxes = [legend.get_window_extent() for legend in legends if legend]
    beside = columns * max(box.width for box in boxes) if boxes and place == "right" else 0
    below = rows * max(box.height for box in boxes) if boxes and place == "below" else 0
    return beside / figure.dpi, below / figure.dpi


def _add_heading(figure: Figure, heading: str, left_out: int) -> Text | None:
    if left_out:
        heading = f"{heading} ({left_out:,} more panels are left out)".lstrip()
    if not heading:
        return None
    text = figure.suptitle(typeset(heading))
    wrap(text, 0.97 * figure.bbox.width)
    return text


def _lines_compared(panel: Panel, width: float) -> int:
    """The lines of text beside a comparison that has so many pixels of width, or 0 for another kind."""
    if panel.request.kind != "comparison" or not panel.numbers:
        return 0
    return len(panel.ax.get_yticks()) * wrap_row_labels(panel, width)


def _height_of_panels(figure: Figure, panels: list[Panel], grid: GridSpec) -> float:
    """The height of all rows of panels, or that of a legend on their right if it is taller."""
    compared = [_lines_compared(panel, figure.bbox.width / min(grid.ncols, 2)) for panel in panels]
    height = grid.nrows * max(sizes.row_height(figure.get_figwidth() / grid.ncols, rows) for rows in compared)
    legends = [*figure.legends, *(legend for panel in panels if (legend := panel.ax.get_legend()))]
    beside = [legend for legend in legends if legend.get_window_extent().x0 > panels[0].ax.bbox.x1]
    tallest = max((legend.get_window_extent().height / figure.dpi for legend in beside), default=0)
    return max(height, tallest + 4 * sizes.font_size())


def _has_room(figure: Figure, panels: list[Panel]) -> bool:
    """Lay the figure out, and say whether that left room for the axes."""
    engine = figure.get_layout_engine()
    assert engine is not None
    with warnings.catch_warnings(action="error", category=UserWarning):
        warnings.filterwarnings("ignore", "Glyph|Data has no")  # whatever is amiss there shows when it is drawn
        try:
            engine.execute(figure)
        except UserWarning:  # the axes have collapsed
            return False
    least = _LEAST_AXES * sizes.font_size() * figure.dpi
    return all(min(panel.ax.bbox.size) >= least for panel in panels)


def _lay_out(figure: Figure, panels: list[Panel], look: FigureRequest) -> None:
    """Very long labels need more than the usual room. A figure takes it, unless it was given a size."""
    for _ in range(_MOST_ENLARGEMENTS):
        if _has_room(figure, panels):
            return
        if look.size:
            break
        figure.set_size_inches(*(_ENLARGEMENT * figure.get_size_inches()))
    width, height = figure.get_size_inches()
    raise InputError(
        f"a figure of {width:.3g} by {height:.3g} inches has no room for {counted(len(panels), 'panel')} with "
        "labels and a legend; give a larger size, fewer cells by where, or legend = false"
    )


def _wrap_labels(figure: Figure) -> None:
    overhang = _LABEL_OVERHANG * sizes.font_size() * figure.dpi
    for ax in figure.axes:
        wrap(ax.title, ax.bbox.width + overhang)
        wrap(ax.xaxis.label, ax.bbox.width + overhang)
        wrap(ax.yaxis.label, ax.bbox.height + overhang)


def draw_figure(figure: Figure, tables: Tables, requests: list[FigureRequest]) -> list[Panel]:
    """Draw these requests on an empty figure, and return all its panels in reading order."""
    look = look_of(requests)
    tiers, left_out = _tiers(tables, requests)
    figure.set_layout_engine("constrained")
    panels, grid = _draw_tiers(figure, tables, tiers, look)
    share_limits(panels)
    for panel in panels:
        set_ticks(panel)

    # The width comes first, since the legend and the heading wrap to it, and the height follows from theirs.
    width, height = sizes.fixed_size(look)
    figure.set_figwidth(width or sizes.natural_width(grid.ncols))
    is_inside = isinstance(look.legend, str) and look.legend not in ("below", "right")
    beside, below = (0, 0) if is_inside else _add_legends(figure, panels, grid, look)
    if width is None:
        figure.set_figwidth(figure.get_figwidth() + beside)
    heading = _add_heading(figure, tables.title if look.heading is None else look.heading, left_out)
    above = heading.get_window_extent().height / figure.dpi + sizes.font_size() if heading else 0
    figure.set_figheight(height or round(_height_of_panels(figure, panels, grid) + above + below, 2))

    hide_repeated_labels(panels)
    _lay_out(figure, panels, look)
    _wrap_labels(figure)
    for panel in panels:
        thin_out_ticks(panel.ax.xaxis)
    if is_inside:  # only now is it known how much room the axes have for it
        _add_legends(figure, panels, grid, look)
    if len(panels) > 1 and any(panel.legend.fits for panel in panels) and can_share_a_legend(panels):
        _lay_out(figure, panels, look)
        write_slopes(panels)
    return panels
