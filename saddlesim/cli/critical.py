"""`saddlesim critical`: the critical points of a scenario's landscapes."""

from collections.abc import Iterable

from saddlesim.analysis.naming import name_of
from saddlesim.cli.printing import print_table, print_text
from saddlesim.scenario.grid import Grid
from saddlesim.storage import columns
from saddlesim.tools.critical import search
from saddlesim.wording import number, spectrum


def _coordinates(x: Iterable[float]) -> str:
    """A point as text, with enough digits to be copied into a scenario's `start`."""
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
        points["eigenvalues"] = points["eigenvalues"].map(spectrum)
        print_table(points, left=["kind", "x", "eigenvalues"], whole=True)
