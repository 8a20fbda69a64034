"""The columns that the runs of each cell begin with.

Small ones are made once and kept. A large one, such as a full-matrix method's, is made whenever it is needed.
"""

from collections.abc import Hashable
from math import ceil

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.components.component import State
from saddlesim.components.nesting import leaves
from saddlesim.engine.header import LIMIT, STEPS
from saddlesim.engine.layout import Layout, types_of
from saddlesim.engine.parameters import MOST_ROWS_KEPT, Parameters
from saddlesim.engine.step import first_states

type Start = tuple[np.ndarray, list[State]]  # x, and a state for each of `Cell.stateful`


def _start_of(cell: Cell) -> Start:
    x = cell.first_point()
    with np.errstate(all="ignore"):
        return x, first_states(cell, x)


def _is_small(start: Start) -> bool:
    x, states = start
    return len(x) + sum(np.size(leaf) for leaf in leaves(states).values()) <= MOST_ROWS_KEPT


class Starts:
    """Each cell's first x and first states.

    Attributes
    ----------
    examples
        The first cell's states, and then one cell's for each other set of types that occurs.
    """

    def __init__(self, cells: list[Cell]) -> None:
        self.cells = cells
        self._made = {0: _start_of(cells[0])}
        self.examples = [self._made[0][1]]
        # A built-in's types are the same in all cells.
        users = [k for k, component in enumerate(cells[0].stateful) if not component.is_built_in()]
        if users:
            self.examples = self._one_of_each_type(users)

    def _one_of_each_type(self, components: list[int]) -> list[list[State]]:
        examples: dict[Hashable, list[State]] = {}
        for index, cell in enumerate(self.cells):
            start = self.take(index)
            _, states = start
            types = tuple(tuple(types_of(cell.stateful[k], states[k]).items()) for k in components)
            examples.setdefault(types, states)
            if _is_small(start):
                self._made[index] = start
        return list(examples.values())

    def take(self, cell: int) -> Start:
        """One cell's start. If it has been made already, it is handed over and forgotten."""
        return self._made.pop(cell, None) or _start_of(self.cells[cell])


class Templates:
    """For each cell, the column of a run that has not begun, without its streams."""

    def __init__(self, starts: Starts, layout: Layout, parameters: Parameters[Cell]) -> None:
        self._starts, self._layout, self._parameters = starts, layout, parameters
        self._table = self._made(range(len(self))) if layout.rows <= MOST_ROWS_KEPT else None

    def __len__(self) -> int:
        return len(self._starts.cells)

    def __getitem__(self, cell: int) -> np.ndarray:
        return np.concatenate([self.first_rows(cell), self._parameters.rows(np.array([cell]))[0]])

    def first_rows(self, cell: int) -> np.ndarray:
        """The header and the state of one cell's column."""
        return self._made([cell])[0] if self._table is None else self._table[cell]

    def first_rows_of(self, cells: np.ndarray) -> np.ndarray:
        """`first_rows` for each of these cells, as a new matrix."""
        if self._table is not None:
            return self._table[cells]
        distinct, repeated = np.unique(cells, return_inverse=True)
        return self._made(distinct.tolist())[repeated]

    def _made(self, cells: range | list[int]) -> np.ndarray:
        columns = np.zeros((len(cells), self._layout.rows))
        columns[:, [slot.offset for slot in self._layout.milestones]] = -1
        for column, index in zip(columns, cells, strict=True):
            cell = self._starts.cells[index]
            column[STEPS] -= ceil(cell.optimizer.burn_in_samples())
            column[LIMIT] = cell.max_steps
            self._layout.fill(column, *self._starts.take(index))
        return columns
