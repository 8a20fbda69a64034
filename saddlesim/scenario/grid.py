"""Crosses a scenario's components with its sweep, and refuses what cannot or should not run."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from saddlesim import limits
from saddlesim.errors import InputError, located
from saddlesim.formulas.conditions import check_words, truth
from saddlesim.scenario.cells import CellMaker, Entry, describe
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sweep import Value, is_reserved, read_sweep
from saddlesim.storage.columns import LABELS


@dataclass
class Grid:
    scenario: Scenario
    sweep: dict[str, list[Value]]
    entries: list[Entry]
    words: set[str]  # the labels, and the words among the sweep's values


def _at_most(size: float, limit: int, what: str, remedy: str) -> None:
    if size > limit:
        raise InputError(f"{what.format(f'{size:,.0f}')}; the limit is {limit:,}. {remedy}")


def _check_labels(scenario: Scenario) -> None:
    labels = {kind: [component.label for component in getattr(scenario, kind)] for kind in LABELS}
    for kind, names in {**labels, "milestone or measure": scenario.extras}.items():
        for name, count in Counter(names).items():
            if count > 1:
                raise InputError(f"{kind}: {count} are called {name!r}; give each its own label")
    for measure in scenario.measures:
        if is_reserved(measure.label):
            raise InputError(f"measures: {measure.label!r} is already a column; choose another label")


def _check_sizes(scenario: Scenario, entries: list[Entry]) -> None:
    _at_most(
        sum(entry.runs for entry in entries), limits.MAX_RUNS, "runs: there are {} in all", "Use fewer runs or cells"
    )
    coordinates = sum(entry.runs * entry.cell.d for entry in entries)
    _at_most(
        coordinates, limits.MAX_COORDINATES, "runs: their last iterates hold {} numbers", "Use fewer runs or cells"
    )
    if trace := scenario.trace:
        values = sum(
            min(trace.points, entry.cell.max_steps + 1)
            * (min(trace.runs, entry.runs) * (3 + len(scenario.measures)) + min(trace.paths, entry.runs) * entry.cell.d)
            for entry in entries
        )
        _at_most(values, limits.MAX_TRACE_VALUES, "trace: it would hold {} numbers", "Lower its points, runs or paths")


def expand(scenario: Scenario) -> Grid:
    """A variable is crossed only with the cells that use it."""
    _check_labels(scenario)
    sweep, maker = read_sweep(scenario.sweep, scenario.extras), CellMaker(scenario)
    noises: list[Any] = [*scenario.noise] or [None]
    choices = list(product(scenario.landscape, noises, scenario.optimizer))
    used = [[name for name in sweep if name in names] for names in (maker.variables(*choice) for choice in choices)]
    for name in sweep:
        if not any(name in names for names in used):
            raise InputError(
                f'sweep: nothing uses {name}; remove it, or set a parameter to it, as in {name} = "{name}"'
            )
    size = sum(prod(len(sweep[name]) for name in names) for names in used)
    _at_most(
        size,
        limits.MAX_GRID if scenario.where else limits.MAX_CELLS,
        "sweep: the grid has {} cells",
        "Use fewer values",
    )

    labelled = [
        dict(zip(LABELS, (part.label if part else "none" for part in choice), strict=True)) for choice in choices
    ]
    words = {
        word for values in (*sweep.values(), *map(dict.values, labelled)) for word in values if isinstance(word, str)
    }
    formulas = [("where", text) for text in scenario.where] + [
        ("runs", scenario.runs),
        ("max_steps", scenario.max_steps),
    ]
    for key, text in formulas:
        with located(key):
            check_words(text if isinstance(text, str) else "0", words)

    kept, unused = [], dict.fromkeys(sweep)
    for choice, labels, names in zip(choices, labelled, used, strict=True):
        for values in product(*(sweep[name] for name in names)):
            point = dict(zip(names, values, strict=True))
            if not scenario.where or truth(scenario.where, {**unused, **labels, **point}):
                kept.append((choice, labels, point))
        _at_most(len(kept), limits.MAX_CELLS, "sweep: at least {} cells are left by where", "Use fewer values")
    if not kept:
        raise InputError("where: no cell is left; loosen it")
    entries = []
    for (landscape, noise, optimizer), labels, point in kept:
        try:
            entries.append(maker.entry(landscape, noise, optimizer, labels, point))
        except InputError as error:
            raise InputError(f"{error} (in {describe(labels, point)})") from error.__cause__
    _check_sizes(scenario, entries)
    return Grid(scenario, sweep, entries, words)
