"""Everything that a result holds, as plain tables with no reference to any component."""

import platform
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import saddlesim
from saddlesim.scenario.sweep import LABELS

FORMAT = 1
ROW_COLUMNS = ("run", "status", "steps", "f", "grad_norm", "lambda_min", "x")
_PACKAGES = ("numpy", "scipy", "numba", "llvmlite", "pandas", "pyarrow")


def new_manifest(scenario: dict[str, Any]) -> dict[str, Any]:
    from saddlesim.lanes.processor import description

    return {
        "format": FORMAT,
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"saddlesim": saddlesim.__version__, "python": platform.python_version()}
        | {package: version(package) for package in _PACKAGES},
        "processor": description(),
        "scenario": scenario,
    }


def run_keys(positions: np.ndarray, runs: np.ndarray) -> np.ndarray:
    """One number for each run, which sorts by its cell's position and then by its index."""
    return positions.astype(np.int64) * 2**32 + runs


def ordered(parts: list[pa.Table], cells: pd.DataFrame) -> pa.Table | None:
    """Tables of runs as one, in the order of the cells. A later entry replaces an earlier one."""
    if not parts:
        return None
    table = pa.concat_tables(parts, promote_options="default")
    positions, runs = cells.index.get_indexer(table["cell"].to_numpy()), table["run"].to_numpy()
    known = np.flatnonzero(positions >= 0)[::-1]
    _, latest = np.unique(run_keys(positions[known], runs[known]), return_index=True)
    return table.take(known[latest])


@dataclass
class Tables:
    manifest: dict[str, Any]
    cells: pd.DataFrame  # indexed by the `cell` column of the others
    rows: pa.Table | None = None
    traces: pa.Table | None = None
    contours: pa.Table | None = None
    _columns: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @property
    def scenario(self) -> dict[str, Any]:
        return self.manifest["scenario"]

    @property
    def keys(self) -> list[str]:
        """The columns that tell cells apart."""
        return [*LABELS, *self.scenario["sweep"]]

    @property
    def milestones(self) -> list[str]:
        return [f"steps_{milestone['label']}" for milestone in self.scenario["milestone"]]

    @property
    def measures(self) -> list[str]:
        return [measure["label"] for measure in self.scenario["measures"]]

    @property
    def row_columns(self) -> list[str]:
        return [*ROW_COLUMNS, *self.milestones, *self.measures]

    def column(self, name: str) -> np.ndarray:
        """A column of the rows, with NaN for null."""
        if name not in self._columns:
            self._columns[name] = np.empty(0, int) if self.rows is None else self.rows[name].to_numpy()
        return self._columns[name]

    def has_status(self, *statuses: str) -> np.ndarray:
        return np.empty(0, bool) if self.rows is None else pc.is_in(self.rows["status"], pa.array(statuses)).to_numpy()

    @cached_property
    def positions(self) -> np.ndarray:
        """For each row, the position of its cell."""
        return self.cells.index.get_indexer(self.column("cell"))

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.positions, minlength=len(self.cells))

    @cached_property
    def complete(self) -> np.ndarray:
        """Which cells have all their runs. Quick runs finish first, so the others would mislead."""
        return self.counts == self.cells["runs"].to_numpy()

    def current(self) -> "Tables":
        """Without the rows that spent a smaller budget than their cells now have."""
        budgets = self.cells["max_steps"].to_numpy()[self.positions]
        outgrown = self.has_status("censored", "completed") & (self.column("steps") < budgets)
        return replace(self, rows=self.rows.filter(~outgrown)) if self.rows and outgrown.any() else self

    def wide(self, first: int = 0, count: int | None = None) -> pa.Table:
        """Rows with their cells' columns, as `runs.parquet` holds them."""
        if self.rows is None:
            return pa.table({name: pa.nulls(0) for name in (*self.keys, *self.row_columns, "cell")})
        rows, keys = self.rows.slice(first, count), self.keys
        after = [name for name in self.cells if name not in (*keys, "runs", "method", "definition")]
        cells = pa.Table.from_pandas(self.cells[keys + after], preserve_index=False)
        cells = cells.take(self.positions[first : first + len(rows)])
        columns = {name: cells[name] for name in keys} | {name: rows[name] for name in self.row_columns}
        return pa.table(columns | {name: cells[name] for name in after} | {"cell": rows["cell"]})
