"""The progress bar. Runs have no known length, so the time left is an estimate that improves."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from saddlesim.running.notebook_progress import NotebookProgress
from saddlesim.running.plan import Plan
from saddlesim.storage import columns
from saddlesim.theory.passage import passage_time

_MOST_PREDICTED_CELLS = 12  # asking theory about more would delay the start
_LEAST_GROWTH = 1.1  # runs that are under way will get at least this much longer
_LONGEST_FORECAST = timedelta(days=365).total_seconds()


def _guessed_lengths(plan: Plan, budgets: np.ndarray) -> np.ndarray:
    """For each cell, the steps that a run may be expected to take, or NaN."""
    if plan.scenario.stop is None:
        return budgets
    predicted = columns.predicted(columns.STEPS)
    if predicted in plan.cells:
        return plan.cells[predicted].to_numpy(float)
    guesses = np.full(len(budgets), np.nan)
    if len(budgets) <= _MOST_PREDICTED_CELLS:
        for position, entry in enumerate(plan.entries):
            assert entry.cell.stop is not None
            guesses[position] = passage_time(entry.cell, entry.cell.stop).steps
    return guesses


class Forecast:
    """The work done and the work left, in steps weighted by their cost.

    Parameters
    ----------
    plan
        The cells.
    runs
        For each cell, how many runs are to be computed.
    """

    def __init__(self, plan: Plan, runs: np.ndarray) -> None:
        self.runs = runs
        self.finished = np.zeros(len(runs))
        self._steps = np.zeros(len(runs))
        self._budgets = np.array([entry.cell.max_steps for entry in plan.entries])
        self._guesses = _guessed_lengths(plan, self._budgets)
        self._costs = np.ones(len(runs))
        for placed in plan.groups:
            self._costs[placed.positions] = placed.step_cost

    def add(self, positions: np.ndarray, steps: np.ndarray, finished: np.ndarray) -> None:
        """Count some cells' new steps and newly finished runs."""
        self._steps[positions] += steps
        self.finished[positions] += finished

    def done(self) -> float:
        """The work so far."""
        return float(self._steps @ self._costs)

    def left(self) -> float:
        """An estimate of the work to come."""
        so_far = self._steps / np.maximum(self.runs, 1)
        lengths = np.minimum(np.maximum(self._lengths(), _LEAST_GROWTH * so_far), self._budgets)
        steps_left = np.maximum(lengths - so_far, 0) * self.runs
        return float(np.where(self.finished < self.runs, steps_left, 0) @ self._costs)

    def _lengths(self) -> np.ndarray:
        """The mean length of each cell's runs: from those that have finished, or theory, or the other cells."""
        lengths = np.where(self.finished > 0, self._steps / np.maximum(self.finished, 1), self._guesses)
        known = np.isfinite(lengths)
        if not known.any():
            return self._budgets
        return np.where(known, lengths, lengths[known].mean())


class ProgressBar:
    """A forecast on display. `progress_bar` makes one."""

    def __init__(self, display: Progress, forecast: Forecast) -> None:
        self._display = display
        self._forecast = forecast
        self._task = display.add_task("compiling", total=None, time_left="")
        self._first_news: tuple[float, float] | None = None  # its time, and the work done by then

    def add(self, positions: np.ndarray, steps: np.ndarray, finished: np.ndarray) -> None:
        """Count some cells' new steps and newly finished runs, and show the new estimate."""
        forecast = self._forecast
        forecast.add(positions, steps, finished)
        done, left = forecast.done(), forecast.left()
        self._display.update(
            self._task,
            completed=done,
            total=done + left + 1,  # Rich stops its clock once the total is reached
            description=f"{forecast.finished.sum():,.0f} of {forecast.runs.sum():,} runs",
            time_left=self._time_left(done, left),
        )

    def _time_left(self, done: float, left: float) -> str:
        """At the pace since compiling ended. Rich's own estimate starts afresh whenever the total changes."""
        now = self._display.get_time()
        if self._first_news is None:
            self._first_news = (now, done)
        began, done_before = self._first_news
        if done == done_before:
            return ", time left unknown"
        seconds = (now - began) * left / (done - done_before)
        if seconds > _LONGEST_FORECAST:
            return ", over a year left"
        return f", about {timedelta(seconds=round(seconds))} left"


@contextmanager
def progress_bar(plan: Plan, runs: np.ndarray) -> Iterator[ProgressBar]:
    """Show a bar for so many runs of each cell, on standard error or in a notebook, and remove it at the end."""
    forecast = Forecast(plan, runs)
    console = Console(stderr=True)
    kind = NotebookProgress if console.is_jupyter else Progress
    with kind(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        "elapsed{task.fields[time_left]}",
        console=console,
        transient=True,
        refresh_per_second=4,
    ) as display:
        yield ProgressBar(display, forecast)
