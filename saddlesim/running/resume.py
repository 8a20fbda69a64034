"""What saved results can give to a new plan, and what remains to be computed."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from saddlesim.errors import InputError
from saddlesim.running.cell_table import FINGERPRINT_KEY
from saddlesim.running.plan import Plan
from saddlesim.scenario.cells import describe
from saddlesim.storage import columns
from saddlesim.storage.manifest import Manifest
from saddlesim.storage.tables import Tables, cell_positions, merged


def check_compatible(saved: Tables, cells: pd.DataFrame) -> None:
    """Refuse a new table of cells under which a saved row would be wrong or dropped."""
    furthest = _furthest(saved)
    old = saved.cells.loc[furthest.index]
    new = cells.reindex(furthest.index)  # all NaN for a cell that is gone
    redefined = new[columns.DEFINITION] != old[columns.DEFINITION]
    too_few_runs = furthest[columns.RUN] >= new[columns.RUNS]
    too_few_steps = furthest[columns.STEPS] > new[columns.MAX_STEPS]
    faulty = furthest.index[redefined | too_few_runs | too_few_steps]
    if faulty.empty:
        return

    cell = faulty[0]
    was, now = old.loc[cell], new.loc[cell]
    if cell not in cells.index:
        cause = "this scenario has no such cell"
    elif redefined[cell]:
        cause = _difference(was[columns.DEFINITION], now[columns.DEFINITION])
    else:
        lowered = columns.RUNS if too_few_runs[cell] else columns.MAX_STEPS
        cause = f"{lowered} was {was[lowered]:,.0f} and is now only {now[lowered]:,.0f}"
    name = describe(was[list(columns.LABELS)].to_dict(), was[saved.sweep_variables].dropna().to_dict())
    raise InputError(f"it holds runs of {name}, but {cause}. Nothing was changed. Undo that, or choose another folder")


def _furthest(saved: Tables) -> pd.DataFrame:
    """For each cell with a saved row or trace, the highest index of a run and the most steps."""
    held = [pd.DataFrame({name: saved.column(name) for name in (columns.CELL, columns.RUN, columns.STEPS)})]
    if saved.traces is not None:
        traced = saved.traces.select([columns.CELL, columns.RUN]).to_pandas()
        traced[columns.STEPS] = 0
        held.append(traced)
    return pd.concat(held).groupby(columns.CELL).max()


def _difference(old: str, new: str) -> str:
    """The first change between two definitions of a cell, in words."""
    before, after = json.loads(old), json.loads(new)
    for key in before | after:
        if key != FINGERPRINT_KEY and before.get(key) != after.get(key):
            return f"{key} was {before.get(key, 'not set')} and is now {after.get(key, 'not set')}"
    names = [str(name) for key, name in after.items() if key.endswith(".name")]
    return f"the code or the data of a component ({', '.join(names)}) has changed"


def reusable(plan: Plan, manifest: Manifest, saved: Tables | None) -> Tables:
    """The plan's tables, with those of the saved rows and traces that are still right."""
    if saved is None:
        return Tables(manifest, plan.cells)
    check_compatible(saved, plan.cells)
    if saved.rows is None or len(saved.rows) == 0:
        return Tables(manifest, plan.cells)
    old_budgets = saved.cells[columns.MAX_STEPS].to_numpy()[saved.positions]
    new_budgets = plan.cells[columns.MAX_STEPS].loc[saved.column(columns.CELL)].to_numpy()
    ended_early = saved.column(columns.STEPS) < old_budgets
    rows = merged([saved.rows.filter(ended_early | (old_budgets == new_budgets))], plan.cells)
    return Tables(manifest, plan.cells, rows, _reusable_traces(plan, saved.traces), saved.contours).current()


def _reusable_traces(plan: Plan, saved: pa.Table | None) -> pa.Table | None:
    """The saved traces that have the steps, and the paths, that the plan asks for."""
    if saved is None or len(saved) == 0:
        return None
    traces = merged([saved], plan.cells)
    asked = plan.scenario.trace
    if traces is None or asked is None:
        return traces
    budgets = plan.cells[columns.MAX_STEPS].to_numpy(float)[cell_positions(traces, plan.cells)]
    same_steps = [
        np.array_equal(steps, plan.marks(budget))
        for steps, budget in zip(traces[columns.STEP].to_numpy(), budgets, strict=True)
    ]
    runs = traces[columns.RUN].to_numpy()
    lacks_path = (runs < asked.paths) & (pc.list_value_length(traces[columns.X]).to_numpy() == 0)
    return traces.filter(np.array(same_steps, bool) & ~lacks_path & (runs < asked.runs))


def missing(plan: Plan, known: Tables) -> list[np.ndarray]:
    """For each cell, the indices of the runs that lack a row, or lack a trace that the plan asks for."""
    # The masks have one entry for each run of the plan, cell after cell.
    counts = plan.cells[columns.RUNS].to_numpy()
    firsts = np.cumsum(counts) - counts
    lacks_row = np.ones(counts.sum(), bool)
    lacks_row[firsts[known.positions] + known.column(columns.RUN)] = False

    lacks_trace = np.zeros(counts.sum(), bool)
    for first, count in zip(firsts, np.minimum(counts, plan.traced_runs), strict=True):
        lacks_trace[first : first + count] = True
    if known.traces is not None:
        positions = cell_positions(known.traces, plan.cells)
        runs = known.traces[columns.RUN].to_numpy()
        planned = runs < counts[positions]
        lacks_trace[firsts[positions[planned]] + runs[planned]] = False

    return [np.flatnonzero(lacking) for lacking in np.split(lacks_row | lacks_trace, firsts[1:])]
