"""The net under the compiler: a few steps both ways, by the kernel and on plain NumPy with the same draws.

The plain run keeps its own arrays from step to step, so memory outside the declared state shows. The kernel
starts each step from the plain run's state, so that rounding cannot build up.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from saddlesim.arrays import Real, Truth
from saddlesim.compiler.frontend.conversions import is_varying
from saddlesim.compiler.graph import INTEGER, REAL
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.program import as_rows, from_rows
from saddlesim.compiler.streams import Stream
from saddlesim.components.binding import replace_data
from saddlesim.components.cell import Cell
from saddlesim.components.component import State
from saddlesim.components.nesting import leaves, spelled, with_leaves
from saddlesim.engine.bases import SIGNS_MATTER, chooses_bases, with_a_kernels_bases
from saddlesim.engine.group import Group
from saddlesim.engine.header import DIVERGED, LIMIT, REACHED, RUNNING, STATUS, STEPS
from saddlesim.engine.kernel import Kernels
from saddlesim.engine.layout import STREAMS
from saddlesim.engine.leaps.rows import row
from saddlesim.engine.step import Run, Step, first_states
from saddlesim.errors import InputError
from saddlesim.lanes.seeding import stream_states

_STEPS = 5
# Relative to what a step changes in an entry, and to the most that it changes in any entry of that array.
_OWN_TOLERANCE, _COMMON_TOLERANCE = 1e-6, 1e-8
# A step may amplify rounding without bound, as sign(g) does where g is nearly 0. So the kernel also takes it
# from copies of the state that are off in their last digits, and may differ by a multiple of what those do.
_COPIES, _JITTER, _AMPLIFICATION = 16, 1e-13, 100
_FLUSHED = 1e-300  # a kernel rounds subnormal numbers to zero
_NUDGE = 0.01  # a second run starts this far off, since at a saddle nothing may move

_REMEDY = (
    "A method is called only once, to be compiled, so it must keep all its memory in initial_state, and draw only "
    "from the stream that it is given. A count must stay below 2^53, or start as np.int64"
)

Copier = Callable[[Any], Any]


def _with_numpy_floats(value: object) -> object:
    return value if type(value) is int else np.array(value)[()]


def _with_python_floats(value: object) -> object:
    return np.array(value) if isinstance(value, np.ndarray) else value


def _copied(state: State, copier: Copier) -> State:
    values = leaves(state)
    return with_leaves(state, lambda path: copier(values[path]))


def _start(cell: Cell, seed: int, copier: Copier, nudge: float = 0.0) -> Run:
    """The first run of a cell, with one sample of its burn-in to go if it has any."""

    def stream(purpose: str) -> Stream:
        return Stream(stream_states(seed, np.zeros(1, int), purpose)[0].view(INTEGER))

    here = cell.first_iterate(stream("start"))
    offset = nudge * np.maximum(np.abs(here.x), 1) * np.random.default_rng(0).uniform(-1, 1, cell.d)
    x = here.landscape.project(here.x + offset) if nudge else here.x
    states = [_copied(state, copier) for state in first_states(cell, x)]
    steps = copier(-1.0 if cell.optimizer.burn_in_samples() else 0.0)
    return Run(x, states, {purpose: stream(purpose) for purpose in STREAMS}, steps)


def _disagreements(compiled: np.ndarray, plain: np.ndarray, before: np.ndarray) -> np.ndarray:
    """For each entry. The first row of `compiled` is the kernel's, and any others are from the copies."""

    def gap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        is_same = (a == b) | (np.isnan(a) & np.isnan(b))
        return np.where(is_same, 0.0, np.where(np.isfinite(a - b), np.abs(a - b), np.inf))

    change = np.abs(np.nan_to_num(plain - before, posinf=0, neginf=0))
    of_the_step = _OWN_TOLERANCE * change + _COMMON_TOLERANCE * change.max(initial=0)
    of_the_value = _JITTER * np.abs(np.nan_to_num(plain, posinf=0, neginf=0)) + _FLUSHED
    amplified = _AMPLIFICATION * gap(compiled, compiled[0]).max(axis=0)
    return gap(compiled[0], plain) > of_the_step + of_the_value + amplified


def _suspects(cell: Cell) -> str:
    names = [component.name for component in cell.components if not component.is_built_in()]
    return " or ".join(names or ["a component"])


class _Comparison:
    def __init__(self, group: Group, cell_index: int, kernels: Kernels, copier: Copier) -> None:
        self._group, self._cell_index, self._kernels, self._copier = group, cell_index, kernels, copier
        self._cell = replace_data(group.cells[cell_index], copier)
        self._random = np.random.default_rng(0)

    def _refusal(self, difference: str) -> InputError:
        return InputError(
            f"{_suspects(self._cell)}: the compiled code differs from NumPy's run of the same lines: "
            f"{difference}. {_REMEDY}"
        )

    def _column(self, run: Run) -> np.ndarray:
        if is_varying(run.x, *leaves(run.states).values()):
            raise self._refusal("it keeps a value from an earlier call")
        column, layout = self._group.templates[self._cell_index].copy(), self._group.layout
        column[STEPS], column[LIMIT] = run.steps, run.steps + 1
        layout.fill(column, run.x, run.states)
        for purpose, slot in layout.streams.items():
            column[slot.rows] = as_rows(run.streams[purpose].state)
        return column

    def _jittered(self, column: np.ndarray) -> np.ndarray:
        """The column itself, and then its copies. Whole numbers in the state may be counts, so they stay."""
        layout, copies = self._group.layout, np.tile(column, (1 + _COPIES, 1))
        for slot in layout.x_and_states:
            values = column[slot.rows]
            if slot.dtype == REAL:
                size = np.abs(values) + _NUDGE if slot is layout.x else np.where(values % 1 > 0, np.abs(values), 0)
                copies[1:, slot.rows] += _JITTER * size * self._random.uniform(-1, 1, (_COPIES, len(values)))
        return copies

    def _compare(self, what: str, compiled: np.ndarray, plain: Real | Truth, before: Real = 0.0) -> None:
        ours, theirs = compiled.astype(float).reshape(len(compiled), -1), np.ravel(plain).astype(float)
        wrong = np.flatnonzero(_disagreements(ours, theirs, np.asarray(before, float)))
        if len(wrong):
            raise self._refusal(f"{what} is {ours[0, wrong[0]]:.8g} against {theirs[wrong[0]]:.8g}")

    def _named_slots(self) -> Iterator[tuple[str, Slot]]:
        layout = self._group.layout
        yield "x", layout.x
        for component, slots in zip(self._cell.stateful, layout.states, strict=True):
            for path, slot in slots.items():
                if path[0] not in component.hints:
                    yield f"{spelled(path)} of {component.name}", slot
        for purpose, slot in layout.streams.items():
            yield f"the state of the {purpose}'s random stream", slot

    def _compare_columns(self, when: str, compiled: np.ndarray, plain: np.ndarray, before: np.ndarray) -> None:
        for name, slot in self._named_slots():
            values = (from_rows(columns[..., slot.rows], slot.dtype) for columns in (compiled, plain, before))
            self._compare(f"{when}, {name}", *values)

    def _compare_f(self, run: Run) -> None:
        x = self._jittered(self._column(run))[:, self._group.layout.x.rows]
        f, *_ = self._group.survey.function(self._group.reports_curvature)(
            x, np.full(len(x), self._cell_index), strict=False
        )
        self._compare("f", f, self._cell.iterate(run.x).f)

    def _compare_test(self, step: Step, steps: float, columns: np.ndarray) -> bool:
        """Whether the run goes on, by both."""
        verdict, when = step.test(), f"before step {steps + 1:.0f}"
        status = RUNNING
        if verdict.diverged:
            status = DIVERGED
        elif self._cell.stop is not None and verdict.rules_met[-1]:
            status = REACHED
        statuses = np.where(columns[:, STEPS] > steps, RUNNING, columns[:, STATUS])
        self._compare(f"{when}, the status (0 goes on, 1 is reached, 2 diverged)", statuses, status)
        milestones = zip(self._cell.milestones, self._group.layout.milestones, verdict.rules_met, strict=False)
        for rule, slot, met in milestones:
            self._compare(f"{when}, {rule.name}.met", row(columns, slot) == steps, met and not verdict.diverged)
        return status == RUNNING and statuses[0] == RUNNING

    def _step(self, run: Run) -> Run | None:
        """The run after one more step, or None if it has ended."""
        burning, before = bool(run.steps < 0), self._column(run)
        columns, step = self._jittered(before), Step(self._cell, run, burning)
        self._kernels.drive(columns, np.empty((len(columns), 0, 1)), budget=4 * len(columns))
        if not (burning or self._compare_test(step, before[STEPS], columns)):
            return None
        if columns[0, self._group.layout.fault.offset] == DIVERGED:  # the kernel could not factorise a matrix
            return None
        run = step.burn_in() if burning else step.update()
        self._compare_columns(f"after step {run.steps:.0f}", columns, self._column(run), before)
        return run

    def run(self, nudge: float) -> None:
        run: Run | None = _start(self._cell, self._group.seed, self._copier, nudge)
        assert run is not None
        if not nudge:
            first = self._group.columns(np.array([self._cell_index]), np.zeros(1, int))
            self._compare_columns("at the start", first, self._column(run), np.zeros(self._group.rows))
        if not self._cell.landscape.is_built_in():
            self._compare_f(run)
        for _ in range(_STEPS):
            run = None if run is None else self._step(run)


def _verify(group: Group, kernels: Kernels, copier: Copier) -> None:
    for cell_index, nudge in ((0, 0.0), (len(group.cells) - 1, _NUDGE)):
        # A run ends at a matrix that cannot be factorised. Rounding decides which those are, so either side may say so.
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            _Comparison(group, cell_index, kernels, copier).run(nudge)


def _verify_with_either_float(group: Group, kernels: Kernels) -> None:
    """Compare the kernels with a plain run on NumPy's floats, and failing that on Python's.

    A kernel's single numbers do what people mean by them: 1 / 0 is infinite and `~` is "not", as with NumPy's
    floats, but truth values add up, as with Python's. So a plain run with either kind of float may agree.
    """
    kernels = Kernels(kernels.step, kernels.burn_in)  # a leap has no lines of its own to be compared with
    try:
        _verify(group, kernels, _with_numpy_floats)
    except (InputError, TypeError) as refusal:
        try:
            _verify(group, kernels, _with_python_floats)
        except Exception:
            raise refusal from None


def _agrees_given_the_bases(group: Group, kernels: Kernels, numpys_signs: bool) -> bool:
    with with_a_kernels_bases(group.cells[0].components, numpys_signs), suppress(InputError):
        _verify_with_either_float(group, kernels)
        return True
    return False


def verify(group: Group, kernels: Kernels) -> None:
    """Refuse a group whose kernels do not do what its components' own lines do.

    They may differ by the basis that `eigh` or `svd` picks among equal values, as in a matrix's null space,
    since no code could fix that.
    """
    try:
        _verify_with_either_float(group, kernels)
    except InputError:
        if not chooses_bases(group.programs.step):
            raise
        if _agrees_given_the_bases(group, kernels, numpys_signs=True):
            return
        if _agrees_given_the_bases(group, kernels, numpys_signs=False):
            raise InputError(f"{_suspects(group.cells[0])}: {SIGNS_MATTER}") from None
        raise


def run_plainly(group: Group) -> None:
    """The plain half of `verify` alone, for when nothing can be compiled."""
    cell = replace_data(group.cells[0], _with_numpy_floats)
    run = _start(cell, group.seed, _with_numpy_floats)
    with suppress(np.linalg.LinAlgError):
        for _ in range(_STEPS):
            step = Step(cell, run, burning_in=bool(run.steps < 0))
            step.test()
            run = step.burn_in() if run.steps < 0 else step.update()
