"""The columns that the runs of each cell begin with.

Small ones are made once and kept. A large one, such as a full-matrix method's, is made whenever it is needed.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import ceil

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.components.component import Component, State
from saddlesim.components.nesting import leaves
from saddlesim.engine.header import LIMIT, STEPS
from saddlesim.engine.layout import Layout, types_of
from saddlesim.engine.leaps.rows import row
from saddlesim.engine.parameters import MOST_ROWS_KEPT, Parameters
from saddlesim.engine.step import first_state

type Start = tuple[np.ndarray, list[State]]  # x, and a state for each of `Cell.stateful`


def _begin_alike(a: Cell, b: Cell) -> bool:
    """Whether their components are shown the same first iterate."""
    return a.landscape is b.landscape and a.noise is b.noise and a.rotation is b.rotation and a.start is b.start


def _starts_of(cells: Iterable[Cell]) -> Iterator[Start]:
    """Neighbours in a sweep have most in common, so each cell takes over what it can from the one before."""
    previous = None
    states: dict[Component, State] = {}
    for cell in cells:
        if previous is None or not _begin_alike(cell, previous):
            x = cell.first_point()
            here, states = cell.iterate(x), {}
        stateful = cell.stateful
        states = {each: states[each] if each in states else first_state(each, here, x) for each in stateful}
        yield x, [states[each] for each in stateful]
        previous = cell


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
        self._made: dict[int, Start] = {}
        # A built-in's types are the same in all cells.
        users = [k for k, component in enumerate(cells[0].stateful) if not component.is_built_in()]
        with np.errstate(all="ignore"):
            self.examples = self._one_of_each_type(cells if users else cells[:1], users)

    def _one_of_each_type(self, cells: list[Cell], components: list[int]) -> list[list[State]]:
        examples: dict[Hashable, list[State]] = {}
        are_small: dict[Hashable, bool] = {}
        for index, (cell, start) in enumerate(zip(cells, _starts_of(cells), strict=True)):
            _, states = start
            types = tuple([tuple(types_of(cell.stateful[k], states[k]).items()) for k in components])
            if types not in examples:
                examples[types], are_small[types] = states, _is_small(start)
            if index == 0 or are_small[types]:
                self._made[index] = start
        return list(examples.values())

    def take(self, cells: Sequence[int]) -> Iterator[Start]:
        """These cells' starts. One that has been made already is handed over and forgotten."""
        made = [self._made.pop(cell, None) for cell in cells]
        others = _starts_of(self.cells[cell] for cell, start in zip(cells, made, strict=True) if start is None)
        return (start or next(others) for start in made)


class Templates:
    """For each cell, the column of a run that has not begun, without its streams."""

    def __init__(self, starts: Starts, layout: Layout, parameters: Parameters[Cell]) -> None:
        self._starts, self._layout, self._parameters = starts, layout, parameters
        self._table = self._made(range(len(self))) if layout.rows <= MOST_ROWS_KEPT else None

    def __len__(self) -> int:
        return len(self._starts.cells)

    def __getitem__(self, cell: int) -> np.ndarray:
        return np.concatenate([self.first_rows(cell), self._parameters.rows(np.array([cell]))[0]])

    @property
    def have_the_same_types(self) -> bool:
        """Whether the first states of all cells agree in their shapes and types."""
        return len(self._starts.examples) == 1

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
        for slot in self._layout.milestones:
            row(columns, slot)[:] = -1
        chosen = [self._starts.cells[index] for index in cells]
        columns[:, STEPS] = [-ceil(cell.optimizer.burn_in_samples()) for cell in chosen]
        columns[:, LIMIT] = [cell.max_steps for cell in chosen]
        with np.errstate(all="ignore"):
            self._layout.fill_each(columns, self._starts.take(cells))
        return columns
