"""One of a result's figures, on the user's own axes or in a new pyplot figure."""

from collections.abc import Mapping

from matplotlib.axes import Axes
lazy from matplotlib import pyplot  # not needed by a program that brings its own axes

from saddlesim.analysis.figure_files import default_request, requests_by_file
from saddlesim.analysis.requests import check_query
from saddlesim.errors import InputError
from saddlesim.present.figures.kinds import draw_panels
from saddlesim.present.figures.layout import draw_figure
from saddlesim.present.figures.requests import split_into_panels, with_default_x
from saddlesim.present.figures.style import styled
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables


def _requests(tables: Tables, keys: Mapping[str, object]) -> list[FigureRequest]:
    """Without keys, the scenario's first figure. Keys with neither `kind` nor `x` amend the default figure."""
    if not keys:
        return next(iter(requests_by_file(tables).values()))
    if "kind" not in keys and "x" not in keys:
        default = default_request(tables)
        if "over" in keys:  # the default may be of a kind that cannot tune, or have that variable for x
            default = FigureRequest(panels=default.panels)
        keys = {**default.model_dump(exclude_defaults=True), **keys}
    request = FigureRequest.read(keys)
    check_query(tables, request)
    return [request]


def _draw_on(ax: Axes, tables: Tables, request: FigureRequest) -> None:
    request = with_default_x(tables, request)
    contents = split_into_panels(tables, request)
    if len(contents) > 1:
        raise InputError(f"this figure has {len(contents)} panels, so one ax cannot hold it; narrow it with where")
    (panel,) = draw_panels([ax], tables, request, contents)
    handles = panel.legend.handles
    if handles:
        ax.legend(list(handles.values()), list(handles))


def plot(tables: Tables, ax: Axes | None, keys: Mapping[str, object]) -> Axes | list[Axes]:
    """Draw the figure that these keys describe. `Result.plot` has the details."""
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax is {ax!r}, but must be one Matplotlib Axes; name other keys, as in kind='survival'")
    requests = _requests(tables, keys)
    if requests[0].kind == "animation":
        raise InputError("an animation is a file: put it among the scenario's figures, and call save_figures")
    if ax is not None:
        with styled():
            _draw_on(ax, tables, requests[0])
        return ax

    # The first figure loads a notebook's backend, which changes settings that leaving the style would undo.
    figure = pyplot.figure()
    with styled():
        axes = [panel.ax for panel in draw_figure(figure, tables, requests)]
    return axes if len(axes) > 1 else axes[0]
