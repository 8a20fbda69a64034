"""From a scenario to its tables: plan, reuse what is saved, run the rest, and save."""

from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa

from saddlesim.analysis.requests import check_requests, wants_predictions
from saddlesim.analysis.summary import summarise
from saddlesim.notes import note
from saddlesim.running import interrupts
from saddlesim.running.blas import one_blas_thread
from saddlesim.running.contours import contours_of
from saddlesim.running.demand import Demand
from saddlesim.running.handover import hand_over
from saddlesim.running.journal import Journal
from saddlesim.running.plan import Plan
from saddlesim.running.pool import Workers
from saddlesim.running.scheduler import Scheduler
from saddlesim.running.work import backlogs
from saddlesim.running.workers import open_workers
from saddlesim.scenario.grid import expand
from saddlesim.scenario.recording import as_given, own_classes
from saddlesim.scenario.schema import Scenario
from saddlesim.storage import columns
from saddlesim.storage.claim import claimed
from saddlesim.storage.manifest import new_manifest, record_work
from saddlesim.storage.tables import Tables, merged
from saddlesim.storage.writer import Writer
from saddlesim.theory.diagnosis import rules
from saddlesim.theory.passage import passage_time
lazy from saddlesim.running.progress import progress_bar


def prepare(scenario: Scenario, *, to_run: bool = True) -> Plan:
    """Plan a scenario, and check everything that can be checked without running it.

    Theory's times are slow to work out, so they are left unknown unless the plan is `to_run`.
    """
    with one_blas_thread():
        plan = Plan(expand(scenario))
        if wants_predictions(scenario):
            _add_predictions(plan, to_run)
    if scenario.figure or scenario.claim:
        check_requests(scenario, Tables(new_manifest(scenario.as_data()), plan.cells))
    return plan


def _add_predictions(plan: Plan, work_out: bool) -> None:
    """Give the table of cells theory's time for the stop rule and for each milestone."""
    predictions: dict[str, list[float]] = defaultdict(list)
    for entry in plan.entries:
        for time, rule in rules(entry.cell).items():
            predictions[time].append(passage_time(entry.cell, rule).steps if work_out else np.nan)
    for time, steps in predictions.items():
        plan.cells[columns.predicted(time)] = steps


def execute(plan: Plan, out: str | Path | None, threads: int | None, scheduler: object, progress: bool) -> Tables:
    """Compute the runs of a plan that are not saved yet, and return all of them.

    Parameters
    ----------
    plan
        From `prepare`.
    out
        The results folder, or None to save nothing.
    threads, scheduler
        Who does the work; see `open_workers`.
    progress
        Whether to show a progress bar.
    """
    manifest = new_manifest(plan.scenario.as_data())
    manifest["given"] = as_given(plan.scenario, plan.grid.sweep)
    manifest["own_classes"] = own_classes(plan.scenario)
    tables = Tables(manifest, plan.cells)
    with open_workers(threads, scheduler) as workers, one_blas_thread():
        if out is None:
            return _completed(plan, tables, None, workers, progress)
        with claimed(out) as writer:
            try:
                tables = _completed(plan, hand_over(writer, tables), writer, workers, progress)
            except KeyboardInterrupt, SystemExit:
                note(f"stopped. The work so far is saved in {out}, and the same command goes on from there")
                raise
            writer.describe(tables)
            writer.finish(tables, summarise(tables))
            return tables


def _completed(plan: Plan, tables: Tables, writer: Writer | None, workers: Workers, progress: bool) -> Tables:
    """The tables with all the runs and contours that they lack."""
    demand = Demand(tables)
    lacking = demand.unmet_by(tables)
    if lacking.any():
        journal = _compute(plan, tables, demand, lacking, writer, workers, progress)
        # Merging copies a table, so each list of parts is let go as soon as it has been merged.
        rows = merged([tables.rows, *journal.rows], plan.cells)
        journal.rows.clear()
        traces = merged([tables.traces, *journal.traces], plan.cells)
        journal.traces.clear()
        pa.default_memory_pool().release_unused()
        tables = Tables(tables.manifest, plan.cells, rows, traces)
    record_work(tables.manifest, workers.processors, int(lacking.sum()))
    if tables.contours is None:
        tables.contours = contours_of(plan, tables.traces)
    return tables


def _compute(
    plan: Plan,
    tables: Tables,
    demand: Demand,
    lacking: np.ndarray,
    writer: Writer | None,
    workers: Workers,
    progress: bool,
) -> Journal:
    missing = demand.by_cell(lacking)
    counts = np.array([len(runs) for runs in missing])
    states = [] if writer is None else writer.folder.states(tables)
    places = backlogs(plan, demand, missing, states, workers.count())
    scheduler = Scheduler(list(places), workers)
    journal = Journal(plan, demand, tables, places, writer, workers)
    with interrupts.postponed(), ExitStack() as stack:
        bar = None
        if progress:
            bar = stack.enter_context(progress_bar(plan, counts))
        try:
            for done in scheduler:
                if done is not None:
                    journal.note(done)
                    if bar is not None:
                        bar.add(places[done.backlog].positions, done.steps, done.finished_runs)
                if journal.is_due():
                    journal.save(scheduler)
        finally:
            journal.save(scheduler)
    return journal
