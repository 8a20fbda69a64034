"""The Python front door."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from saddlesim.errors import InputError
from saddlesim.result import Result
from saddlesim.running.execution import execute, prepare
from saddlesim.scenario import reading
from saddlesim.scenario.schema import Scenario
from saddlesim.storage.folder import Folder
from saddlesim.theory import Diagnosis, diagnose

_PLURALS = {"milestones": "milestone", "figures": "figure", "claims": "claim"}


def _watched(progress: bool | None) -> bool:
    return (sys.stderr.isatty() or "ipykernel" in sys.modules) if progress is None else progress


def _scenario(keys: dict[str, Any]) -> Scenario:
    for plural, key in _PLURALS.items():
        if plural in keys and key in keys:
            raise InputError(f"give either {key} or {plural}")
    return Scenario.read({_PLURALS.get(key, key): value for key, value in keys.items()})


def simulate(
    landscape: Any,
    optimizer: Any,
    *,
    out: str | Path | None = None,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool | None = None,
    **scenario: Any,
) -> Result:
    """Run one or several optimizers on one or several landscapes.

    `scenario` takes any key of a scenario file: `noise`, `stop`, `sweep`, `runs`, `max_steps`,
    `seed`, `where`, `start`, `rotate`, `milestones`, `measures`, `trace`, `figures`, `claims`, `title`.
    With `out`, runs are saved as they finish, and those already there are not computed again.
    `scheduler` is a Dask client or address. A progress bar shows in a terminal or a notebook.
    """
    plan = prepare(_scenario({"landscape": landscape, "optimizer": optimizer, **scenario}))
    return Result(execute(plan, out, threads, scheduler, _watched(progress)))


def run(
    scenario: str | Path,
    out: str | Path | None = None,
    *,
    set: Mapping[str, Any] | None = None,
    quick: bool = False,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool | None = None,
) -> Result:
    """Run a scenario file, or a shipped scenario by name. `set` changes keys, as `--set` does."""
    with reading.opened(scenario, set, quick=quick) as given:
        plan = prepare(given)
    return Result(execute(plan, out, threads, scheduler, _watched(progress)))


def explain(landscape: Any, optimizer: Any = None, **scenario: Any) -> dict[str, Diagnosis]:
    """What theory says of each cell, without running. It takes a scenario file, or what `simulate` does."""
    if optimizer is None:
        with reading.opened(landscape, scenario) as given:
            plan = prepare(given)
    else:
        plan = prepare(_scenario({"landscape": landscape, "optimizer": optimizer, **scenario}))
    return {str(entry).removeprefix("the cell "): diagnose(entry.cell) for entry in plan.entries}


def load(folder: str | Path) -> Result:
    """Open saved results, finished or not."""
    return Result(Folder(folder).read().current())
