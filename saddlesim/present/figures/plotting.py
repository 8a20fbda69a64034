"""One of a result's figures, on the user's own axes or in a new pyplot figure."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.text import Text
lazy from matplotlib import pyplot  # not needed by a program that brings its own axes

from saddlesim.analysis.amending import chosen_figure
from saddlesim.analysis.figure_files import look_of, requests_by_file, with_default_x
from saddlesim.errors import InputError, unknown
from saddlesim.present.figures.kinds import draw_panels
from saddlesim.present.figures.layout import draw_figure
from saddlesim.present.figures.legends import add_panel_legend
from saddlesim.present.figures.requests import split_into_panels
from saddlesim.present.figures.style import settings_for, styled
from saddlesim.present.figures.styled_figure import StyledFigure
from saddlesim.present.figures.ticks import set_ticks, thin_out_ticks
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables


def _requests(tables: Tables, keys: Mapping[str, object]) -> list[FigureRequest]:
    names = [name.removesuffix(".gif") for name in requests_by_file(tables)]
    if keys.get("name") not in (None, *names) and "kind" not in keys and "x" not in keys:
        raise unknown("figure", str(keys["name"]), names)
    _, requests = chosen_figure(tables, keys)
    if requests[0].kind == "animation":
        raise InputError("an animation is a file: put it among the scenario's figures, and call save_figures")
    return requests


def _draw_on(ax: Axes, tables: Tables, keys: Mapping[str, object]) -> None:
    for key in ("size", "heading"):
        if keys.get(key):
            raise InputError(f"{key} is about a whole figure, and with ax the figure is yours; set it there")
    # Keys that choose what to draw choose it for this one panel, whatever panels the scenario's figure has.
    is_described = "kind" in keys or "x" in keys
    requests = _requests(tables, {"panels": None, **keys} if is_described else keys)
    request = with_default_x(tables, look_of(requests).model_copy(update={"size": None}))
    contents = split_into_panels(tables, request)
    if len(contents) > 1:
        raise InputError(f"this figure has {len(contents)} panels, so one ax cannot hold it; narrow it with where")
    for text in (ax.title, *ax.xaxis.findobj(Text), *ax.yaxis.findobj(Text)):  # made under the user's rcParams
        text.set(usetex=False, parse_math=True)
    with styled(settings_for(request)):
        (panel,) = draw_panels([ax], tables, request, contents)
        set_ticks(panel)
        thin_out_ticks(ax.xaxis)
        if request.legend is not False:
            add_panel_legend(panel, request.legend if isinstance(request.legend, str) else "best")


def plot(tables: Tables, ax: Axes | None, keys: Mapping[str, object]) -> Axes | list[Axes]:
    """Draw the figure that these keys describe. `Result.plot` has the details."""
    if ax is not None:
        if not isinstance(ax, Axes):
            raise InputError(f"ax is {ax!r}, but must be one Matplotlib Axes; name other keys, as in kind='survival'")
        _draw_on(ax, tables, keys)
        return ax

    requests = _requests(tables, keys)
    settings = settings_for(look_of(requests))
    # The first figure loads a notebook's backend, which changes rcParams. Inside `styled` that would be undone.
    figure = pyplot.figure(FigureClass=StyledFigure, settings=settings)
    try:
        with styled(settings):
            axes = [panel.ax for panel in draw_figure(figure, tables, requests)]
    except InputError:
        pyplot.close(figure)
        raise
    return axes if len(axes) > 1 else axes[0]
