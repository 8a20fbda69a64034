"""`saddlesim explain` and `saddlesim critical`: what can be said of a scenario without running it."""

from collections.abc import Iterable, Iterator

import numpy as np

from saddlesim.analysis.naming import name_of
from saddlesim.cli.printing import print_table, print_text
from saddlesim.running.plan import Plan
from saddlesim.scenario.grid import Grid
from saddlesim.storage import columns
from saddlesim.theory import Diagnosis, diagnose
from saddlesim.tools.critical import search
from saddlesim.wording import exact, number

MOST_CELLS = 300
_MOST_EIGENVALUES = 6


def _spectrum(values: Iterable[float]) -> str:
    """The values, or only the first three and the last two if there are many."""
    shown = [number(value) for value in values]
    if len(shown) > _MOST_EIGENVALUES:
        shown = [*shown[:3], "...", *shown[-2:]]
    return ", ".join(shown)


def _suggestion(beta: float, eps_window: tuple[float, float] | None) -> str:
    line = f"suggested: beta = {exact(beta)}"
    if eps_window is None:
        return line
    low, high = eps_window
    if low < high:
        return f"{line}, eps between {number(low)} and {number(high)}"
    return f"{line}; at this eta no eps both settles and escapes fast"


def _lines(diagnosis: Diagnosis) -> Iterator[str]:
    yield f"start: f = {number(diagnosis.f)}, gradient norm {number(diagnosis.grad_norm)}"
    if diagnosis.hessian is not None:
        yield f"Hessian's eigenvalues: {_spectrum(diagnosis.hessian)}"
    if diagnosis.noise is not None:
        yield f"noise deviations: {_spectrum(diagnosis.noise)}"
    if diagnosis.preconditioner is not None:
        constants = f"Gamma = {number(diagnosis.gamma)}, nu = {number(diagnosis.nu)}"
        yield f"{constants}, eigenvalues of A: {_spectrum(diagnosis.preconditioner)}"
    if diagnosis.beta is not None:
        yield _suggestion(diagnosis.beta, diagnosis.eps_window)
    for column, prediction in diagnosis.predictions.items():
        if prediction.withheld:
            yield f"predicted mean {column}: withheld, because {prediction.withheld}"
        else:
            yield f"predicted mean {column}: {number(prediction.steps)}"


def print_diagnoses(plan: Plan) -> None:
    """Print the size of a scenario, and what theory says of each cell."""
    entries = plan.entries
    runs = sum(entry.runs for entry in entries)
    steps = sum(entry.runs * entry.cell.max_steps for entry in entries)
    print_text(plan.scenario.title, "bold")
    print_text(f"cells: {len(entries):,}; runs: {runs:,}; steps in all: at most {number(steps)}")
    if len(entries) > MOST_CELLS:
        print_text(f"{MOST_CELLS} of the cells follow, evenly spread; narrow the sweep with --set to see others.")
        positions = np.linspace(0, len(entries) - 1, MOST_CELLS).round().astype(int)
        entries = [entries[position] for position in positions]
    for entry in entries:
        diagnosis = diagnose(entry.cell)
        print_text("\n" + str(entry).removeprefix("the cell "), "bold")
        print_text("\n".join("  " + line for line in _lines(diagnosis)))
        for remark in diagnosis.remarks:
            print_text("  " + remark, "yellow")


def _coordinates(x: Iterable[float]) -> str:
    """With enough digits to be copied into a scenario's `start`."""
    return "[" + ", ".join(f"{value:.12g}" for value in x) + "]"


def print_critical_points(grid: Grid, radius: float, tries: int) -> None:
    """Search each distinct landscape of a scenario, and print a table of the critical points found."""
    by_landscape = {entry.cell.landscape: entry for entry in grid.entries}
    for landscape, entry in by_landscape.items():
        points = search(landscape, radius, tries, grid.scenario.seed)
        variables = {name: value for name, value in entry.point.items() if name in landscape.variables()}
        print_text(name_of({columns.LANDSCAPE: entry.labels[columns.LANDSCAPE], **variables}), "bold")
        if points.empty:
            print_text("None was found; try a larger --radius.")
            continue
        points["f"] = points["f"].map(number)
        points["x"] = points["x"].map(_coordinates)
        points["eigenvalues"] = points["eigenvalues"].map(_spectrum)
        print_table(points, left=["kind", "x", "eigenvalues"])
