"""The net under the compiler: a few steps both ways, by the kernel and on plain NumPy with the same draws.

The plain run keeps its own objects from step to step, so any memory outside the declared state shows. The
kernel starts each step from the plain run's state, so that rounding cannot build up.
"""

from collections.abc import Iterator

import numpy as np

from saddlesim.arrays import Real, Truth
from saddlesim.compiler.graph import INTEGER, REAL
from saddlesim.compiler.primitives import Stream, is_varying
from saddlesim.compiler.program import as_rows, from_rows
from saddlesim.components.binding import replace_data
from saddlesim.components.cell import Cell
from saddlesim.components.component import State
from saddlesim.components.nesting import leaves, spelled, with_leaves
from saddlesim.engine.group import Group
from saddlesim.engine.header import DIVERGED, LIMIT, REACHED, RUNNING, STATUS, STEPS
from saddlesim.engine.kernel import Kernel
from saddlesim.engine.layout import STREAMS
from saddlesim.engine.step import Run, Step, first_states
from saddlesim.errors import InputError
from saddlesim.lanes.seeding import stream_states

_STEPS = 5
_TOLERANCE = 1e-6  # relative to what a step changes
# A step may amplify rounding without bound, as sign(g) does where g is nearly 0. So the kernel also takes it
# from copies of the state that are off in their last digits, and what differs between those is not compared.
_COPIES, _JITTER, _AMPLIFICATION = 16, 1e-13, 100
_NUDGE = 0.01  # a second run starts this far off, since at a saddle nothing may move

_REMEDY = (
    "A method is called only once, to be compiled, so it must keep all its memory in initial_state, under one "
    "name for each array, and draw only from the stream that it is given"
)


def _as_numpy(value: object) -> object:
    """A copy. Python's floats and bools raise errors where NumPy's, like a kernel's, do not."""
    return value if type(value) is int else np.array(value)[()]


def _own_state(state: State) -> State:
    values = leaves(state)
    return with_leaves(state, lambda path: _as_numpy(values[path]))


def _plain_cell(group: Group, cell_index: int) -> Cell:
    return replace_data(group.cells[cell_index], _as_numpy)


def _start(cell: Cell, seed: int, nudge: float = 0.0) -> Run:
    """The first run of a cell, with one sample of its burn-in to go if it has any."""

    def stream(purpose: str) -> Stream:
        return Stream(stream_states(seed, np.zeros(1, int), purpose)[0].view(INTEGER))

    here = cell.first_iterate(stream("start"))
    offset = nudge * np.maximum(np.abs(here.x), 1) * np.random.default_rng(0).uniform(-1, 1, cell.d)
    x = here.landscape.project(here.x + offset) if nudge else here.x
    states = [_own_state(state) for state in first_states(cell, x)]
    steps = np.float64(-1 if cell.optimizer.burn_in_samples() else 0)
    return Run(x, states, {purpose: stream(purpose) for purpose in STREAMS}, steps)


class _Comparison:
    def __init__(self, group: Group, cell_index: int, kernels: tuple[Kernel, Kernel | None]) -> None:
        self.group, self.cell_index, self.kernels = group, cell_index, kernels
        self.cell = _plain_cell(group, cell_index)
        self._random = np.random.default_rng(0)

    def column(self, run: Run) -> np.ndarray:
        if is_varying(run.x, *leaves(run.states).values()):
            raise self._refusal("it keeps a value from an earlier call")
        column, layout = self.group.templates[self.cell_index].copy(), self.group.layout
        column[STEPS], column[LIMIT] = run.steps, run.steps + 1
        layout.fill(column, run.x, run.states)
        for purpose, slot in layout.streams.items():
            column[slot.rows] = as_rows(run.streams[purpose].state)
        return column

    def _jittered(self, column: np.ndarray) -> np.ndarray:
        """The column itself, and then its copies. Whole numbers in the state may be counts, so they stay."""
        layout, copies = self.group.layout, np.tile(column, (1 + _COPIES, 1))
        for slot in [layout.x, *(slot for slots in layout.states for slot in slots.values() if slot.dtype == REAL)]:
            values = column[slot.rows]
            size = np.abs(values) + 0.01 if slot is layout.x else np.where(values % 1 > 0, np.abs(values), 0)
            copies[1:, slot.rows] += _JITTER * size * self._random.uniform(-1, 1, (_COPIES, len(values)))
        return copies

    def _refusal(self, difference: str) -> InputError:
        components = self.cell.components
        names = [component.name for component in components if not component.is_built_in()]
        return InputError(
            f"{' or '.join(names or ['a component'])}: the compiled code differs from NumPy's run of the same lines: "
            f"{difference}. {_REMEDY}"
        )

    def _agree(self, what: str, compiled: np.ndarray, plain: Real | Truth, before: Real = 0.0) -> None:
        """`compiled` has the kernel's value, and then those from the copies."""
        compiled, plain = compiled.astype(float).reshape(1 + _COPIES, -1), np.ravel(plain).astype(float)
        scale = np.abs(np.nan_to_num(plain - before, posinf=0, neginf=0)).max(initial=0)
        is_same = (compiled == compiled[0]) | (np.isnan(compiled) & np.isnan(compiled[0]))
        spread = np.where(is_same, 0, np.nan_to_num(np.abs(compiled - compiled[0]), nan=np.inf)).max(axis=0)
        allowed = _TOLERANCE * scale + _AMPLIFICATION * spread + _JITTER * np.abs(np.nan_to_num(plain)) + 1e-300
        agrees = (np.abs(compiled[0] - plain) <= allowed) | (compiled[0] == plain) | np.isinf(allowed)
        agrees |= np.isnan(compiled[0]) & np.isnan(plain)
        if not agrees.all():
            k = np.argmin(agrees)
            raise self._refusal(f"{what} is {compiled[0, k]:.8g} against {np.broadcast_to(plain, agrees.shape)[k]:.8g}")

    def _compared_slots(self) -> Iterator[tuple[str, slice, np.dtype]]:
        yield "x", self.group.layout.x.rows, REAL
        for component, slots in zip(self.cell.stateful, self.group.layout.states, strict=True):
            for path, slot in slots.items():
                if path[0] not in component.hints:
                    yield f"{spelled(path)} of {component.name}", slot.rows, slot.dtype

    def _compare_test(self, step: Step, before: np.ndarray, columns: np.ndarray) -> bool:
        """Whether the run goes on, by both."""
        verdict, steps, place = step.test(), before[STEPS], f"before step {before[STEPS] + 1:.0f}"
        reached = self.cell.stop is not None and verdict.rules_met[-1]
        status = DIVERGED if verdict.diverged else REACHED if reached else RUNNING
        statuses = np.where(columns[:, STEPS] > steps, RUNNING, columns[:, STATUS])
        self._agree(f"{place}, the status (0 goes on, 1 is reached, 2 diverged)", statuses, status)
        for rule, slot, met in zip(self.cell.milestones, self.group.layout.milestones, verdict.rules_met, strict=False):
            self._agree(f"{place}, {rule.name}.met", columns[:, slot.offset] == steps, met and not verdict.diverged)
        return status == RUNNING and statuses[0] == RUNNING

    def step(self, run: Run) -> Run | None:
        """The run after one more step, or None if it has ended."""
        burning, before = bool(run.steps < 0), self.column(run)
        columns = self._jittered(before)
        step = Step(self.cell, run, burning)
        if not self.cell.landscape.is_built_in():
            cells, x = np.full(len(columns), self.cell_index), columns[:, self.group.layout.x.rows]
            self._agree("f", self.group.survey.function(curvature=True)(x, cells, strict=False)[0], step.here.f)
        kernel = self.kernels[burning]
        assert kernel is not None
        kernel.drive(columns, np.empty((len(columns), 0, 1)), budget=4 * len(columns), burning=burning)
        if not (burning or self._compare_test(step, before, columns)):
            return None
        run = step.burn_in() if burning else step.update()
        after = self.column(run)
        for name, rows, dtype in self._compared_slots():
            compiled, plain, old = (from_rows(values[..., rows], dtype) for values in (columns, after, before))
            self._agree(f"after step {run.steps:.0f}, {name}", compiled, plain, old)
        return run


def verify(group: Group, kernels: tuple[Kernel, Kernel | None]) -> None:
    """Refuse a group whose kernels do not do what its components' own lines do."""
    with np.errstate(all="ignore"):
        for cell_index, nudge in ((0, 0.0), (len(group.cells) - 1, _NUDGE)):
            comparison = _Comparison(group, cell_index, kernels)
            run: Run | None = _start(comparison.cell, group.seed, nudge)
            for _ in range(_STEPS):
                run = None if run is None else comparison.step(run)


def run_plainly(group: Group) -> None:
    """The plain half of `verify` alone, for when nothing can be compiled."""
    cell = _plain_cell(group, 0)
    run = _start(cell, group.seed)
    for _ in range(_STEPS):
        step = Step(cell, run, burning_in=bool(run.steps < 0))
        step.test()
        run = step.burn_in() if run.steps < 0 else step.update()
