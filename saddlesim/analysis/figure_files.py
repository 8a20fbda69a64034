"""Which figures a result has, and the files that they go in."""

from saddlesim.analysis.defaults import swept_numbers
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


def requests_by_file(tables: Tables) -> dict[str, list[FigureRequest]]:
    """The scenario's figures by the name of their file. Those that share a name are the rows of one file.

    Only an animation's name has a suffix, since its format is not the user's to choose.
    """
    requests = [FigureRequest.read(keys) for keys in tables.scenario["figure"]] or [default_request(tables)]
    files: dict[str, list[FigureRequest]] = {}
    for request in requests:
        if request.name:
            name = request.name
        elif request.kind in files:
            name = f"{request.kind}_{len(files) + 1}"
        else:
            name = request.kind
        if request.kind == "animation":
            name += ".gif"
        files.setdefault(name, []).append(request)
    return files
