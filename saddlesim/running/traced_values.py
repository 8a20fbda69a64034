"""What a trace keeps at each of its points, worked out from a snapshot of the run."""

from collections.abc import Sequence
from itertools import accumulate
from math import prod

import numpy as np

from saddlesim.arrays import Array
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.passes.identity import graph_digest
from saddlesim.compiler.program import from_rows
from saddlesim.components.parameters import require_dense
from saddlesim.engine.compiled import CompiledFunction
from saddlesim.engine.group import Group
from saddlesim.engine.header import HEADER
from saddlesim.engine.identity import curvature_identities, digest
from saddlesim.errors import InputError, located
from saddlesim.formulas.deferred import Deferred
from saddlesim.scenario.trace import is_state
from saddlesim.storage import columns


def state_slots(group: Group) -> dict[str, list[Slot]]:
    """Where each entry of the optimizer's and the noise's state lies, by a name such as "optimizer.v"."""
    found: dict[str, list[Slot]] = {}
    for component, slots in zip(group.cells[0].stateful, group.layout.states, strict=True):
        for path, slot in slots.items():
            if is_state(name := f"{component.kind}.{path[0]}"):
                found.setdefault(name, []).append(slot)
    return found


def _compiled(formula: str, d: int) -> CompiledFunction[None]:
    def value(_: None, x: Array) -> list[object]:
        return [Deferred(formula, {}).at(np.nan, x)]

    return CompiledFunction(value, [None], d)


class TracedValues:
    """f, the gradient norm, each measure, and then the `Trace.kept_values`, for the cells of one group.

    Attributes
    ----------
    places
        For each column of the table of traces, where its numbers are among those of a point. An entry of a state
        may have many, or none if this group's components lack it.
    size
        The numbers of a point.
    snapshot_rows
        How many rows of a run, below its header, they are worked out from.
    """

    def __init__(self, group: Group, keep: Sequence[str] = ()) -> None:
        self._group = group
        self._kept = keep
        slots = state_slots(group)
        self._slots = {name: slots.get(name, []) for name in self._kept if is_state(name)}
        self._formulas: dict[str, CompiledFunction[None]] = {}
        for name in self._kept:
            with located("trace"), located("keep"):
                if name == columns.LAMBDA_MIN:
                    require_dense(group.d, name)
                elif not is_state(name):
                    self._formulas[name] = _compiled(name, group.d)
                elif self._slots[name] and group.leap is not None:
                    raise InputError(f"a leap does not follow {name} from step to step; set leap = 0 to trace it")

        names = [columns.F, columns.GRAD_NORM, *(measure.label for measure in group.cells[0].measures), *self._kept]
        sizes = [sum(prod(slot.shape) for slot in self._slots[name]) if name in self._slots else 1 for name in names]
        ends = accumulate(sizes)
        self.places = {name: slice(end - size, end) for name, size, end in zip(names, sizes, ends, strict=True)}
        self.size = sum(sizes)
        state_ends = [slot.rows.stop - HEADER for slots in self._slots.values() for slot in slots]
        self.snapshot_rows = max([group.traced_rows, *state_ends])

    def identities(self) -> list[str]:
        """For each cell, a digest of what the kept names stand for, which the cell's own identity does not tell."""
        group = self._group
        # A cell's identity knows the entries of a state by their order, and not by their names.
        in_order = [slot for slots in group.layout.states for slot in slots.values()]
        states = [[(in_order.index(slot), slot.shape) for slot in slots] for slots in self._slots.values()]
        formulas = [graph_digest(formula.program.outputs) for formula in self._formulas.values()]
        common = digest([states, formulas])
        if columns.LAMBDA_MIN in self._kept:
            return [digest([common, curvature]) for curvature in curvature_identities(group)]
        return [common] * len(group.cells)

    def __call__(self, cells: np.ndarray, snapshots: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """A point for each snapshot."""
        group = self._group
        x = snapshots[:, : group.d]
        f, grad_norm, lambda_min = group.survey.measure(cells, x, curvature=columns.LAMBDA_MIN in self._kept).T
        found = [f, grad_norm, *(values for _, values in group.measured(cells, snapshots, steps))]
        for name in self._kept:
            if name in self._slots:
                for slot in self._slots[name]:
                    found.append(
                        from_rows(snapshots[:, slot.rows.start - HEADER : slot.rows.stop - HEADER], slot.dtype)
                    )
            elif name in self._formulas:
                formula = self._formulas[name]
                found.append(np.concatenate([formula(x[chunk])[0] for chunk in formula.chunks(len(x))]))
            else:
                found.append(lambda_min)
        return np.column_stack(found)
