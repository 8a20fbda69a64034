"""The progress bar. Runs have no known length, so the time left is an estimate that improves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from saddlesim.running.plan import Plan
from saddlesim.theory.passage import passage_time

Report = Callable[[np.ndarray, np.ndarray, np.ndarray], None]
_PREDICTED_CELLS = 12


class Outlook:
    """The work done and the work left, in steps weighted by their cost."""

    def __init__(self, plan: Plan, runs: np.ndarray) -> None:
        self.runs, self._plan = runs, plan
        self.steps, self.finished = np.zeros(len(runs)), np.zeros(len(runs))
        self._budgets = np.array([entry.cell.max_steps for entry in plan.entries])
        self._cost = np.ones(len(runs))
        for placed in plan.groups:
            self._cost[placed.positions] = placed.group.state_rows - 12
        self._guesses = np.full(len(runs), np.nan) if plan.scenario.stop else self._budgets.copy()
        if plan.scenario.stop:
            self._ask_theory()

    def _ask_theory(self) -> None:
        known = self._plan.cells.get("predicted_steps")
        if known is not None:
            self._guesses = known.to_numpy(float, copy=True)
        elif len(self.runs) <= _PREDICTED_CELLS:
            self._guesses = np.array(
                [passage_time(e.cell, e.cell.stop).steps for e in self._plan.entries if e.cell.stop]
            )

    def add(self, positions: np.ndarray, steps: np.ndarray, finished: np.ndarray) -> None:
        self.steps[positions] += steps
        self.finished[positions] += finished

    def work(self) -> tuple[float, float]:
        so_far = self.steps / np.maximum(self.runs, 1)
        lengths = np.where(self.finished > 0, self.steps / np.maximum(self.finished, 1), self._guesses)
        typical = np.mean(lengths[np.isfinite(lengths)]) if np.isfinite(lengths).any() else self._budgets
        lengths = np.minimum(np.maximum(np.where(np.isfinite(lengths), lengths, typical), 1.1 * so_far), self._budgets)
        left = np.where(self.finished < self.runs, np.maximum(lengths - so_far, 0) * self.runs, 0)
        return float(self.steps @ self._cost), float(left @ self._cost)


@contextmanager
def progress_bar(plan: Plan, runs: np.ndarray) -> Iterator[Report]:
    """Gives a function to call with some cells' positions, their new steps and their newly finished runs."""
    outlook = Outlook(plan, runs)
    columns: list[str | ProgressColumn] = [
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        "elapsed, about",
        TimeRemainingColumn(),
        "left",
    ]
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("compiling", total=None)

        def report(positions: np.ndarray, steps: np.ndarray, finished: np.ndarray) -> None:
            outlook.add(positions, steps, finished)
            done, left = outlook.work()
            bar.update(
                task,
                completed=done,
                total=done + left + 1,
                description=f"{outlook.finished.sum():,.0f} of {runs.sum():,} runs",
            )

        yield report
