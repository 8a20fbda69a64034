"""`saddlesim explain`: a scenario's size, and what theory says of its cells."""

from collections.abc import Iterator

import numpy as np

from saddlesim.analysis.naming import name_of
from saddlesim.cli.printing import say, show
from saddlesim.running.plan import Plan
from saddlesim.scenario.grid import Grid
from saddlesim.theory import Diagnosis, diagnose
from saddlesim.tools.critical import search
from saddlesim.wording import exact, number

MOST_CELLS = 300


def _spectrum(values: np.ndarray) -> str:
    shown = list(map(number, values))
    return ", ".join(shown if len(shown) <= 6 else [*shown[:3], "...", *shown[-2:]])


def _lines(found: Diagnosis) -> Iterator[str]:
    yield f"start: f = {number(found.f)}, gradient norm {number(found.grad_norm)}"
    if found.hessian is not None:
        yield f"Hessian's eigenvalues: {_spectrum(found.hessian)}"
    if found.noise is not None:
        yield f"noise deviations: {_spectrum(found.noise)}"
    if found.preconditioner is not None:
        constants = f"Gamma = {number(found.gamma)}, nu = {number(found.nu)}"
        yield f"{constants}, eigenvalues of A: {_spectrum(found.preconditioner)}"
    if found.beta is not None:
        window = found.eps_window
        eps = (
            ""
            if window is None
            else f", eps between {number(window[0])} and {number(window[1])}"
            if window[0] < window[1]
            else ("; at this eta no eps both settles and escapes fast")
        )
        yield f"suggested: beta = {exact(found.beta)}{eps}"
    for column, (steps, withheld) in found.predictions.items():
        yield f"predicted mean {column}: " + (f"withheld, because {withheld}" if withheld else number(steps))


def explain(plan: Plan) -> None:
    entries = plan.entries
    steps = sum(entry.runs * entry.cell.max_steps for entry in entries)
    say(plan.scenario.title, "bold")
    say(
        f"cells: {len(entries):,}; runs: {sum(entry.runs for entry in entries):,}; steps in all: at most "
        f"{number(steps)}"
    )
    if len(entries) > MOST_CELLS:
        say(f"{MOST_CELLS} of the cells follow, evenly spread; narrow the sweep with --set to see others.")
    for position in np.unique(np.linspace(0, len(entries) - 1, MOST_CELLS).round().astype(int)):
        found = diagnose(entries[position].cell)
        say("\n" + str(entries[position]).removeprefix("the cell "), "bold")
        say("\n".join("  " + line for line in _lines(found)))
        for remark in found.remarks:
            say("  " + remark, "yellow")


def list_critical_points(grid: Grid, radius: float, tries: int) -> None:
    """Coordinates are given in full, to be copied."""
    for landscape, entry in {entry.cell.landscape: entry for entry in grid.entries}.items():
        label = entry.labels["landscape"]
        point = {name: value for name, value in entry.point.items() if name in landscape.variables()}
        found = search(landscape, radius, tries, grid.scenario.seed)
        say(name_of({"landscape": label, **point}), "bold")
        columns = {"f": list(map(number, found["f"])), "eigenvalues": list(map(_spectrum, found["eigenvalues"]))}
        found = found.assign(**columns, x=["[" + ", ".join(f"{value:.12g}" for value in x) + "]" for x in found["x"]])
        show(found, left=["kind", "x", "eigenvalues"]) if len(found) else say("None was found; try a larger --radius.")
