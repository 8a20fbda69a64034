"""Which cells go in each panel of a figure."""

from typing import NamedTuple

import numpy as np

from saddlesim.analysis.grouping import grouped, series
from saddlesim.analysis.samples import select
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables


class PanelCells(NamedTuple):
    """The cells of one panel."""

    name: dict[str, object]  # the labels and sweep values that set them apart from the other panels' cells
    positions: np.ndarray


def split_into_panels(tables: Tables, request: FigureRequest) -> list[PanelCells]:
    """The cells of each panel. Kinds that cannot overlay their series give each a panel of its own."""
    positions = select(tables, request.where, undecided=True)
    if len(positions) == 0:
        return [PanelCells({}, positions)]
    if request.kind == "heatmap":
        return [PanelCells(name, cells) for name, cells in series(tables, positions, request.x, *request.tuned)]
    if request.panels is None and request.kind in ("paths", "cloud", "animation"):
        return [PanelCells(name, cells) for name, cells in series(tables, positions)]
    if not request.panels:
        return [PanelCells({}, positions)]
    groups = grouped(tables, positions, [request.panels])
    # Cells that do not use the panels' variable have no name, and belong in every panel.
    shared = [cells for name, cells in groups if not name]
    panels = [PanelCells(name, np.sort(np.concatenate([cells, *shared]))) for name, cells in groups if name]
    return panels or [PanelCells({}, positions)]
