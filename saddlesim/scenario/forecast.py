"""Refuses a grid that is past a limit before its cells are made, which may take minutes and gigabytes.

A forecast may miss such a grid. The cells that are then made are counted, and that count has the last word.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from statistics import median_low

import numpy as np

from saddlesim import limits
from saddlesim.compiler.blame import blamed
from saddlesim.errors import InputError
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.parsing import parse
from saddlesim.scenario.cells import CellMaker, Choice, Point
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.sizes import Totals, arrays_refusal

type Points = dict[Choice, list[Point]]

_FEW_CELLS = 32  # so many are quickly made, and need no forecast
_SAMPLED_FOR_TOTALS = 16
_SAMPLED_FOR_ARRAYS = 3  # few, since a cell with a full `cov` takes a tenth of a second
_MARGIN = 4  # all cells are counted if a sample puts them within this factor of a limit


def refuse_in_advance(scenario: Scenario, maker: CellMaker, points: Points) -> None:
    """Raise the error of a limit that the cells at these points would pass."""
    if sum(map(len, points.values())) <= _FEW_CELLS:
        return
    refusal = None
    # A cell that has a fault of its own is reported when its turn comes, with its name.
    with suppress(InputError):
        refusal = _totals_refusal(scenario, points)
    with suppress(InputError):
        refusal = refusal or _arrays_refusal(maker, points)
    if refusal:
        raise refusal


def _sample[T](items: list[T], size: int) -> list[T]:
    """One from each of so many stretches. Even spacing could meet only one value of a variable."""
    places = (np.arange(size) + np.random.default_rng(0).random(size)) * len(items) / size
    return [items[int(place)] for place in places]


def _values(point: Point, names: Iterable[str]) -> Hashable:
    return tuple([point.get(name) for name in names])


def _alike(points: list[Point], names: set[str]) -> list[list[Point]]:
    """The points in sets that agree on some variables. The last come first, since most sweeps grow."""
    swept = names & points[0].keys()
    if not swept:
        return [points]
    sets: dict[Hashable, list[Point]] = defaultdict(list)
    for point in reversed(points):
        sets[_values(point, swept)].append(point)
    return list(sets.values())


def _given_d(choice: Choice) -> object:
    return choice.landscape.given.get("d", choice.landscape.parameters["d"].default)


def _named_by_d(choice: Choice) -> set[str]:
    """The variables in the landscape's `d`, and `d` itself, which may be swept."""
    return choice.landscape.parameters["d"].names(_given_d(choice)) | {"d"}


def _deciding_d(choice: Choice) -> set[str]:
    """All variables on which d may depend."""
    if _given_d(choice) is None and choice.landscape.defines("dimension"):
        return choice.landscape.variables()
    return _named_by_d(choice)


def _d(choice: Choice, point: Point) -> int:
    """Without making the landscape's arrays. It is at most the true d."""
    landscape, given = choice.landscape, _given_d(choice)
    if landscape.defines("resolve") and not landscape.is_built_in():
        return 1  # a user's own `resolve` may choose d in any way
    variables = {**choice.labels, **point}
    with blamed():
        return landscape.parameters["d"].resolve(landscape.dimension(variables) if given is None else given, variables)


def _in_each_cell(given: object, variables: Mapping[str, object], cells: int, most: int) -> np.ndarray:
    """The values of `runs` or `max_steps`, from variables that are columns with an entry for each cell."""
    values = np.asarray(evaluate(given, variables) if isinstance(given, str) else given)
    if values.dtype.kind not in "if" or not np.all((values.round() >= 1) & (values.round() <= most)):
        raise InputError("is out of range in some cell")
    return np.full(cells, values.round(), float)


def _budget_variables(scenario: Scenario) -> set[str]:
    formulas = [given for given in (scenario.runs, scenario.max_steps) if isinstance(given, str)]
    return {name for formula in formulas for name in parse(formula).names}


def _count(totals: Totals, choice: Choice, points: list[Point], times: int = 1) -> None:
    """Add some cells, so many times each. They must agree on d, and on the variables that take words."""
    scenario, d = totals.scenario, _d(choice, points[0])
    variables: dict[str, object] = {**choice.labels}
    for name in _budget_variables(scenario) & points[0].keys():
        first = points[0][name]
        variables[name] = first if isinstance(first, str | bool) else np.array([point[name] for point in points], float)
    variables["d"] = d
    variables["max_steps"] = max_steps = _in_each_cell(scenario.max_steps, variables, len(points), limits.MAX_STEPS)
    runs = _in_each_cell(scenario.runs, variables, len(points), limits.MAX_RUNS)
    totals.add(d, max_steps.repeat(times), runs.repeat(times))


def _may_pass_a_limit(scenario: Scenario, points: Points) -> bool:
    """By a sample, so that an ordinary grid is spared the count of all its cells."""
    cells = [(choice, point) for choice, own_points in points.items() for point in own_points]
    generous = Totals(scenario)
    for choice, point in _sample(cells, _SAMPLED_FOR_TOTALS):
        _count(generous, choice, [point], times=_MARGIN * len(cells) // _SAMPLED_FOR_TOTALS)
    return generous.refusal() is not None


def _totals_refusal(scenario: Scenario, points: Points) -> InputError | None:
    if not _may_pass_a_limit(scenario, points):
        return None
    sets = []
    for choice, own_points in points.items():
        swept = _budget_variables(scenario) & own_points[0].keys()
        words = {name for name in swept if any(isinstance(point[name], str | bool) for point in own_points)}
        sets += [(choice, same) for same in _alike(own_points, _deciding_d(choice) | words)]

    totals = Totals(scenario)
    for counted, (choice, same) in enumerate(sets, 1):
        _count(totals, choice, same)
        if refusal := totals.refusal(is_partial=counted < len(sets)):
            return refusal
    return None


def _arrays_refusal(maker: CellMaker, points: Points) -> InputError | None:
    numbers: Counter[str] = Counter()
    for choice, own_points in points.items():
        of_choice: Counter[str] = Counter()
        # An array's size follows d, so a sample speaks only for the cells of its own d.
        for same_d in _alike(own_points, _named_by_d(choice)):
            if len(same_d) <= _FEW_CELLS:
                continue
            of_choice += _numbers_by_part(maker, choice, same_d)
            numbers |= of_choice  # the larger of each, since choices share parts
            if numbers.total() > limits.MAX_CELL_NUMBERS:
                return arrays_refusal(numbers, "an estimated")
    return None


def _numbers_by_part(maker: CellMaker, choice: Choice, points: list[Point]) -> Counter[str]:
    """For each part of a cell, the typical size of a sampled copy, times the copies that there will be."""
    variables = maker.variables_by_part(choice)
    sizes: dict[str, dict[Hashable, int]] = defaultdict(dict)
    for point in _sample(points, _SAMPLED_FOR_ARRAYS):
        before = maker.arrays.numbers.copy()
        maker.entry(choice, point)
        for part, names in variables.items():
            sizes[part].setdefault(_values(point, names), maker.arrays.numbers[part] - before[part])

    numbers: Counter[str] = Counter()
    for part, names in variables.items():
        if typical := median_low(sizes[part].values()):
            numbers[part] = typical * len({_values(point, names) for point in points})
    return numbers
