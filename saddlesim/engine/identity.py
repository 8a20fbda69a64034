"""A cell's identity: a digest that changes whenever its rows would.

It covers the graphs of all that is computed for a run, the exact numbers that those graphs read, the first state,
the measures' `result`, the seed and `NUMERICS`. So helper functions and globals count, while names, labels and
unused attributes do not. Nor do `runs`, `max_steps` and the trace, which only say how much of a cell is wanted.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from saddlesim.arrays import Real
from saddlesim.compiler.graph import in_order
from saddlesim.compiler.operations.draws import Draw
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.passes.identity import graph_digest, parameters_read
from saddlesim.compiler.program import Program
from saddlesim.components.binding import data_across
from saddlesim.components.measure import Measure
from saddlesim.components.sharing import map_distinct
from saddlesim.engine.group import Group
from saddlesim.engine.header import HEADER, STEPS
from saddlesim.engine.measure_results import Trial
from saddlesim.engine.step import first_states
from saddlesim.errors import InputError
from saddlesim.numerics import NUMERICS


def digest(parts: Iterable[object]) -> str:
    """Of the exact bits of arrays and bytes, and of anything else by its `repr`."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hasher.update(np.ascontiguousarray(part).data)
        else:
            hasher.update(part if isinstance(part, bytes) else repr(part).encode())
        hasher.update(b";")
    return hasher.hexdigest()[:32]


def _program_digest(program: Program) -> str:
    stored_in = [*program.before_exit, *program.at_exit, *program.after_exit]
    return digest([graph_digest(program.outputs), stored_in])


def _indices_read(program: Program) -> list[int]:
    """Which values a program reads, among the `data_across` of what it was recorded for."""
    indices = {slot: index for index, slot in enumerate(program.allocator.parameters)}
    return [indices[slot] for slot in parameters_read(program.outputs) if isinstance(slot, Slot)]


def _draws(program: Program) -> bool:
    return any(isinstance(node.operation, Draw) for node in in_order(program.outputs))


def _as_if_alone(group: Group) -> Group:
    """A group whose programs are those that the first cell would have by itself.

    Other cells change them only by differing in an array, which is then not shared, or in the types of a state.
    """
    shares_every_array = all(slot.shared for slot in group.programs.step.allocator.parameters if slot.shape)
    if shares_every_array and group.templates.have_the_same_types:
        return group
    return Group(group.cells[:1], group.seed)


def _refuse_a_changing_step(alone: Group) -> None:
    users = [component.name for component in alone.cells[0].components if not component.is_built_in()]
    if users and _program_digest(alone.record().step) != _program_digest(alone.programs.step):
        raise InputError(
            f"{' or '.join(users)} does something else at each call, but is called only once, to be compiled; "
            "draw random numbers from the stream that it is given, and keep its memory in initial_state"
        )


class _Identities:
    """What the identities of a group's cells have in common. The cells share most components, and so their digests."""

    def __init__(self, group: Group) -> None:
        self._group = group
        alone = _as_if_alone(group)
        _refuse_a_changing_step(alone)
        cell = alone.cells[0]
        of_cell = [alone.programs.step]
        if alone.programs.burn_in is not None:
            of_cell.append(alone.programs.burn_in)
        if alone.leap is not None:
            of_cell.append(alone.leap)
        if cell.scatter is not None:
            of_cell.append(alone.random_starts.program)
        survey = alone.survey.function(alone.reports_curvature).program

        seed = group.seed if any(map(_draws, of_cell)) else None
        self._code = digest([NUMERICS, seed, cell.stop is None, *map(_program_digest, [*of_cell, survey])])
        self._read_of_cell = [index for program in of_cell for index in _indices_read(program)]
        self._read_by_survey = _indices_read(survey)
        self._first_states = first_states(cell, cell.first_iterate().x)
        self._slots = alone.layout.states
        self._results: dict[int, str] = {}

    def _data_read(self) -> list[list[str]]:
        """For each value that the programs read, its exact text in every cell."""
        cells = self._group.cells
        of_cell = data_across(cells)
        of_survey = data_across([(cell.landscape, cell.rotation) for cell in cells])
        data = [of_cell[k] for k in self._read_of_cell] + [of_survey[k] for k in self._read_by_survey]
        return [map_distinct(_exact_text, values) for values in data]

    def _result_of(self, k: int, measure: Measure) -> str:
        if id(measure) not in self._results:
            self._results[id(measure)] = digest(Trial(measure, self._first_states[k], self._slots[k]).version())
        return self._results[id(measure)]

    def of_every_cell(self) -> list[str]:
        found = []
        for index, (cell, *data) in enumerate(zip(self._group.cells, *self._data_read(), strict=True)):
            data_as_list = f"[{', '.join(data)}]".encode()
            results = [self._result_of(k, measure) for k, measure in enumerate(cell.measures)]
            first = self._group.first_rows(index)
            found.append(digest([self._code, data_as_list, results, float(first[STEPS]), first[HEADER:]]))
        return found


def _exact_text(value: Real) -> str:
    return repr(float(value) if isinstance(value, float) else digest([value]))


def identities(group: Group) -> list[str]:
    """One for each of a group's cells. None depends on the other cells."""
    return _Identities(group).of_every_cell()


def curvature_identities(group: Group) -> list[str]:
    """For each cell, a digest of all that decides lambda_min at a point. On large data its identity leaves that out."""
    survey = _as_if_alone(group).survey.function(curvature=True).program
    code = _program_digest(survey)
    data = data_across([(cell.landscape, cell.rotation) for cell in group.cells])
    read = [map_distinct(_exact_text, data[k]) for k in _indices_read(survey)]
    return [digest([code, *(texts[cell] for texts in read)]) for cell in range(len(group.cells))]
