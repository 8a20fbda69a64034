"""Batches of runs as Arrow tables: their rows, their traces, and the states to continue from."""

import numpy as np
import pyarrow as pa

from saddlesim.engine.header import CURSOR, DIVERGED, HEADER, STATUS, STEPS
from saddlesim.engine.kernel import Batch
from saddlesim.running.plan import Placed, Plan


def lists(values: np.ndarray, lengths: np.ndarray | None = None) -> pa.Array:
    """The rows of a matrix as a column of lists, each cut to its length."""
    if lengths is None:
        lengths, flat = np.full(len(values), values.shape[1]), values.ravel()
    else:
        flat = values[np.arange(values.shape[1]) < lengths[:, None]]
    return pa.ListArray.from_arrays(np.r_[0, np.cumsum(lengths)].astype(np.int32), flat)


def rows_of(plan: Plan, placed: Placed, batch: Batch) -> pa.Table:
    group, columns = placed.group, batch.columns
    x, steps = columns[:, group.layout.x.rows], columns[:, STEPS]
    f, grad_norm, lambda_min = group.survey.measure(batch.cells, x, curvature=True).T
    statuses = pa.array(["running", "reached", "diverged", "censored" if plan.scenario.stop else "completed"])
    table = {
        "cell": plan.ids[placed.positions[batch.cells]],
        "run": batch.runs,
        "status": statuses.take(columns[:, STATUS].astype(int)),
        "steps": steps.astype(np.int64),
        "f": f,
        "grad_norm": grad_norm,
        "lambda_min": pa.array(lambda_min, from_pandas=True),
        "x": lists(x),
    }
    for milestone, slot in zip(plan.scenario.milestone, group.layout.milestones, strict=True):
        table[f"steps_{milestone.label}"] = pa.array(columns[:, slot.offset], mask=columns[:, slot.offset] < 0)
    for label, values in group.measured(batch.cells, columns[:, HEADER:], steps):
        table[label] = pa.array(values, mask=np.isnan(values) | (columns[:, STATUS] == DIVERGED))
    return pa.table(table)


def traces_of(plan: Plan, placed: Placed, batch: Batch) -> pa.Table:
    """A run that has ended keeps its last values; one that diverged has infinite ones."""
    assert plan.scenario.trace
    group, (runs, points, _) = placed.group, batch.traces.shape
    marks, lengths = batch.traces[:, :, 0], np.isfinite(batch.traces[:, :, 0]).sum(axis=1)
    last_step = batch.columns[:, STEPS, None]
    ended = np.arange(points) >= batch.columns[:, CURSOR, None]
    lost = (batch.columns[:, STATUS, None] == DIVERGED) & (marks >= last_step)
    last = batch.columns[:, None, HEADER : HEADER + group.traced_rows]
    rows = np.where(ended[:, :, None], last, batch.traces[:, :, 1:]).reshape(runs * points, -1)
    cells = np.repeat(batch.cells, points)
    f, grad_norm, _ = group.survey.measure(cells, rows[:, : group.d]).T
    values = {
        "f": f,
        "grad_norm": grad_norm,
        **dict(group.measured(cells, rows, np.minimum(marks, last_step).ravel())),
    }
    return pa.table({
        "cell": plan.ids[placed.positions[batch.cells]],
        "run": batch.runs,
        "step": lists(marks, lengths),
        **{name: lists(np.where(lost, np.inf, value.reshape(runs, points)), lengths) for name, value in values.items()},
        "x": lists(rows[:, : group.d].reshape(runs, -1), lengths * group.d * (batch.runs < plan.scenario.trace.paths)),
    })  # fmt: skip


def states_of(plan: Plan, placed: Placed, batch: Batch) -> pa.Table:
    """Random streams are among the rows, so the floats are stored as their bits."""
    positions, (runs, points, each) = placed.positions[batch.cells], batch.traces.shape
    recorded = batch.columns[:, CURSOR].astype(int) * each
    return pa.table({
        "cell": plan.ids[positions],
        "run": batch.runs,
        "steps": batch.columns[:, STEPS].astype(np.int64),
        "variant": plan.variants[positions, int(points > 0)],
        "state": lists(batch.columns[:, : placed.group.state_rows].view(np.int64)),
        "trace": lists(batch.traces.reshape(runs, points * each), recorded),
    })  # fmt: skip
