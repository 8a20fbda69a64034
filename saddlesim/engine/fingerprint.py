"""A digest of a cell's maths and data, so that saved runs are never mixed with another method's."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from saddlesim.components.binding import data_in
from saddlesim.components.cell import Cell
from saddlesim.engine.group import Group
from saddlesim.engine.header import HEADER
from saddlesim.engine.step import record_burn_in
from saddlesim.errors import InputError
from saddlesim.tracing.render import render


def digest(parts: Iterable[Any]) -> str:
    """Floats count to 9 digits: another processor may round what `prepare` derives differently."""
    hasher = hashlib.blake2b(digest_size=8)
    for part in parts:
        if isinstance(part, np.ndarray):
            fractions, exponents = np.frexp(part)
            hasher.update((np.ldexp(np.round(fractions * 2**30), exponents - 30) + 0.0).tobytes())
        else:
            hasher.update((f"{part:.9g};" if isinstance(part, float) else f"{part};").encode())
    return hasher.hexdigest()


def _code(cell: Cell, seed: int) -> str:
    alone = Group([cell], seed)
    programs = [alone.program(), alone.survey.mapping(curvature=False).program]
    programs += [alone.program(record_burn_in)] if cell.optimizer.defines("absorb") else []
    traced = [part for p in programs for part in (render(p, 1, fixed_sizes=True)[0], *p.constants)]
    # A measure's `result` is not traced, so it is tried on made-up states, at steps that are no budget.
    states = np.sqrt(np.linspace(0.1, 0.9, 3 * alone.traced_rows)).reshape(3, -1)
    return digest([*traced, *dict(alone.measured(np.zeros(3, int), states, np.array([2.5, 30.5, 4e4 + 0.5]))).values()])


def fingerprints(group: Group) -> list[str]:
    """One for each cell. It covers helper functions and globals, since it comes from the trace.

    It depends neither on the other cells nor on max_steps.
    """
    first = group.cells[0]
    code = _code(first, group.seed)
    own = [part.name for part in first.components if not part.is_built_in()]
    if own and _code(first, group.seed) != code:
        raise InputError(
            f"{' or '.join(own)} does something else at each call, but is called only once, to be compiled; "
            "draw random numbers from the stream that it is given, and keep its memory in initial_state"
        )
    known: dict[int, str] = {}

    def of(part: Any) -> str:
        if id(part) not in known:
            known[id(part)] = digest(data_in(part))
        return known[id(part)]

    return [
        digest(
            [
                code,
                state[HEADER : group.state_rows],
                *map(of, (c.scatter, c.landscape, c.noise, c.optimizer, c.stop, *c.milestones)),
            ]
        )
        for c, state in zip(group.cells, group.templates, strict=True)
    ]
