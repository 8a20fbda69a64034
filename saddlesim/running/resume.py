"""What saved results can give to a new plan, and what remains to be computed."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from saddlesim.errors import InputError
from saddlesim.running.plan import Plan
from saddlesim.scenario.cells import describe
from saddlesim.storage.manifest import Manifest
from saddlesim.storage.tables import Tables, merged

_REMEDY = "Nothing was changed. Undo that, or choose another folder"


def _difference(old: str, new: str) -> str:
    before, after = json.loads(old), json.loads(new)
    changed = [key for key in before | after if key != "code" and before.get(key) != after.get(key)]
    if not changed:
        names = [str(name) for key, name in after.items() if key.endswith(".name")]
        return f"the code or the data of a component ({', '.join(names)}) has changed"
    key = changed[0]
    return f"{key} was {before.get(key, 'not set')} and is now {after.get(key, 'not set')}"


def check_compatible(saved: Tables, cells: pd.DataFrame) -> None:
    """Refuse new cells under which a saved row would be wrong or dropped."""
    held = [table.select(["cell", "run"]).to_pandas().assign(steps=0) for table in filter(None, [saved.traces])]
    held.append(pd.DataFrame({name: saved.column(name) for name in ("cell", "run", "steps")}))
    furthest = pd.concat(held).groupby("cell").max()
    old = saved.cells.loc[furthest.index]
    new = cells.reindex(furthest.index)
    faults = (
        (new["definition"] != old["definition"])
        | (furthest["run"] >= new["runs"])
        | (furthest["steps"] > new["max_steps"])
    )
    if not faults.any():
        return
    cell = faults.idxmax()
    was, now = old.loc[cell], new.loc[cell]
    if cell not in cells.index:
        cause = "this scenario has no such cell"
    elif was["definition"] != now["definition"]:
        cause = _difference(was["definition"], now["definition"])
    else:
        key = "runs" if furthest["run"][cell] >= now["runs"] else "max_steps"
        cause = f"{key} was {was[key]:,.0f} and is now only {now[key]:,.0f}"
    name = describe(was[saved.keys[:3]].to_dict(), was[saved.keys[3:]].dropna().to_dict())
    raise InputError(f"it holds runs of {name}, but {cause}. {_REMEDY}")


def _current_traces(plan: Plan, traces: pa.Table | None) -> pa.Table | None:
    """The saved traces that have the steps, and the paths, that the plan asks for."""
    traces, trace = merged([traces] if traces else [], plan.cells), plan.scenario.trace
    if traces is None or trace is None:
        return traces
    budgets = plan.cells["max_steps"].loc[traces["cell"].to_numpy()]
    same = [
        np.array_equal(steps, plan.marks(float(n))) for steps, n in zip(traces["step"].to_numpy(), budgets, strict=True)
    ]
    has_path = pc.list_value_length(traces["x"]).to_numpy() > 0
    runs = traces["run"].to_numpy()
    return traces.filter(np.array(same, bool) & (has_path | (runs >= trace.paths)) & (runs < trace.runs))


def reusable(plan: Plan, manifest: Manifest, saved: Tables | None) -> Tables:
    """The saved rows and traces that are still right."""
    if saved is not None:
        check_compatible(saved, plan.cells)
    if saved is None or not saved.rows:
        return Tables(manifest, plan.cells)
    before = saved.cells["max_steps"].to_numpy()[saved.positions]
    now = plan.cells["max_steps"].loc[saved.column("cell")].to_numpy()
    rows = merged([saved.rows.filter((saved.column("steps") < before) | (before == now))], plan.cells)
    return Tables(manifest, plan.cells, rows, _current_traces(plan, saved.traces), saved.contours).current()


def missing(plan: Plan, known: Tables) -> list[np.ndarray]:
    """For each cell, the runs that lack a row or a trace."""
    ends = np.cumsum(plan.cells["runs"].to_numpy())
    firsts = np.r_[0, ends[:-1]]
    done = np.zeros(ends[-1], bool)
    done[firsts[known.positions] + known.column("run")] = True
    if plan.scenario.trace:
        traced = np.arange(ends[-1]) - np.repeat(firsts, ends - firsts) >= plan.scenario.trace.runs
        if known.traces:
            positions, runs = (
                plan.cells.index.get_indexer(known.traces["cell"].to_numpy()),
                known.traces["run"].to_numpy(),
            )
            traced[(firsts[positions] + runs)[runs < (ends - firsts)[positions]]] = True
        done &= traced
    return [np.flatnonzero(~done[first:end]) for first, end in zip(firsts, ends, strict=True)]
