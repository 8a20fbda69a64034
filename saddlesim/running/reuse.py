"""What saved results can give to other cells of the same identity, under those cells' names."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from saddlesim.running.demand import Demand
from saddlesim.running.states import furthest_of_each
from saddlesim.storage import columns
from saddlesim.storage.folder import Folder, Part
from saddlesim.storage.tables import Tables, cell_positions, merged

_STATE_KEYS = [columns.CELL, columns.RUN, columns.STEPS, columns.VARIANT]


def _donors(saved: Tables, wanted: Tables) -> np.ndarray:
    """For each wanted cell, the position of the saved one that has most to give it, or -1.

    Several have one identity if they differ only in labels, `runs` or `max_steps`.
    """
    identities, budgets = saved.cells[columns.IDENTITY].to_list(), saved.cells[columns.MAX_STEPS].to_list()
    by_identity, by_budget_too = {}, {}
    for position in np.lexsort((saved.counts, budgets)):  # a later one wins
        by_identity[identities[position]] = position
        by_budget_too[identities[position], budgets[position]] = position
    asked = zip(wanted.cells[columns.IDENTITY].to_list(), wanted.cells[columns.MAX_STEPS].to_list(), strict=True)
    return np.array([by_budget_too.get((name, budget), by_identity.get(name, -1)) for name, budget in asked])


class Reuse:
    """Passes rows, traces and states from saved tables to the cells that are wanted now.

    Parameters
    ----------
    folder, saved
        The tables, and the folder that has their states.
    wanted
        The cells to give them to.
    """

    def __init__(self, folder: Folder, saved: Tables, wanted: Tables) -> None:
        self._folder, self._saved, self._wanted = folder, saved, wanted
        self._had, self._asked = Demand(saved), Demand(wanted)
        self._donors = _donors(saved, wanted)
        # Cells of one identity have the same milestones and measures, in the same order, whatever their labels.
        self._new_names = dict(zip(saved.row_columns, wanted.row_columns, strict=False))

    def _offered(self, table: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row of a saved table that some cell has a place for: its index, the cell's position, and the run."""
        rows = pd.DataFrame({"donor": cell_positions(table, self._saved.cells)}).reset_index(names="row")
        takers = pd.DataFrame({"donor": self._donors}).reset_index(names="position")
        pairs = rows.merge(takers)
        indices, positions = pairs["row"].to_numpy(), pairs["position"].to_numpy()
        runs = table[columns.RUN].to_numpy()[indices]
        has_place = runs < self._asked.runs[positions]
        return indices[has_place], positions[has_place], runs[has_place]

    def _handed_over(self, table: pa.Table, indices: np.ndarray, positions: np.ndarray) -> pa.Table:
        cells = self._wanted.cells.index.to_numpy()[positions]
        return table.take(indices).set_column(table.column_names.index(columns.CELL), columns.CELL, [cells])

    def _renamed(self, table: pa.Table) -> pa.Table:
        return table.rename_columns([self._new_names.get(name, name) for name in table.column_names])

    def _rows(self, lacking: np.ndarray) -> pa.Table | None:
        """A row stands under its own budget, and under any other that is enough for the way in which it ended."""
        table = self._saved.rows
        if table is None:
            return None
        indices, positions, runs = self._offered(table)
        steps = self._saved.column(columns.STEPS)[indices]
        old_budgets, budgets = self._had.budgets[self._donors[positions]], self._asked.budgets[positions]
        has_ended = (steps < old_budgets) | self._saved.has_status(columns.REACHED)[indices]
        stands = (budgets == old_budgets) | (has_ended & (steps <= budgets))
        chosen = stands & lacking[self._asked.index_of(positions, runs)]
        return self._renamed(self._handed_over(table, indices[chosen], positions[chosen]))

    def _traces(self, lacking: np.ndarray) -> pa.Table | None:
        """A trace stands if it has the steps that are asked for, and a path if that is."""
        table = self._saved.traces
        if table is None:
            return None
        indices, positions, runs = self._offered(table)
        same_steps = self._asked.variants(positions, runs) == self._had.variants(self._donors[positions], runs)
        lacks_path = (runs < self._asked.paths) & (runs >= self._had.paths)
        chosen = same_steps & ~lacks_path & lacking[self._asked.index_of(positions, runs)]
        traces = self._renamed(self._handed_over(table, indices[chosen], positions[chosen]))
        no_path = pa.scalar([], traces[columns.X].type)
        paths = pc.if_else(runs[chosen] < self._asked.paths, traces[columns.X], no_path)
        return traces.set_column(traces.column_names.index(columns.X), columns.X, paths)

    def tables(self, lacking: np.ndarray) -> Tables:
        """The wanted cells, with what the saved ones have for the runs in a mask (see `Demand.unmet_by`)."""
        cells = self._wanted.cells
        rows, traces = merged([self._rows(lacking)], cells), merged([self._traces(lacking)], cells)
        return replace(self._wanted, rows=rows, traces=traces, contours=None)

    def states(self, met: np.ndarray, unmet: np.ndarray) -> Iterator[tuple[Part, pa.Table]]:
        """The live states among the saved ones, for two masks of runs.

        A run that is `met` has all that it needs, and keeps the state in which it spent its budget. One that is
        `unmet` keeps the furthest state from which it can go on.
        """
        keys = list(self._folder.states(self._saved, _STATE_KEYS))
        if not keys:
            return
        table = pa.concat_tables(keys)
        indices, positions, runs = self._offered(table)
        steps, variants = (table[name].to_numpy()[indices] for name in (columns.STEPS, columns.VARIANT))
        places = self._asked.index_of(positions, runs)
        spent_budget = met[places] & (steps == self._asked.budgets[positions])
        under_way = unmet[places] & self._asked.can_go_on(positions, runs, steps, variants)

        candidates = np.flatnonzero(spent_budget | under_way)
        live = candidates[furthest_of_each(places[candidates], steps[candidates])]
        if len(live) == 0:
            return
        first = 0
        for states in self._folder.states(self._saved):
            in_file = live[(indices[live] >= first) & (indices[live] < first + len(states))]
            for kind, of_kind in ((Part.STATES, spent_budget), (Part.CHECKPOINT, under_way)):
                chosen = in_file[of_kind[in_file]]
                if len(chosen):
                    yield kind, self._handed_over(states, indices[chosen] - first, positions[chosen])
            first += len(states)
