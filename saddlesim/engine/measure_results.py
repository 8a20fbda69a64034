"""A measure's `result`, which is never compiled: how to call it, check it, and tell one version from another."""

import copy
from collections.abc import Mapping
from typing import cast

import numpy as np

from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.graph import REAL, apply
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.passes.evaluation import evaluate
from saddlesim.compiler.passes.identity import graph_digest
from saddlesim.components.component import State
from saddlesim.components.measure import Measure
from saddlesim.components.nesting import Path, with_leaves
from saddlesim.engine.bytecode import code_reached_from
from saddlesim.engine.header import STEPS
from saddlesim.engine.parameters import read
from saddlesim.engine.recorder import tracing_of
from saddlesim.errors import InputError

_TRIAL_STEPS = np.array([1.0, 2, 7, 30, 100, 2500, 10**4, 10**6])  # one for each made-up run
_RUNS = len(_TRIAL_STEPS)


def result_of(measure: Measure, example: State, values: Mapping[Path, np.ndarray], steps: np.ndarray) -> np.ndarray:
    """The measure for some runs, given each leaf of its state over those runs. `example` has the state's nesting."""
    measure = copy.copy(measure)
    for name, value in with_leaves(example, lambda path: values[path].copy()).items():
        setattr(measure, name, value)
    with np.errstate(all="ignore"):
        return cast(np.ndarray, measure.checked("result", measure.result(steps.copy()), steps.shape))


def _made_up(slots: Mapping[Path, Slot]) -> dict[Path, np.ndarray]:
    """Reals between 0 and 1, of many sizes, and otherwise zeros and ones."""
    random, values = np.random.default_rng(0), {}
    for path, slot in slots.items():
        uniform = random.random((_RUNS, *slot.shape))
        values[path] = uniform * uniform * uniform if slot.dtype == REAL else (uniform < 0.5).astype(slot.dtype)
    return values


def _agree(a: np.ndarray, b: np.ndarray) -> bool:
    return np.allclose(a, b, rtol=1e-9, atol=1e-12, equal_nan=True)


class Trial:
    """A measure's `result` on made-up states. So any fault in it shows before the runs.

    Parameters
    ----------
    measure
        Resolved for a cell.
    example, slots
        Its first state, and where each leaf of that lies.
    """

    def __init__(self, measure: Measure, example: State, slots: Mapping[Path, Slot]) -> None:
        self._measure, self._example, self._slots = measure, example, slots
        self._states = _made_up(slots)
        self._results = self._of(slice(None))
        if not measure.is_built_in():
            self._refuse_a_look_across_runs()

    def _of(self, runs: slice) -> np.ndarray:
        states = {path: values[runs] for path, values in self._states.items()}
        return np.asarray(result_of(self._measure, self._example, states, _TRIAL_STEPS[runs]), float)

    def _refuse_a_look_across_runs(self) -> None:
        apart = np.concatenate([self._of(slice(3)), self._of(slice(3, None))])
        if not _agree(apart, self._results):
            raise InputError(
                f"{self._measure.name}.result gives a run another value when other runs come with it, or at each call. "
                "The first axis of its state is over runs, so reduce only along later ones, as in `.sum(axis=1)`"
            )

    def _graph_digest(self) -> str | None:
        """With the parameters as constants. None if it cannot be traced, or then does something else."""
        slots = {path: Slot(slot.offset, (_RUNS, *slot.shape), slot.dtype) for path, slot in self._slots.items()}
        steps = Slot(STEPS, (_RUNS,))
        leaves = {apply(slots[path]): values for path, values in self._states.items()} | {apply(steps): _TRIAL_STEPS}
        try:
            with tracing_of([self._measure]):
                states = {path: read(slot) for path, slot in slots.items()}
                graph = node_of(result_of(self._measure, self._example, states, read(steps)))
            (values,) = evaluate([graph], leaves)
        except Exception:  # it may be any Python at all
            return None
        return graph_digest([graph]) if _agree(values, self._results) else None

    def version(self) -> list[object]:
        """Plain values that change whenever the results would."""
        if (graph := self._graph_digest()) is not None:
            return [graph]
        # The values show what the code does not, such as a file that it reads. Their last bits depend on the processor.
        return [*code_reached_from(self._measure, "result"), [f"{value:.7g}" for value in self._results]]
