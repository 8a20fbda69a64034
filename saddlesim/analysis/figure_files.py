"""Which figures a result has, and the files that they go in."""

import numpy as np

from saddlesim.analysis.defaults import default_x, swept_numbers
from saddlesim.analysis.grouping import keys_behind
from saddlesim.analysis.keys import OF_A_FILE
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.errors import InputError
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# Limits on what the default figure may overlay and stay readable.
_MOST_CURVES = 6
_MOST_TRACES = 8


def default_request(tables: Tables) -> FigureRequest:
    """The figure for a scenario that asks for none, chosen from what it sweeps and traces."""
    cells = tables.cells
    swept = swept_numbers(tables)
    if len(swept) > 1 and cells[swept[1]].nunique() > _MOST_CURVES:
        return FigureRequest(kind="heatmap", x=swept[0], over=swept[1])
    panels = columns.LANDSCAPE if cells[columns.LANDSCAPE].nunique() > 1 else None
    if tables.traces is not None and not tables.has_stop_rule and len(cells) <= _MOST_TRACES:
        return FigureRequest(kind="trace", panels=panels)
    return FigureRequest(kind="scaling" if swept else "survival", panels=panels)


def with_default_x(tables: Tables, request: FigureRequest) -> FigureRequest:
    """The request with its x. If some optimizer rescales the default variable, x is the value that was taken."""
    if request.x or request.kind == "comparison":
        return request
    x = default_x(tables, request.tuned)
    if x and (taken := taken_columns(tables).get(x)):
        cells = tables.cells
        is_known = cells[taken].notna()[cells[x].notna()].all()
        if is_known and keys_behind(tables, np.arange(len(cells)), taken) == {x}:
            x = taken
    return request.model_copy(update={"x": x})


def file_name(request: FigureRequest, name: str | None) -> str:
    """The name, or else the kind. Only an animation's has a suffix, since its format is not the user's to choose."""
    return (name or request.kind) + (".gif" if request.kind == "animation" else "")


def requests_by_file(tables: Tables) -> dict[str, list[FigureRequest]]:
    """The scenario's figures by the name of their file. Those that share a name are the rows of one file."""
    requests = [FigureRequest.read(keys) for keys in tables.scenario["figure"]] or [default_request(tables)]
    files: dict[str, list[FigureRequest]] = {}
    for request in requests:
        numbered = f"{request.kind}_{len(files) + 1}" if request.kind in files else None
        files.setdefault(file_name(request, request.name or numbered), []).append(request)
    return files


def look_of(requests: list[FigureRequest]) -> FigureRequest:
    """The heading, size, style and legend of the file that these requests share. Any of them may give each."""
    look = {}
    for key in OF_A_FILE:
        given = [getattr(request, key) for request in requests if getattr(request, key) is not None]
        if any(value != given[0] for value in given):
            raise InputError(f"its parts share one file, so they cannot differ in {key}; give it once")
        look[key] = given[0] if given else None
    return requests[0].model_copy(update=look)
