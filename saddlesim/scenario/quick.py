"""The quick variant of a scenario that has no `[quick]` table.

1. No cell has more than 16 runs.
2. A sweep of more than 64 points is thinned. Each variable keeps its ends and at least three values.
3. `max_steps` is cut so that the steps of all runs, each weighed by d and by any built-in batch, are at most 2e9.
   Cells that leap keep their budget.

Claims are about the whole sweep and the whole budget, so they are left out if either was cut.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import floor, log10, prod

from saddlesim.errors import InputError
from saddlesim.landscapes.sampled import Sampled
from saddlesim.scenario.cells import Entry
from saddlesim.scenario.grid import Grid, expand
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sweep import Sweep, read_sweep
from saddlesim.wording import number

_MOST_RUNS = 16
_MOST_POINTS = 64
_FEWEST_VALUES = 3
_MOST_WORK = 2e9  # a few seconds
_FEWEST_STEPS = 100


@dataclass
class _Variant:
    """A scenario, and in words how it differs from the full one."""

    scenario: Scenario
    differences: list[str] = field(default_factory=list)
    is_cut: bool = False  # whether it lacks part of the sweep or of the budget

    def changed(self, *differences: str, **keys: object) -> _Variant:
        return _Variant(self.scenario.model_copy(update=keys), [*self.differences, *differences], self.is_cut)

    def cut(self, *differences: str, **keys: object) -> _Variant:
        return replace(self.changed(*differences, **keys), is_cut=True)


def _capped(given: object, most: int) -> object:
    """A number or a formula, held to a limit. Anything else is left for the scenario's checks to refuse."""
    if isinstance(given, str):
        return f"min({given}, {most})"
    return min(given, most) if isinstance(given, int | float) else given


def _with_few_runs(variant: _Variant) -> _Variant:
    runs = _capped(variant.scenario.runs, _MOST_RUNS)
    if runs == variant.scenario.runs:
        return variant
    return variant.changed(f"at most {_MOST_RUNS} runs in each cell", runs=runs)


def _thinned(sweep: Sweep, fixed: Collection[str]) -> Sweep:
    """The remaining values of each variable that loses some. Words and flags all stay, as each is a case of its own."""
    counts = {name: len(values) for name, values in sweep.items()}
    numeric = [name for name in sweep if name not in fixed and not isinstance(sweep[name][0], str | bool)]
    while numeric and prod(counts.values()) > _MOST_POINTS:
        longest = max(numeric, key=counts.__getitem__)
        if counts[longest] <= _FEWEST_VALUES:
            break
        counts[longest] = max((counts[longest] + 1) // 2, _FEWEST_VALUES)
    return {
        name: [values[index * (len(values) - 1) // (counts[name] - 1)] for index in range(counts[name])]
        for name, values in sweep.items()
        if counts[name] < len(values)
    }


def _with_thin_sweep(variant: _Variant, fixed: Collection[str]) -> tuple[_Variant, Grid]:
    scenario = variant.scenario
    sweep = read_sweep(scenario.sweep, scenario.extra_columns)
    if thinned := _thinned(sweep, fixed):
        counts = [f"{len(values)} of the {len(sweep[name]):,} values of {name}" for name, values in thinned.items()]
        thin = variant.cut(*counts, sweep={**scenario.sweep, **thinned})
        with suppress(InputError):  # `where` may leave none of these points, and any other fault shows again below
            return thin, expand(thin.scenario)
    return variant, expand(scenario)


def _work_in_a_step(entry: Entry) -> float:
    landscape = entry.cell.landscape
    batch = max(landscape.batch, 1) if isinstance(landscape, Sampled) else 1
    return entry.runs * entry.cell.d * batch


def _with_short_budget(variant: _Variant, grid: Grid) -> _Variant:
    exact = [entry for entry in grid.entries if entry.cell.leap is None]
    if sum(_work_in_a_step(entry) * entry.cell.max_steps for entry in exact) <= _MOST_WORK:
        return variant
    affordable = _MOST_WORK / sum(map(_work_in_a_step, exact))
    unit = 10 ** max(floor(log10(affordable)), 0)
    most = max(int(affordable // unit) * unit, _FEWEST_STEPS)  # a round number
    if all(entry.cell.max_steps <= most for entry in exact):
        return variant
    scenario = variant.scenario
    budget = _capped(scenario.max_steps, most)
    if len(exact) < len(grid.entries):
        budget = f"({scenario.max_steps}) if ({scenario.leap}) > 0 else {budget}"
    return variant.cut(f"at most {number(most)} steps in each run", max_steps=budget)


def quick_variant(scenario: Scenario, fixed: Collection[str]) -> tuple[Scenario, list[str]]:
    """The smaller scenario, and each difference in words. The keys and sweep variables in `fixed` stay as they are."""
    variant = _Variant(scenario)
    if "runs" not in fixed:
        variant = _with_few_runs(variant)
    variant, grid = _with_thin_sweep(variant, fixed)
    if "max_steps" not in fixed:
        variant = _with_short_budget(variant, grid)
    if scenario.claim and variant.is_cut:
        variant = variant.changed("the claims are left out", claim=[])
    return variant.scenario, variant.differences
