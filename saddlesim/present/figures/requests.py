"""Which cells go in each panel of a figure."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from saddlesim.analysis.grouping import grouped, series
from saddlesim.analysis.samples import of_cells, select
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables


class PanelCells(NamedTuple):
    """The cells of one panel."""

    name: dict[str, object]  # the labels and sweep values that set them apart from the other panels' cells
    positions: np.ndarray


def _heatmaps(tables: Tables, request: FigureRequest, positions: np.ndarray) -> list[PanelCells]:
    """One for each series that uses both variables. If none does, the panels stay, to say so."""
    assert request.x
    panels = [PanelCells(name, cells) for name, cells in series(tables, positions, request.x, *request.tuned)]
    is_placed = pd.notna(of_cells(tables, request.x)) & pd.notna(of_cells(tables, request.tuned[0]))
    return [panel for panel in panels if is_placed[panel.positions].any()] or panels


def split_into_panels(tables: Tables, request: FigureRequest) -> list[PanelCells]:
    """The cells of each panel. Kinds that cannot overlay their series give each a panel of its own."""
    positions = select(tables, request.where, undecided=True)
    if len(positions) == 0:
        return [PanelCells({}, positions)]
    if request.kind == "heatmap":
        return _heatmaps(tables, request, positions)
    if request.panels is None and request.kind in ("paths", "cloud", "animation"):
        return [PanelCells(name, cells) for name, cells in series(tables, positions)]
    if not request.panels:
        return [PanelCells({}, positions)]
    groups = grouped(tables, positions, [request.panels])
    # Cells that do not use the panels' variable have no name, and belong in every panel.
    shared = [cells for name, cells in groups if not name]
    panels = [PanelCells(name, np.sort(np.concatenate([cells, *shared]))) for name, cells in groups if name]
    return panels or [PanelCells({}, positions)]
