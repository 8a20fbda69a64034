"""Which figures a result has, and which cells go in each of their panels."""

from typing import NamedTuple

import numpy as np

from saddlesim.analysis.defaults import default_x, swept_numbers
from saddlesim.analysis.grouping import grouped, series
from saddlesim.analysis.samples import select
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# Limits on what the default figure may overlay and stay readable.
_MOST_CURVES = 6
_MOST_TRACES = 8


class PanelCells(NamedTuple):
    """The cells of one panel."""

    name: dict[str, object]  # the labels and sweep values that set them apart from the other panels' cells
    positions: np.ndarray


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


def with_default_x(tables: Tables, request: FigureRequest) -> FigureRequest:
    return request.model_copy(update={"x": request.x or default_x(tables)})


def split_into_panels(tables: Tables, request: FigureRequest) -> list[PanelCells]:
    """The cells of each panel. Kinds that cannot overlay their series give each a panel of its own."""
    positions = select(tables, request.where, undecided=True)
    if len(positions) == 0:
        return [PanelCells({}, positions)]
    if request.kind == "heatmap":
        return [PanelCells(name, cells) for name, cells in series(tables, positions, request.x, request.over)]
    if request.panels is None and request.kind in ("paths", "cloud", "animation"):
        return [PanelCells(name, cells) for name, cells in series(tables, positions)]
    if not request.panels:
        return [PanelCells({}, positions)]
    groups = grouped(tables, positions, [request.panels])
    # Cells that do not use the panels' variable have no name, and belong in every panel.
    shared = [cells for name, cells in groups if not name]
    panels = [PanelCells(name, np.sort(np.concatenate([cells, *shared]))) for name, cells in groups if name]
    return panels or [PanelCells({}, positions)]
