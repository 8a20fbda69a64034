"""Whether one folder holds all the work that another does, whatever their cells are called."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from saddlesim.running.demand import Demand
from saddlesim.storage import columns
from saddlesim.storage.folder import Folder
from saddlesim.storage.tables import Tables, cell_positions

# The columns of a list of work.
_POSITION = "position"  # of the cell
_RUN_KEY = "run_key"  # a hash of the cell's identity and the run's index
_EXTENT = "extent"  # the steps of a row or a state, or the variant of a trace


def _hashed(*parts: np.ndarray) -> np.ndarray:
    """One number for each entry of these arrays together."""
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(parts))), index=False).to_numpy()


class Inventory:
    """The work in one edition of a folder. A run is known by its cell's identity and its index.

    Parameters
    ----------
    folder, tables
        The tables, and the folder that has their states.
    """

    def __init__(self, folder: Folder, tables: Tables) -> None:
        self._tables = tables
        self._identities = pd.util.hash_array(tables.cells[columns.IDENTITY].to_numpy(object))
        self._rows = self._with_steps([] if tables.rows is None else [tables.rows])
        self._states = self._with_steps(folder.states(tables, [columns.CELL, columns.RUN, columns.STEPS]))
        self._traces, self._paths = self._with_variants()

    def _listed(self, positions: np.ndarray, runs: np.ndarray, extents: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(
            {_POSITION: positions, _RUN_KEY: _hashed(self._identities[positions], runs), _EXTENT: extents}
        )

    def _with_steps(self, tables: Iterable[pa.Table]) -> pd.DataFrame:
        parts = [np.empty((3, 0), np.int64)]
        for table in tables:
            positions = cell_positions(table, self._tables.cells)
            parts.append(np.stack([positions, table[columns.RUN].to_numpy(), table[columns.STEPS].to_numpy()]))
        return self._listed(*np.hstack(parts))

    def _with_variants(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The traces, and those of them that have a path."""
        positions = runs = np.empty(0, np.int64)
        if self._tables.traces is not None:
            positions = cell_positions(self._tables.traces, self._tables.cells)
            runs = self._tables.traces[columns.RUN].to_numpy()
        demand = Demand(self._tables)
        traces = self._listed(positions, runs, demand.variants(positions, runs))
        return traces, traces[runs < demand.paths]

    def is_ahead(self, states: pa.Table, other: Inventory) -> np.ndarray:
        """For each of some states of these cells, whether it is further on than the run has got in the other."""
        return other._is_short_of(self._with_steps([states]))

    def _is_short_of(self, states: pd.DataFrame) -> np.ndarray:
        furthest = pd.concat([self._rows, self._states]).groupby(_RUN_KEY)[_EXTENT].max()
        return furthest.reindex(states[_RUN_KEY], fill_value=-1).to_numpy() < states[_EXTENT].to_numpy()

    def cells_with_work_missing_from(self, other: Inventory) -> np.ndarray:
        """For each cell, whether it has a row, a trace or a state that the other lacks."""
        beyond = np.zeros(len(self._tables.cells), bool)
        for own, others in ((self._rows, other._rows), (self._traces, other._traces), (self._paths, other._paths)):
            lacked = ~pd.Index(_keys(own)).isin(_keys(others))
            beyond[own[_POSITION][lacked]] = True
        if len(self._states):
            beyond[self._states[_POSITION][other._is_short_of(self._states)]] = True
        return beyond


def _keys(listed: pd.DataFrame) -> np.ndarray:
    return _hashed(listed[_RUN_KEY].to_numpy(), listed[_EXTENT].to_numpy())
