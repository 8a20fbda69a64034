"""Everything that a result holds, as plain tables with no reference to any component."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from saddlesim.storage import columns
from saddlesim.storage.manifest import Manifest

_MOST_RUNS_IN_A_CELL = 2**32


def run_keys(positions: np.ndarray, runs: np.ndarray) -> np.ndarray:
    """One number for each run, which sorts by its cell's position and then by its index."""
    return positions.astype(np.int64) * _MOST_RUNS_IN_A_CELL + runs


def cell_positions(table: pa.Table, cells: pd.DataFrame) -> np.ndarray:
    """For each row of a table, the position of its cell among `cells`, or -1 if it is not there."""
    return cells.index.get_indexer(table[columns.CELL].to_numpy())


def merged(parts: Iterable[pa.Table | None], cells: pd.DataFrame) -> pa.Table | None:
    """Join tables that have a row for each run, and sort them by cell and run.

    Where a run comes twice, the later row is kept. Rows of other cells than `cells` are dropped.
    The result is None if no row is left.
    """
    present = [part for part in parts if part is not None and len(part) > 0]
    if not present:
        return None
    table = pa.concat_tables(present, promote_options="default")
    positions = cell_positions(table, cells)
    runs = table[columns.RUN].to_numpy()
    # np.unique finds the first of equal keys, so it is given the rows backwards.
    backwards = np.flatnonzero(positions >= 0)[::-1]
    _, latest = np.unique(run_keys(positions[backwards], runs[backwards]), return_index=True)
    return table.take(backwards[latest]) if len(latest) else None


@dataclass
class Tables:
    """The tables of one result. `storage.columns` names their columns.

    A cell's *position* is the number of its row in `cells`.

    Attributes
    ----------
    manifest
        The scenario and the provenance.
    cells
        One row for each cell, indexed by the number in the `cell` column of the other tables.
    rows
        One row for each finished run, sorted by cell and run. None if there are none yet.
    traces
        One row of lists for each traced run.
    contours
        One row for each cell that has f on a grid.
    """

    manifest: Manifest
    cells: pd.DataFrame
    rows: pa.Table | None = None
    traces: pa.Table | None = None
    contours: pa.Table | None = None
    _arrays: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @property
    def scenario(self) -> dict[str, Any]:
        """The scenario as JSON, with all its defaults."""
        return self.manifest["scenario"]

    @property
    def title(self) -> str:
        """The scenario's title, which may be empty."""
        return self.scenario["title"]

    @property
    def has_stop_rule(self) -> bool:
        """Whether `steps` is a time of arrival. Without a stop rule it is just the budget."""
        return self.scenario["stop"] is not None

    @property
    def sweep_variables(self) -> list[str]:
        """The columns of the sweep's variables."""
        return list(self.scenario["sweep"])

    @property
    def keys(self) -> list[str]:
        """The columns that tell cells apart: the labels, then the sweep's variables."""
        return [*columns.LABELS, *self.sweep_variables]

    @cached_property
    def leapt(self) -> np.ndarray:
        """For each cell, whether its runs were free to leap. Results from before leaps lack the column."""
        if columns.LEAP not in self.cells:
            return np.full(len(self.cells), False)
        return self.cells[columns.LEAP].to_numpy() > 0

    @property
    def milestones(self) -> list[str]:
        """The columns of the milestones."""
        return [columns.milestone(milestone["label"]) for milestone in self.scenario["milestone"]]

    @property
    def times(self) -> list[str]:
        """The columns that hold a time of arrival: `steps` if there is a stop rule, and the milestones."""
        return [columns.STEPS, *self.milestones] if self.has_stop_rule else self.milestones

    @property
    def measures(self) -> list[str]:
        """The columns of the measures."""
        return [measure["label"] for measure in self.scenario["measures"]]

    @property
    def row_columns(self) -> list[str]:
        """The columns that differ between the runs of a cell."""
        return [*columns.OF_EVERY_RUN, *self.milestones, *self.measures]

    def column(self, name: str) -> np.ndarray:
        """A column of the rows, with NaN for null."""
        if self.rows is None:
            return np.empty(0, int)
        if name not in self._arrays:
            self._arrays[name] = self.rows[name].to_numpy()
        return self._arrays[name]

    def in_every_run(self, rows: np.ndarray) -> np.ndarray:
        """For each cell: whether it has all its runs, and a flag for each row is set in every one."""
        return np.bincount(self.positions[rows], minlength=len(self.cells)) == self.cells[columns.RUNS].to_numpy()

    def in_some_run(self, rows: np.ndarray) -> np.ndarray:
        """For each cell: whether a flag for each row is set in any of its runs."""
        return np.bincount(self.positions[rows], minlength=len(self.cells)) > 0

    def has_status(self, *statuses: str) -> np.ndarray:
        """For each row, whether its status is one of these."""
        if self.rows is None:
            return np.empty(0, bool)
        return pc.is_in(self.rows[columns.STATUS], pa.array(statuses)).to_numpy()

    @cached_property
    def positions(self) -> np.ndarray:
        """For each row, the position of its cell."""
        return self.cells.index.get_indexer(self.column(columns.CELL))

    @cached_property
    def counts(self) -> np.ndarray:
        """For each cell, how many rows it has."""
        return np.bincount(self.positions, minlength=len(self.cells))

    @cached_property
    def complete(self) -> np.ndarray:
        """Which cells have all their runs. Quick runs finish first, so the others would mislead."""
        return self.counts == self.cells[columns.RUNS].to_numpy()

    @cached_property
    def edition(self) -> str:
        """A digest of all that decides which rows, traces and states belong to these cells, and under what names."""
        extents = self.cells[[columns.RUNS, columns.MAX_STEPS]].reset_index().to_numpy(np.int64)
        names = [self.cells[columns.IDENTITY].tolist(), self.row_columns, self.scenario["trace"]]
        if columns.KEPT in self.cells:
            names.append(self.cells[columns.KEPT].tolist())
        return sha256(extents.tobytes() + json.dumps(names).encode()).hexdigest()

    def joined(self, other: Tables) -> Tables:
        """These tables with the rows and traces of others for the same cells. Contours are dropped."""
        rows, traces = merged([self.rows, other.rows], self.cells), merged([self.traces, other.traces], self.cells)
        return Tables(self.manifest, self.cells, rows, traces)

    def only(self, mask: np.ndarray) -> Tables:
        """The tables of some of the cells."""
        cells = self.cells[mask]
        parts = (merged([table], cells) for table in (self.rows, self.traces, self.contours))
        return Tables(self.manifest, cells, *parts)

    def wide(self, first: int = 0, count: int | None = None) -> pa.Table:
        """`count` rows from `first` on, or all, with their cells' columns, as `runs.parquet` holds them."""
        if self.rows is None:
            return pa.table({name: pa.nulls(0) for name in (*self.keys, *self.row_columns, columns.CELL)})
        rows = self.rows.slice(first, count)
        not_settings = (*self.keys, columns.RUNS, columns.METHOD, columns.DEFINITION, columns.IDENTITY, columns.KEPT)
        settings = [name for name in self.cells if name not in not_settings]
        cells = pa.Table.from_pandas(self.cells[self.keys + settings], preserve_index=False)
        cells = cells.take(self.positions[first : first + len(rows)])
        wide = {name: cells[name] for name in self.keys}
        wide |= {name: rows[name] for name in self.row_columns}
        wide |= {name: cells[name] for name in settings}
        wide[columns.CELL] = rows[columns.CELL]
        return pa.table(wide)
