"""The states from which runs go on, as Arrow tables."""

import numpy as np
import pyarrow as pa

from saddlesim import limits
from saddlesim.engine.group import Group
from saddlesim.engine.header import CURSOR
from saddlesim.running.demand import Demand
from saddlesim.running.plan import PlacedGroup, Plan
from saddlesim.running.records import identifiers, list_column
from saddlesim.running.slices import RunBatch
from saddlesim.storage import columns

# A state within these is in proportion to the run's row, which holds x.
_VECTORS_IN_A_SMALL_STATE = 8
_OTHER_ROWS_IN_A_SMALL_STATE = 256


def _has_large_states(group: Group) -> bool:
    return group.state_rows > _VECTORS_IN_A_SMALL_STATE * group.d + _OTHER_ROWS_IN_A_SMALL_STATE


def keeps_spent_states(plan: Plan, demand: Demand, group: Group) -> bool:
    """Whether the runs of a group keep their states when they have spent their budget.

    If not, they begin again under a larger max_steps, and come to the same bits.
    """
    if not _has_large_states(group):
        return True
    large = [placed for placed in plan.groups if _has_large_states(placed.group)]
    numbers = sum(int(demand.runs[placed.positions].sum()) * placed.group.state_rows for placed in large)
    return numbers <= limits.MAX_LARGE_STATE_NUMBERS


def states_of(plan: Plan, demand: Demand, placed: PlacedGroup, batch: RunBatch) -> pa.Table:
    """All that each run of a batch needs in order to go on. Finished runs are subject to `keeps_spent_states`."""
    if not keeps_spent_states(plan, demand, placed.group):
        batch = batch[batch.running]
    runs, points, per_point = batch.traces.shape
    recorded = batch.columns[:, CURSOR].astype(int) * per_point
    # The random streams are integers kept among the floats, so the state is stored as its bits.
    bits = batch.columns[:, : placed.group.state_rows].view(np.int64)
    return pa.table(
        {
            **identifiers(plan, placed, batch),
            columns.STEPS: placed.group.steps(batch.columns),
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


def furthest_of_each(keys: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The index of each run's furthest state, in the order of the runs' keys. In a tie, the first state wins.

    Parameters
    ----------
    keys, steps
        For each state, a number that names its run, and the steps that the run had taken.
    """
    furthest_first = np.argsort(-steps, kind="stable")
    _, firsts = np.unique(keys[furthest_first], return_index=True)
    return furthest_first[firsts]
