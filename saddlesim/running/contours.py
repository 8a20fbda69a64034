"""f on a grid around the traced paths, saved so that figures need no component."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from saddlesim.components.landscape import Landscape
from saddlesim.engine.group import Group
from saddlesim.running.plan import Plan
from saddlesim.running.records import list_column
from saddlesim.storage import columns
from saddlesim.storage.tables import cell_positions

_POINTS = 81  # along each axis
_MARGIN = 0.12  # around the paths, as a share of their larger extent
_MOST_CELLS = 200
_LARGEST_D = 100
_FARTHEST = 1e100  # a point beyond this belongs to a run that is diverging


def contours_of(plan: Plan, traces: pa.Table | None) -> pa.Table | None:
    """For each cell, f in the plane of the first and last coordinates through its start.

    Cells of one landscape share their bounds. Large sweeps and large d get no contours.
    """
    trace = plan.scenario.trace
    if traces is None or trace is None or trace.paths == 0 or len(plan.entries) > _MOST_CELLS:
        return None
    visited = _visited_points(plan, traces)
    rows = []
    for placed in plan.groups:
        for index, cell in enumerate(placed.group.cells):
            if cell.landscape not in visited or not 2 <= cell.d <= _LARGEST_D:
                continue
            across, up = _axes_around(visited[cell.landscape])
            f = _f_on_grid(placed.group, index, across, up)
            row = {
                columns.CELL: [plan.ids[placed.positions[index]]],
                columns.RUN: [0],  # every saved table is sorted by cell and run
                columns.ACROSS: list_column(across[None]),
                columns.UP: list_column(up[None]),
                columns.F: list_column(f[None]),
            }
            rows.append(pa.table(row))
    return pa.concat_tables(rows) if rows else None


def _visited_points(plan: Plan, traces: pa.Table) -> dict[Landscape, np.ndarray]:
    """The first and last coordinates of the points on all paths, for each landscape that has any."""
    parts: dict[Landscape, list[np.ndarray]] = defaultdict(list)
    paths, values = traces[columns.X].to_numpy(), traces[columns.F].to_numpy()
    for position, path, f in zip(cell_positions(traces, plan.cells), paths, values, strict=True):
        cell = plan.entries[position].cell
        points = path.reshape(-1, cell.d)[:, [0, -1]]
        if not (np.isfinite(f).all() and (abs(points) < _FARTHEST).all()):
            points = points[:1]  # the rest of a run that diverged would shrink all other paths to a dot
        if len(points):
            parts[cell.landscape].append(points)
    return {landscape: np.concatenate(points) for landscape, points in parts.items()}


def _axes_around(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    extent = np.ptp(points, axis=0).max()
    margin = _MARGIN * extent if extent > 0 else _MARGIN
    across, up = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, _POINTS).T
    return across, up


def _f_on_grid(group: Group, index: int, across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """For one cell of the group, row by row."""
    x = np.tile(group.cells[index].first_iterate().x, (len(up) * len(across), 1))
    x[:, 0] = np.tile(across, len(up))
    x[:, -1] = np.repeat(up, len(across))
    f, _, _ = group.survey.measure(np.full(len(x), index), x).T
    return f
