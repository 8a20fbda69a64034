"""Crosses a scenario's components with its sweep, and refuses what cannot or should not run."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import prod

from saddlesim import limits
from saddlesim.components.noise import Noise
from saddlesim.errors import InputError, located
from saddlesim.formulas.conditions import check_words, truth
from saddlesim.scenario.cells import CellMaker, Choice, Entry, describe
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sweep import Sweep, Value, is_reserved, read_sweep
from saddlesim.scenario.trace import Trace

_ALWAYS_TRACED = 3  # the step, f and the gradient's norm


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

    entries = []
    for choice, point in _allowed_points(scenario, own_sweeps):
        try:
            entries.append(maker.entry(choice, point))
        except InputError as error:
            raise InputError(f"{error} (in {describe(choice.labels, point)})") from error.__cause__
    _check_sizes(scenario, entries)
    return Grid(scenario, sweep, entries)


def _choices(scenario: Scenario) -> list[Choice]:
    noises: list[Noise | None] = list(scenario.noise) if scenario.noise else [None]
    return [Choice(*components) for components in product(scenario.landscape, noises, scenario.optimizer)]


def _allowed_points(scenario: Scenario, own_sweeps: dict[Choice, Sweep]) -> list[tuple[Choice, dict[str, Value]]]:
    """A condition on a variable that a cell does not use does not remove it."""
    unused = dict.fromkeys(scenario.sweep)
    allowed = []
    for choice, sweep in own_sweeps.items():
        labels = choice.labels
        for values in product(*sweep.values()):
            point = dict(zip(sweep, values, strict=True))
            if not scenario.where or truth(scenario.where, {**unused, **labels, **point}) > 0:
                allowed.append((choice, point))
        if len(allowed) > limits.MAX_CELLS:
            fault = f"sweep: at least {len(allowed):,} cells are left by where"
            raise _over_limit(fault, limits.MAX_CELLS, "Use fewer values")
    if not allowed:
        raise InputError("where: no cell is left; loosen it")
    return allowed


def _over_limit(fault: str, limit: int, remedy: str) -> InputError:
    return InputError(f"{fault}; the limit is {limit:,}. {remedy}")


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
        if is_reserved(measure.label):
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
        raise _over_limit(f"sweep: the grid has {cells:,} cells", limit, "Use fewer values")


def _check_quoted_words(scenario: Scenario, sweep: Sweep, choices: list[Choice]) -> None:
    """A word that a formula quotes must be a label, or a value of a sweep variable."""
    words = {label for choice in choices for label in choice.labels.values()}
    words |= {value for values in sweep.values() for value in values if isinstance(value, str)}
    settings: list[tuple[str, object]] = [("where", condition) for condition in scenario.where]
    settings += [("runs", scenario.runs), ("max_steps", scenario.max_steps)]
    for key, given in settings:
        if isinstance(given, str):
            with located(key):
                check_words(given, sorted(words))


def _check_sizes(scenario: Scenario, entries: list[Entry]) -> None:
    runs = sum(entry.runs for entry in entries)
    if runs > limits.MAX_RUNS:
        raise _over_limit(f"runs: there are {runs:,} in all", limits.MAX_RUNS, "Use fewer runs or cells")

    coordinates = sum(entry.runs * entry.cell.d for entry in entries)
    if coordinates > limits.MAX_COORDINATES:
        fault = f"runs: their last iterates hold {coordinates:,} numbers"
        raise _over_limit(fault, limits.MAX_COORDINATES, "Use fewer runs or cells")

    if scenario.trace is not None:
        traced = sum(_traced_numbers(scenario.trace, entry) for entry in entries)
        if traced > limits.MAX_TRACE_VALUES:
            fault = f"trace: it would hold {traced:,} numbers"
            raise _over_limit(fault, limits.MAX_TRACE_VALUES, "Lower its points, runs or paths")


def _traced_numbers(trace: Trace, entry: Entry) -> int:
    points = min(trace.points, int(entry.cell.max_steps) + 1)
    quantities = min(trace.runs, entry.runs) * (_ALWAYS_TRACED + len(entry.cell.measures))
    coordinates = min(trace.paths, entry.runs) * entry.cell.d
    return points * (quantities + coordinates)
