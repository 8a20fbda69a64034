"""Arranges the panels of several requests in one figure, and sizes the figure to hold them.

A *tier* is the panels that start a new row of the grid and share a legend. Each request is one,
unless every request has a single panel: then they form one tier together.
"""

import math
import textwrap

from matplotlib.figure import Figure

from saddlesim.present.figures.kinds import draw_panels
from saddlesim.present.figures.labels import escaped
from saddlesim.present.figures.legends import add_legends, room_for_legends
from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.requests import PanelCells, split_into_panels, with_default_x
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables

MOST_PANELS = 12  # for each request

# In inches.
_PANEL_WIDTH = 3.7
_WIDE_PANEL_WIDTH = 4.4
_PANEL_HEIGHT = 3.1
_MARGIN_WIDTH = 0.2
_TITLE_HEIGHT = 0.4
_LEGEND_ENTRY_HEIGHT = 0.19
_LEGEND_MARGIN_HEIGHT = 0.5

_TITLE_CHARACTERS_PER_INCH = 11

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


def _grid_width(most_panels: int) -> int:
    """Up to three panels go side by side, but four make a square."""
    return 2 if most_panels == 4 else min(most_panels, 3)


def _resize(figure: Figure, tiers: list[list[Panel]], tier_rows: list[int], grid_width: int) -> None:
    """Give every panel the same room, and add what the legends need."""
    beside, below = 0.0, 0.0
    for panels, rows in zip(tiers, tier_rows, strict=True):
        legend_width, legend_height = room_for_legends(panels)
        beside = max(beside, legend_width / figure.dpi)
        below += rows * (legend_height / figure.dpi)
    wide = grid_width == 1 or tiers[0][0].request.kind == "heatmap"
    width = grid_width * (_WIDE_PANEL_WIDTH if wide else _PANEL_WIDTH)
    height = sum(tier_rows) * _PANEL_HEIGHT
    if beside > 0:  # a long legend at the side may be taller than the panels
        entries = max(len(panel.legend.handles) for panel in tiers[0])
        height = max(height, entries * _LEGEND_ENTRY_HEIGHT + _LEGEND_MARGIN_HEIGHT)
    figure.set_size_inches(width + beside + _MARGIN_WIDTH, height + below + _TITLE_HEIGHT)


def _add_title(figure: Figure, title: str, left_out: int) -> None:
    if left_out:
        title += f" ({left_out:,} more panels are left out)"
    if title:
        characters = int(_TITLE_CHARACTERS_PER_INCH * figure.get_figwidth())
        figure.suptitle(textwrap.fill(escaped(title), characters), fontsize=11)


def draw_figure(figure: Figure, tables: Tables, requests: list[FigureRequest]) -> list[Panel]:
    """Draw these requests on an empty figure, and return all its panels in reading order."""
    tiers, left_out = _tiers(tables, requests)
    panel_counts = [sum(len(contents) for _, contents in tier) for tier in tiers]
    grid_width = _grid_width(max(panel_counts))
    tier_rows = [math.ceil(count / grid_width) for count in panel_counts]
    figure.set_layout_engine("constrained")
    grid = figure.add_gridspec(sum(tier_rows), grid_width)

    drawn: list[list[Panel]] = []
    for index, tier in enumerate(tiers):
        first_slot = sum(tier_rows[:index]) * grid_width
        panels: list[Panel] = []
        for request, contents in tier:
            next_slot = first_slot + len(panels)
            axes = [figure.add_subplot(grid[next_slot + k]) for k in range(len(contents))]
            panels += draw_panels(axes, tables, request, contents)
        drawn.append(panels)

    add_legends(drawn, grid_width)
    _resize(figure, drawn, tier_rows, grid_width)
    _add_title(figure, tables.title, left_out)
    return [panel for panels in drawn for panel in panels]
