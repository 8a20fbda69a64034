"""Turns the missing runs into backlogs, continuing from saved states where there are any."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from saddlesim.running.backlog import Backlog
from saddlesim.running.plan import Placed, Plan
from saddlesim.storage.tables import run_keys


def _latest_states(plan: Plan, saved: Iterable[pa.Table], wanted: np.ndarray) -> tuple[np.ndarray, pa.Table | None]:
    """The furthest usable state of each wanted run that has one, with their sorted keys."""
    traced_runs = plan.scenario.trace.runs if plan.scenario.trace else 0
    parts = []
    for table in saved:
        positions, runs = plan.cells.index.get_indexer(table["cell"].to_numpy()), table["run"].to_numpy()
        usable = table["variant"].to_numpy() == plan.variants[positions, (runs < traced_runs).astype(int)]
        usable &= table["steps"].to_numpy() <= plan.cells["max_steps"].to_numpy()[positions]
        keys = run_keys(positions, runs)
        parts.append(table.append_column("key", pa.array(keys)).filter(usable & np.isin(keys, wanted)))
    if not parts:
        return np.empty(0, int), None
    table = pa.concat_tables(parts)
    order = np.argsort(-table["steps"].to_numpy())
    keys, furthest = np.unique(table["key"].to_numpy()[order], return_index=True)
    return keys, table.take(order[furthest])


def backlogs(plan: Plan, missing: list[np.ndarray], saved: Iterable[pa.Table], workers: int) -> dict[Backlog, Placed]:
    """Traced runs get a backlog of their own, so that the others carry no buffers."""
    everything = run_keys(np.repeat(np.arange(len(missing)), list(map(len, missing))), np.concatenate(missing))
    begun_keys, states = _latest_states(plan, saved, everything)
    traced_runs = plan.scenario.trace.runs if plan.scenario.trace else 0
    work = {}
    for placed in plan.groups:
        group, lacking = placed.group, [missing[position] for position in placed.positions]
        cells, runs = np.repeat(np.arange(len(lacking)), list(map(len, lacking))), np.concatenate(lacking)
        if not len(runs):
            continue
        kernels = group.kernels(group.width(len(runs) / workers))
        keys = run_keys(placed.positions[cells], runs)
        begun = np.isin(keys, begun_keys)
        for traced in (True, False):
            chosen = (runs < traced_runs) == traced
            marks = [plan.marks(cell.max_steps) for cell in group.cells] if traced else None
            backlog = Backlog(group, kernels, cells[chosen & ~begun], runs[chosen & ~begun], marks)
            if states is not None and (chosen := chosen & begun).any():
                found = states.take(np.searchsorted(begun_keys, keys[chosen]))
                columns = found["state"].combine_chunks().flatten().to_numpy().view(float).reshape(len(found), -1)
                backlog.resume(cells[chosen], runs[chosen], columns, list(found["trace"].to_numpy()) if traced else [])
            if backlog.waiting:
                work[backlog] = placed
    return work
