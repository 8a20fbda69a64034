"""From a scenario to its tables: plan, reuse what is saved, run the rest, and save."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from saddlesim.analysis.requests import check_requests, wants_predictions
from saddlesim.analysis.summary import summarise
from saddlesim.errors import located
from saddlesim.running import resume
from saddlesim.running.contours import contours_of
from saddlesim.running.journal import Journal
from saddlesim.running.plan import Plan
from saddlesim.running.scheduler import Scheduler
from saddlesim.running.work import backlogs
from saddlesim.running.workers import Workers, workers
from saddlesim.scenario.grid import expand
from saddlesim.scenario.schema import Scenario
from saddlesim.storage.folder import Folder
from saddlesim.storage.manifest import new_manifest
from saddlesim.storage.tables import Tables, merged
from saddlesim.theory.diagnosis import rules
from saddlesim.theory.passage import passage_time


def prepare(scenario: Scenario) -> Plan:
    """Check everything that can be checked without running."""
    plan = Plan(expand(scenario))
    if wants_predictions(scenario):
        predictions = [
            {name: passage_time(e.cell, rule).steps for name, rule in rules(e.cell).items()} for e in plan.entries
        ]
        for name in predictions[0]:
            plan.cells[f"predicted_{name}"] = [steps[name] for steps in predictions]
    if scenario.figure or scenario.claim:
        check_requests(scenario, Tables(new_manifest(scenario.as_data()), plan.cells))
    return plan


def _compute(plan: Plan, missing: list[np.ndarray], folder: Folder | None, pool: Workers, progress: bool) -> Journal:
    counts = np.array([len(runs) for runs in missing])
    places = backlogs(plan, missing, folder.states(plan.ids[counts > 0]) if folder else [], pool.count())
    scheduler, journal = Scheduler(list(places), pool), Journal(plan, places, folder)
    with ExitStack() as stack:
        if progress:
            from saddlesim.running.progress import progress_bar

            report = stack.enter_context(progress_bar(plan, counts))
        try:
            for done in scheduler:
                journal.note(done)
                if progress:
                    report(
                        places[done.backlog].positions,
                        done.steps,
                        np.bincount(done.finished.cells, minlength=len(done.steps)),
                    )
                if folder and journal.is_due:
                    journal.save(scheduler)
        finally:
            journal.save(scheduler)
    return journal


def execute(plan: Plan, out: str | Path | None, threads: int | None, scheduler: Any, progress: bool) -> Tables:
    with ExitStack() as stack:
        pool = stack.enter_context(workers(threads, scheduler))
        folder = None if out is None else stack.enter_context(Folder(out).claimed())
        saved = folder.read() if folder and folder.has_results() else None
        with located(out):
            tables = resume.reusable(plan, new_manifest(plan.scenario.as_data()), saved)
        if folder:
            folder.begin(tables)
        missing = resume.missing(plan, tables)
        if any(map(len, missing)):
            new = _compute(plan, missing, folder, pool, progress).kept
            rows = merged([*filter(None, [tables.rows]), *new.pop("runs")], plan.cells)
            traces = merged([*filter(None, [tables.traces]), *new.pop("traces", [])], plan.cells)
            tables = Tables(tables.manifest, plan.cells, rows, traces)
            pa.default_memory_pool().release_unused()
        if tables.contours is None:
            tables.contours = contours_of(plan, tables.traces)
        if folder:
            folder.finish(tables, summarise(tables))
        return tables
