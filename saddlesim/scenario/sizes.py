"""The limits on the size of a whole grid."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from saddlesim import limits
from saddlesim.errors import InputError
from saddlesim.scenario.cells import Entry
from saddlesim.scenario.schema import Scenario

_ALWAYS_TRACED = 2  # f and the gradient's norm


def over_limit(fault: str, limit: int, remedy: str) -> InputError:
    """The error for input that is past a limit."""
    return InputError(f"{fault}; the limit is {limit:,}. {remedy}")


@dataclass
class Totals:
    """How many runs, coordinates of last iterates and traced numbers the results of some cells hold."""

    scenario: Scenario
    runs: float = 0
    coordinates: float = 0
    traced: float = 0

    def add(self, d: int | np.ndarray, max_steps: np.ndarray, runs: np.ndarray, values: int | None = None) -> None:
        """Count some more cells. The arrays have one entry for each.

        `values` is how many follow the step in a point of a trace. By default, each traced quantity is one number.
        """
        self.runs += runs.sum()
        self.coordinates += (runs * d).sum()
        trace = self.scenario.trace
        if trace is not None:
            points = np.minimum(trace.points, max_steps + 1)
            traced_runs = np.minimum(trace.runs, runs)
            if values is None:
                values = _ALWAYS_TRACED + len(self.scenario.measures) + len(trace.kept_values)
            quantities = traced_runs * (1 + values)
            coordinates = np.minimum(trace.runs_with_x, traced_runs) * d
            self.traced += (points * (quantities + coordinates)).sum()

    def refusal(self, is_partial: bool = False) -> InputError | None:
        """The error to raise, if a limit is passed. `is_partial` says that some cells are not counted yet."""
        at_least = "at least " if is_partial else ""
        if self.runs > limits.MAX_RUNS:
            fault = f"runs: there are {at_least}{self.runs:,.0f} in all"
            return over_limit(fault, limits.MAX_RUNS, "Use fewer runs or cells")
        if self.coordinates > limits.MAX_COORDINATES:
            fault = f"runs: their last iterates hold {at_least}{self.coordinates:,.0f} numbers"
            return over_limit(fault, limits.MAX_COORDINATES, "Use fewer runs or cells")
        if self.traced > limits.MAX_TRACE_VALUES:
            fault = f"trace: it would hold {at_least}{self.traced:,.0f} numbers"
            return over_limit(fault, limits.MAX_TRACE_VALUES, "Lower its points, runs or paths, or keep less")
        return None


def check_totals(scenario: Scenario, entries: list[Entry]) -> None:
    """Refuse cells whose results would be too large."""
    totals = Totals(scenario)
    totals.add(*np.array([(entry.cell.d, entry.cell.max_steps, entry.runs) for entry in entries], float).T)
    if refusal := totals.refusal():
        raise refusal


def arrays_refusal(numbers: Counter[str], how_sure: str) -> InputError:
    """The error for cells whose own arrays are too large, given the numbers in those of each part of a cell."""
    ((largest, _),) = numbers.most_common(1)
    fault = f"sweep: the vectors and matrices that differ between cells hold {how_sure} {numbers.total():,} numbers"
    return over_limit(fault, limits.MAX_CELL_NUMBERS, f"Use fewer values for what {largest} depends on, or a smaller d")
