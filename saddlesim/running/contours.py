"""f on a grid around the traced paths, saved so that figures need no component."""

import numpy as np
import pyarrow as pa

from saddlesim.running.plan import Plan
from saddlesim.running.records import lists

POINTS = 81
_MOST_CELLS, _LARGEST_D = 200, 100


def contours_of(plan: Plan, traces: pa.Table | None) -> pa.Table | None:
    """For each cell, the plane of the first and last coordinates through its start.

    Cells of one landscape share their bounds. Large sweeps and large d get no contours.
    """
    if traces is None or not plan.scenario.trace or not plan.scenario.trace.paths or len(plan.entries) > _MOST_CELLS:
        return None
    ends: dict[object, list[np.ndarray]] = {}
    for position, x in zip(
        plan.cells.index.get_indexer(traces["cell"].to_numpy()), traces["x"].to_numpy(), strict=True
    ):
        cell = plan.entries[position].cell
        points = x.reshape(-1, cell.d)[:, [0, -1]]
        ends.setdefault(cell.landscape, []).append(points[(abs(points) < 1e100).all(axis=1)])
    parts = []
    for placed in plan.groups:
        for index, cell in enumerate(placed.group.cells):
            points = np.concatenate(ends.get(cell.landscape, [np.empty((0, 2))]))
            if not (2 <= cell.d <= _LARGEST_D and len(points)):
                continue
            margin = 0.12 * (np.ptp(points, axis=0).max() or 1)
            across, up = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, POINTS).T
            x = np.tile(cell.first_iterate().x, (POINTS**2, 1))
            x[:, 0], x[:, -1] = np.tile(across, POINTS), np.repeat(up, POINTS)
            f = placed.group.survey.measure(np.full(len(x), index), x)[:, 0]
            grid = {"across": lists(across[None]), "up": lists(up[None]), "f": lists(f[None])}
            parts.append(pa.table({"cell": plan.ids[placed.positions[[index]]], "run": [0], **grid}))
    return pa.concat_tables(parts) if parts else None
