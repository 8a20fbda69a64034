"""Batches of runs as Arrow tables: their rows and their traces."""

import numpy as np
import pyarrow as pa

from saddlesim.components.minimiser import is_clearly_lower
from saddlesim.engine.header import CURSOR, DIVERGED, HEADER, LIMIT, STATUS, STEPS
from saddlesim.engine.leaps.rows import row
from saddlesim.errors import InputError
from saddlesim.running.plan import PlacedGroup, Plan
from saddlesim.running.slices import RunBatch
from saddlesim.storage import columns


def list_column(values: np.ndarray, lengths: np.ndarray | None = None) -> pa.Array:
    """The rows of a matrix as a column of lists, each cut to its length if `lengths` are given."""
    rows, width = values.shape
    if lengths is None:
        # A view would keep alive the whole of the array that `values` is cut from, so `flatten` copies.
        return _lists(values.flatten(), np.full(rows, width))
    return _lists(values[np.arange(width) < lengths[:, None]], lengths)


def _lists(flat: np.ndarray, lengths: np.ndarray) -> pa.Array:
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    return pa.ListArray.from_arrays(offsets.astype(np.int32), flat)


def is_traced(batch: RunBatch) -> bool:
    """Whether its runs are traced. A batch holds only traced runs, or only others."""
    return batch.traces.shape[1] > 0


def out_of_budget(batch: RunBatch) -> RunBatch:
    """The finished runs that could go on under a larger max_steps."""
    spent = batch.columns[:, STEPS] == batch.columns[:, LIMIT]
    return batch[spent & ~_diverged(batch)]


def _diverged(batch: RunBatch) -> np.ndarray:
    return batch.columns[:, STATUS] == DIVERGED


def identifiers(plan: Plan, placed: PlacedGroup, batch: RunBatch) -> dict[str, np.ndarray]:
    return {columns.CELL: plan.ids[placed.positions[batch.cells]], columns.RUN: batch.runs}


def _statuses(plan: Plan, batch: RunBatch) -> pa.Array:
    spent = columns.CENSORED if plan.scenario.stop else columns.COMPLETED
    by_code = ["running", columns.REACHED, columns.DIVERGED, spent]  # in the order of `engine.header`
    return pa.array(by_code).take(batch.columns[:, STATUS].astype(int))


def _refuse_a_beaten_minimiser(plan: Plan, placed: PlacedGroup, batch: RunBatch, f: np.ndarray) -> None:
    """A search before the runs cannot find every lower point, and f_star and regret would be wrong."""
    if not placed.group.cells[0].landscape.has_users_minimiser():
        return
    for run in np.flatnonzero(np.isfinite(f)):
        entry = plan.entries[placed.positions[batch.cells[run]]]
        if entry.f_star is not None and is_clearly_lower(f[run], entry.f_star):
            raise InputError(
                f"{entry}: minimiser: f is {entry.f_star:.10g} there, but a run has ended at {f[run]:.10g}; "
                "give the lowest minimum (critical_points finds them), or leave it out"
            )


def rows_of(plan: Plan, placed: PlacedGroup, batch: RunBatch) -> pa.Table:
    """The row of each run in a finished batch."""
    group = placed.group
    group.refuse_faults(batch.columns)
    x = batch.columns[:, group.layout.x.rows]
    steps = batch.columns[:, STEPS]
    f, grad_norm, lambda_min = group.survey.measure(batch.cells, x, curvature=group.reports_curvature).T
    _refuse_a_beaten_minimiser(plan, placed, batch, f)
    # A kernel tests only x and the gradient, and a hand-written gradient may be finite where f is not.
    batch.columns[~np.isfinite(f), STATUS] = DIVERGED
    table = {
        **identifiers(plan, placed, batch),
        columns.STATUS: _statuses(plan, batch),
        columns.STEPS: group.steps(batch.columns),
        columns.F: f,
        columns.GRAD_NORM: grad_norm,
        columns.LAMBDA_MIN: pa.array(lambda_min, mask=np.isnan(lambda_min)),
        columns.X: list_column(x),
    }
    for milestone, slot in zip(plan.scenario.milestone, group.layout.milestones, strict=True):
        first_met = row(batch.columns, slot).copy()  # negative if it never was
        table[columns.milestone(milestone.label)] = pa.array(first_met.astype(float), mask=first_met < 0)
    for label, values in group.measured(batch.cells, batch.columns[:, HEADER:], steps):
        table[label] = pa.array(values, mask=np.isnan(values) | _diverged(batch))
    return pa.table(table)


def traces_of(plan: Plan, placed: PlacedGroup, batch: RunBatch) -> pa.Table:
    """The trace of each run in a finished batch.

    A run that has ended keeps its last values. One that diverged has infinite ones from then on.
    """
    assert plan.scenario.trace is not None
    traced = placed.traced_values
    marks = batch.traces[:, :, 0]
    lengths = np.isfinite(marks).sum(axis=1)  # a cell with fewer marks than others is padded with infinity
    last_step = batch.columns[:, STEPS]
    after_the_end = np.arange(marks.shape[1]) >= batch.columns[:, CURSOR, None]
    has_diverged = _diverged(batch)[:, None] & (marks >= last_step[:, None])
    last_values = traced(batch.cells, batch.columns[:, HEADER:], last_step)

    table = {**identifiers(plan, placed, batch), columns.STEP: list_column(marks, lengths)}
    for name, place in traced.places.items():
        values = np.where(after_the_end[:, :, None], last_values[:, None, place], batch.traces[:, :, 1:][:, :, place])
        values[has_diverged] = np.inf
        table[name] = list_column(values.reshape(len(batch), -1), lengths * values.shape[2])
    table[columns.X] = _paths(placed, batch, np.where(batch.runs < plan.scenario.trace.runs_with_x, lengths, 0))
    return pa.table(table)


def _paths(placed: PlacedGroup, batch: RunBatch, lengths: np.ndarray) -> pa.Array:
    """x at so many points of each run, as a column of lists."""
    group, ends = placed.group, np.cumsum(lengths)
    x = np.empty((ends[-1], group.d))
    for run in np.flatnonzero(lengths):
        path, recorded = x[ends[run] - lengths[run] : ends[run]], int(batch.columns[run, CURSOR])
        path[:recorded] = batch.traces[run, :recorded, 1 + placed.traced_values.size :]
        path[recorded:] = batch.columns[run, group.layout.x.rows]
    return _lists(x.ravel(), lengths * group.d)
