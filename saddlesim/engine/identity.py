"""A digest of a cell's maths and data, so that saved runs are never mixed with another method's."""

import hashlib
from collections.abc import Iterable

import numpy as np

from saddlesim.compiler.passes.identity import graph_digest
from saddlesim.compiler.program import Program
from saddlesim.components.binding import data_in
from saddlesim.engine.group import Group
from saddlesim.engine.header import HEADER
from saddlesim.errors import InputError

_KEPT_BITS = 30  # about 9 digits


def digest(parts: Iterable[object]) -> str:
    """Floats count to 9 digits: another processor may round what `prepare` derives differently."""
    hasher = hashlib.blake2b(digest_size=8)
    for part in parts:
        if isinstance(part, np.ndarray):
            fractions, exponents = np.frexp(part)
            hasher.update((np.ldexp(np.round(fractions * 2**_KEPT_BITS), exponents - _KEPT_BITS) + 0.0).tobytes())
        else:
            hasher.update((f"{part:.9g};" if isinstance(part, float) else f"{part};").encode())
    return hasher.hexdigest()


def _program_digest(program: Program) -> str:
    return graph_digest(program.outputs)


def _measures_on_made_up_states(group: Group) -> list[np.ndarray]:
    """A measure's `result` is not traced, so it is told apart by its values. Half steps never equal max_steps."""
    rows = np.sqrt(np.linspace(0.1, 0.9, 3 * group.traced_rows)).reshape(3, -1)
    return [values for _, values in group.measured(np.zeros(3, int), rows, np.array([2.5, 30.5, 4e4 + 0.5]))]


def _code(group: Group) -> str:
    # Which arrays are shared depends on the other cells, so the first is recorded alone.
    alone = group if len(group.cells) == 1 else Group(group.cells[:1], group.seed)
    programs = [alone.programs.step, alone.survey.function(curvature=True).program]
    if alone.programs.burn_in is not None:
        programs.append(alone.programs.burn_in)
    own = [component.name for component in alone.cells[0].components if not component.is_built_in()]
    if own and _program_digest(alone.record().step) != _program_digest(alone.programs.step):
        raise InputError(
            f"{' or '.join(own)} does something else at each call, but is called only once, to be compiled; "
            "draw random numbers from the stream that it is given, and keep its memory in initial_state"
        )
    return digest([*map(_program_digest, programs), *_measures_on_made_up_states(alone)])


def fingerprints(group: Group) -> list[str]:
    """One for each cell. It covers helper functions and globals, since it comes from the graph.

    It depends neither on the other cells nor on max_steps.
    """
    code = _code(group)
    known: dict[int, str] = {}  # cells share most of their components

    def data_digest(part: object) -> str:
        if id(part) not in known:
            known[id(part)] = digest(data_in(part))
        return known[id(part)]

    found = []
    for cell, column in zip(group.cells, group.templates, strict=True):
        parts = (cell.scatter, cell.landscape, cell.noise, cell.optimizer, cell.stop, *cell.milestones)
        found.append(digest([code, column[HEADER : group.state_rows], *map(data_digest, parts)]))
    return found
