"""The states from which runs go on, as Arrow tables."""

import numpy as np
import pyarrow as pa

from saddlesim.engine.header import CURSOR, STEPS
from saddlesim.running.demand import Demand
from saddlesim.running.plan import PlacedGroup, Plan
from saddlesim.running.records import identifiers, list_column
from saddlesim.running.slices import RunBatch
from saddlesim.storage import columns


def states_of(plan: Plan, demand: Demand, placed: PlacedGroup, batch: RunBatch) -> pa.Table:
    """All that each run of a batch needs in order to go on."""
    runs, points, per_point = batch.traces.shape
    recorded = batch.columns[:, CURSOR].astype(int) * per_point
    # The random streams are integers kept among the floats, so the state is stored as its bits.
    bits = batch.columns[:, : placed.group.state_rows].view(np.int64)
    return pa.table(
        {
            **identifiers(plan, placed, batch),
            columns.STEPS: batch.columns[:, STEPS].astype(np.int64),
            columns.VARIANT: demand.variants(placed.positions[batch.cells], batch.runs),
            columns.STATE: list_column(bits),
            columns.TRACE: list_column(batch.traces.reshape(runs, points * per_point), recorded),
        }
    )


def read_states(table: pa.Table, traced: bool) -> tuple[np.ndarray, list[np.ndarray]]:
    """The inverse of `states_of`, for runs of one group: a row for each state, and each trace so far.

    Runs that are no longer `traced` go on without their traces.
    """
    bits = table[columns.STATE].combine_chunks().flatten().to_numpy()
    states = bits.view(float).reshape(len(table), -1)
    if traced:
        return states, list(table[columns.TRACE].to_numpy())
    states = states.copy()
    states[:, CURSOR] = 0
    return states, [np.empty(0)] * len(table)
