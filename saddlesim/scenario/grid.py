"""Crosses a scenario's components with its sweep, and refuses what cannot or should not run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from math import prod

from saddlesim import limits
from saddlesim.components.noise import Noise
from saddlesim.errors import InputError, located
from saddlesim.formulas.conditions import check_words, truth
from saddlesim.formulas.parsing import parse
from saddlesim.scenario.cells import CellMaker, Choice, Entry, Point, describe
from saddlesim.scenario.forecast import Points, refuse_in_advance
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sizes import arrays_refusal, check_totals, over_limit
from saddlesim.scenario.sweep import Sweep, Value, is_reserved, read_sweep
from saddlesim.storage import columns


@dataclass
class Grid:
    """A scenario, its sweep variables' values, and its cells in the order of the results."""

    scenario: Scenario
    sweep: Sweep
    entries: list[Entry]


def expand(scenario: Scenario) -> Grid:
    """Every choice of components at every sweep point that `where` allows.

    A sweep variable is crossed only with the choices that use it.
    """
    _check_labels(scenario)
    sweep = read_sweep(scenario.sweep, scenario.extra_columns)
    maker = CellMaker(scenario)
    own_sweeps: dict[Choice, Sweep] = {}
    for choice in _choices(scenario):
        used = maker.variables(choice)
        own_sweeps[choice] = {name: values for name, values in sweep.items() if name in used}
    _check_sweep(scenario, sweep, list(own_sweeps.values()))
    _check_quoted_words(scenario, sweep, list(own_sweeps))

    points = _allowed_points(scenario, own_sweeps)
    refuse_in_advance(scenario, maker, points)
    entries = [_entry(maker, choice, point) for choice, own_points in points.items() for point in own_points]
    check_totals(scenario, entries)
    return Grid(scenario, sweep, entries)


def _entry(maker: CellMaker, choice: Choice, point: Point) -> Entry:
    try:
        entry = maker.entry(choice, point)
    except InputError as error:
        raise InputError(f"{error} (in {describe(choice.labels, point)})") from error.__cause__
    if maker.arrays.total > limits.MAX_CELL_NUMBERS:  # the forecast saw only a few cells
        raise arrays_refusal(maker.arrays.numbers, "at least")
    return entry


def _choices(scenario: Scenario) -> list[Choice]:
    noises: list[Noise | None] = list(scenario.noise) if scenario.noise else [None]
    return [Choice(*components) for components in product(scenario.landscape, noises, scenario.optimizer)]


def _allowed_points(scenario: Scenario, own_sweeps: dict[Choice, Sweep]) -> Points:
    allowed: Points = {}
    count = 0
    for choice, sweep in own_sweeps.items():
        points = list(islice(_points_of(scenario, choice, sweep), limits.MAX_CELLS + 1))
        count += len(points)
        if count > limits.MAX_CELLS:
            raise over_limit(f"sweep: at least {count:,} cells are left by where", limits.MAX_CELLS, "Use fewer values")
        if points:
            allowed[choice] = points
    if not allowed:
        raise InputError("where: no cell is left; loosen it")
    return allowed


def _points_of(scenario: Scenario, choice: Choice, sweep: Sweep) -> Iterator[Point]:
    """Those that `where` allows. A condition on a variable that a cell does not use does not remove it."""
    fixed = {**dict.fromkeys(scenario.sweep), **choice.labels}
    names = []
    for condition in scenario.where:
        with located(f"where: {condition}"):
            names += [name for name in parse(condition).names if name in sweep]

    @cache
    def is_allowed(*values: Value) -> bool:
        return truth(scenario.where, {**fixed, **dict(zip(names, values, strict=True))}) > 0

    for values in product(*sweep.values()):
        point = dict(zip(sweep, values, strict=True))
        if not scenario.where or is_allowed(*[point[name] for name in names]):
            yield point


def _check_labels(scenario: Scenario) -> None:
    labels_by_kind = {
        "landscape": [landscape.label for landscape in scenario.landscape],
        "noise": [noise.label for noise in scenario.noise],
        "optimizer": [optimizer.label for optimizer in scenario.optimizer],
        "milestone or measure": scenario.extra_columns,
    }
    for kind, labels in labels_by_kind.items():
        for label, count in Counter(labels).items():
            if count > 1:
                raise InputError(f"{kind}: {count} are called {label!r}; give each its own label")
    for measure in scenario.measures:
        if is_reserved(measure.label) or measure.label in (columns.D, columns.STEP, columns.LEAP):
            raise InputError(f"measures: {measure.label!r} is already a column; choose another label")


def _check_sweep(scenario: Scenario, sweep: Sweep, own_sweeps: list[Sweep]) -> None:
    for name in sweep:
        if not any(name in own for own in own_sweeps):
            raise InputError(
                f'sweep: nothing uses {name}; remove it, or set a parameter to it, as in {name} = "{name}"'
            )
    cells = sum(prod(len(values) for values in own.values()) for own in own_sweeps)
    limit = limits.MAX_GRID if scenario.where else limits.MAX_CELLS
    if cells > limit:
        raise over_limit(f"sweep: the grid has {cells:,} cells", limit, "Use fewer values")


def _check_quoted_words(scenario: Scenario, sweep: Sweep, choices: list[Choice]) -> None:
    """A word that a formula quotes must be a label, or a value of a sweep variable."""
    words = {label for choice in choices for label in choice.labels.values()}
    words |= {value for values in sweep.values() for value in values if isinstance(value, str)}
    settings: list[tuple[str, object]] = [("where", condition) for condition in scenario.where]
    settings += [("runs", scenario.runs), ("max_steps", scenario.max_steps), ("leap", scenario.leap)]
    for key, given in settings:
        if isinstance(given, str):
            with located(key):
                check_words(given, sorted(words))
