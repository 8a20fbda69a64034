"""Turns the missing runs into backlogs, continuing from saved states where there are any."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from saddlesim.compiler.blame import blamed
from saddlesim.engine.cohorts import in_stacks
from saddlesim.engine.group import Group
from saddlesim.engine.kernel import Kernels
from saddlesim.engine.verification import verify
from saddlesim.errors import located
from saddlesim.running.backlog import Backlog
from saddlesim.running.demand import Demand
from saddlesim.running.plan import PlacedGroup, Plan
from saddlesim.running.states import furthest_of_each, read_states
from saddlesim.storage import columns
from saddlesim.storage.tables import cell_positions, run_keys

_LOWEST_USEFUL_COHORT = 2


def _flattened(runs_by_cell: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """For each of these runs, the index of its cell in the list, and its own index."""
    counts = [len(runs) for runs in runs_by_cell]
    return np.repeat(np.arange(len(counts)), counts), np.concatenate(runs_by_cell)


class _SavedStates:
    """The furthest usable state of each missing run that has one. Runs are named by `run_keys`."""

    def __init__(self, plan: Plan, demand: Demand, saved: Iterable[pa.Table], missing: list[np.ndarray]) -> None:
        wanted = run_keys(*_flattened(missing))
        tables, keys_by_table = [], []
        for table in saved:
            positions = cell_positions(table, plan.cells)
            runs = table[columns.RUN].to_numpy()
            keys = run_keys(positions, runs)
            steps, variants = table[columns.STEPS].to_numpy(), table[columns.VARIANT].to_numpy()
            usable = demand.can_go_on(positions, runs, steps, variants) & np.isin(keys, wanted)
            tables.append(table.filter(usable))
            keys_by_table.append(keys[usable])

        self._keys = self._rows = np.empty(0, int)
        self._table = pa.table({})
        if tables:
            self._table = pa.concat_tables(tables)
            keys = np.concatenate(keys_by_table)
            self._rows = furthest_of_each(keys, self._table[columns.STEPS].to_numpy())
            self._keys = keys[self._rows]

    def has(self, keys: np.ndarray) -> np.ndarray:
        return np.isin(keys, self._keys)

    def of(self, keys: np.ndarray) -> pa.Table:
        return self._table.take(self._rows[np.searchsorted(self._keys, keys)])


def _kernels_for(group: Group, runs: np.ndarray, workers: int) -> Kernels:
    """Sharing draws pays if each run index comes in several cells, and each thread has several blocks."""
    width = group.width(len(runs) / workers)
    cells_per_index = len(runs) / np.count_nonzero(np.bincount(runs))
    blocks_per_thread = len(runs) / workers / width
    return group.kernels(width, share_draws=min(cells_per_index, blocks_per_thread) >= _LOWEST_USEFUL_COHORT)


def _backlogs_of_group(
    plan: Plan, placed: PlacedGroup, missing: list[np.ndarray], saved: _SavedStates, workers: int
) -> list[Backlog]:
    group = placed.group
    cells, runs = _flattened([missing[position] for position in placed.positions])
    if len(runs) == 0:
        return []
    kernels = _kernels_for(group, runs, workers)
    if kernels.step.tallest_cohort > 1:
        order = in_stacks(cells, runs, kernels.step.tallest_cohort)
        cells, runs = cells[order], runs[order]
    if not all(component.is_built_in() for component in group.cells[0].components):
        with located(plan.entries[placed.positions[0]]), blamed():
            verify(group, kernels)
    keys = run_keys(placed.positions[cells], runs)
    begun = saved.has(keys)
    paths = plan.scenario.trace.runs_with_x if plan.scenario.trace else 0

    def backlog_of(chosen: np.ndarray, marks: list[np.ndarray]) -> Backlog:
        fresh = chosen & ~begun
        backlog = Backlog(group, kernels, cells[fresh], runs[fresh], marks, paths, placed.traced_values)
        resumed = chosen & begun
        if resumed.any():
            states, traces = read_states(saved.of(keys[resumed]), traced=bool(marks))
            backlog.resume(cells[resumed], runs[resumed], states, traces)
        return backlog

    # Traced runs get a backlog of their own, so that the others carry no buffers.
    traced = runs < plan.traced_runs
    found = []
    if traced.any():
        found.append(backlog_of(traced, [plan.marks(cell.max_steps) for cell in group.cells]))
    if not traced.all():
        found.append(backlog_of(~traced, marks=[]))
    return found


def backlogs(
    plan: Plan, demand: Demand, missing: list[np.ndarray], states: Iterable[pa.Table], workers: int
) -> dict[Backlog, PlacedGroup]:
    """The work that is left, each backlog with the group that it belongs to.

    Parameters
    ----------
    plan, demand
        The cells, and what they ask for.
    missing
        For each cell, the indices of the runs to compute.
    states
        Saved states of these cells' runs, as `Folder.states` gives them. Those that no longer fit are ignored.
    workers
        How many threads will share the runs, which decides how wide a kernel is worth having.
    """
    saved = _SavedStates(plan, demand, states, missing)
    return {
        backlog: placed
        for placed in plan.groups
        for backlog in _backlogs_of_group(plan, placed, missing, saved, workers)
    }
