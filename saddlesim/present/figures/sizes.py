"""How many panels go side by side, and how large a figure is. Lengths are in inches."""

import math

import matplotlib as mpl

from saddlesim.present.figures.style import is_changed
from saddlesim.scenario.queries import FigureRequest

WIDTHS = {"column": 3.25, "page": 6.75}  # of a two-column paper

# A panel with its labels, in font sizes, so that a larger font gets a larger figure.
_WIDTH, _LONE_WIDTH, _LEAST_WIDTH = 25, 34, 18
_HEIGHT, _LEAST_HEIGHT = 22, 19
_MARGIN = 6
_ROW_OF_A_COMPARISON = 1.35
_HEIGHT_OVER_WIDTH = 0.72


def font_size() -> float:
    return mpl.rcParams["font.size"] / 72


def fixed_size(look: FigureRequest) -> tuple[float | None, float | None]:
    """The width and the height, where the request or the user's rcParams fix them."""
    if isinstance(look.size, str):
        return WIDTHS[look.size], None
    if look.size:
        return look.size
    if is_changed("figure.figsize"):
        width, height = mpl.rcParams["figure.figsize"]
        return width, height
    return None, None


def grid_width(look: FigureRequest, panel_counts: list[int]) -> int:
    """How many panels go side by side: up to three, if there is room, but four make a square."""
    most = max(panel_counts)
    width, height = fixed_size(look)
    if width and height:

        def panel_width(columns: int) -> float:
            """The width of the largest axes of a good shape that fit in each panel."""
            rows = sum(math.ceil(count / columns) for count in panel_counts)
            margin = _MARGIN * font_size()
            return min(width / columns - margin, (height / rows - margin) / _HEIGHT_OVER_WIDTH)

        return max(range(1, most + 1), key=panel_width)
    fitting = max(1, int(width / (_LEAST_WIDTH * font_size()))) if width else 3
    return min(2 if most == 4 else most, fitting, 3)


def natural_width(columns: int) -> float:
    """The width of so many panels side by side, where nothing fixes it."""
    return font_size() * (_LONE_WIDTH if columns == 1 else columns * _WIDTH)


def row_height(panel_width: float, rows_compared: int) -> float:
    """The height of a row of panels. That of a comparison follows from its number of rows."""
    if rows_compared:
        return font_size() * (_MARGIN + _ROW_OF_A_COMPARISON * max(rows_compared, 4))
    return min(max(_HEIGHT_OVER_WIDTH * panel_width, _LEAST_HEIGHT * font_size()), _HEIGHT * font_size())
