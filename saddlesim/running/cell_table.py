"""The table of cells: each one's number, its parameters, and its identity."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from saddlesim.components.cell import Cell
from saddlesim.components.component import Component
from saddlesim.components.sharing import map_distinct
from saddlesim.engine.identity import digest
from saddlesim.formulas.deferred import Deferred
from saddlesim.scenario.cells import Entry
from saddlesim.scenario.grid import Grid
from saddlesim.storage import columns

_LARGEST_WRITTEN_ARRAY = 16
_SINGLE_VALUES = (float, int, str)
_MISSING = float("nan")  # this very object marks a cell that has no value in a column


def cell_id(entry: Entry) -> int:
    """A number for a cell's labels and sweep point, which stays the same as the sweep grows."""
    point = [(name, value if isinstance(value, bool | str) else float(value)) for name, value in entry.point.items()]
    text = repr((entry.labels, sorted(point)))
    unsigned = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
    return unsigned >> 1  # to fit a signed 64-bit column


def cell_table(grid: Grid, ids: np.ndarray, identities: Mapping[int, str]) -> pd.DataFrame:
    """One row for each of the grid's cells, given their numbers and, by position, their identities."""
    found: dict[str, list[object]] = defaultdict(lambda: [np.nan] * len(grid.entries))
    first = 0
    # The cells of one choice of components have the same keys, and agree on most of the values.
    for _, of_choice in groupby(grid.entries, key=_choice_of):
        entries = list(of_choice)
        positions = range(first, first + len(entries))
        own_columns = _columns_of(grid, entries, [identities[position] for position in positions])
        for name in sorted(own_columns, key=lambda name: _first_filled(own_columns[name])):
            found[name][positions.start : positions.stop] = own_columns[name]
        first = positions.stop
    table = pd.DataFrame(dict(found), index=pd.Index(ids, name=columns.CELL))
    for name in table:
        if table[name].dtype == object:
            table[name] = _of_one_type(table[name])
    return table


def _choice_of(entry: Entry) -> object:
    return entry.labels, list(map(type, entry.cell.components))  # a user's `resolve` may give another class


def _first_filled(values: list[object]) -> int:
    """A column that a choice's first cells lack comes after those that they have."""
    return next(row for row, value in enumerate(values) if value is not _MISSING)


def _columns_of(grid: Grid, entries: list[Entry], identities: list[str]) -> dict[str, list[object]]:
    """For the cells of one choice of components. Each column has a value in some cell, or is a sweep variable."""
    cells = [entry.cell for entry in entries]
    found: dict[str, list[object]] = {name: [label] * len(cells) for name, label in entries[0].labels.items()}
    for name in grid.sweep:
        found[name] = [entry.point.get(name, np.nan) for entry in entries]
    found[columns.D] = [cell.d for cell in cells]
    found[columns.RUNS] = [entry.runs for entry in entries]
    found[columns.MAX_STEPS] = [cell.budget for cell in cells]
    found[columns.LEAP] = [_leap_of(cell) for cell in cells]
    if any(entry.f_star is not None for entry in entries):
        found[columns.F_STAR] = [_MISSING if entry.f_star is None else entry.f_star for entry in entries]
    for copies in zip(*map(_main_components, cells), strict=True):
        found |= _parameter_columns(copies)
    found[columns.METHOD] = [cell.optimizer.name for cell in cells]
    found[columns.DEFINITION] = list(_definitions(entries, grid.scenario.seed))
    found[columns.IDENTITY] = list(identities)
    return found


def _leap_of(cell: Cell) -> float:
    return 0.0 if cell.leap is None else cell.leap.error


def _main_components(cell: Cell) -> list[Component]:
    """Those of which a cell has at most one, so that their kind is enough to name them."""
    return [component for component in (cell.landscape, cell.noise, cell.optimizer, cell.stop) if component is not None]


def _parameter_columns(copies: Sequence[Component]) -> dict[str, list[object]]:
    """The single-valued parameters of each cell's copy of a component.

    A formula in t goes in a column of its own, so the rest stay numbers.
    """
    kind = copies[0].kind
    found: dict[str, list[object]] = {}
    for name in copies[0].parameters:
        values = [getattr(each, name) for each in copies]
        types = set(map(type, values))
        if name != "d" and any(issubclass(each, _SINGLE_VALUES) for each in types):
            found[columns.parameter(kind, name)] = [v if isinstance(v, _SINGLE_VALUES) else _MISSING for v in values]
        if Deferred in types:
            found[columns.parameter_formula(kind, name)] = map_distinct(_as_formula, values)
    return found


def _as_formula(value: object) -> object:
    return str(value) if isinstance(value, Deferred) else _MISSING


def _of_one_type(column: pd.Series) -> pd.Series:
    """Parquet cannot hold a column of mixed types, so it becomes booleans or text."""
    if all(isinstance(value, bool) for value in column.dropna()):
        return column.astype("boolean")
    return column.map(str, na_action="ignore")


def _definitions(entries: list[Entry], seed: int) -> list[str]:
    """The settings of each cell of one choice as flat JSON, so that a message can say which has changed."""
    cells = [entry.cell for entry in entries]
    members = [
        _members("seed", [seed] * len(cells)),
        _members("d", [cell.d for cell in cells]),
        _members("start", [cell.start for cell in cells]),
        _members("rotate", [entry.rotate for entry in entries]),
    ]
    if any(cell.leap is not None for cell in cells):
        members.append(_members("leap", list(map(_leap_of, cells))))
    if scatters := [cell.scatter for cell in cells if cell.scatter is not None]:
        members.append(_members("start.random", [scatter.random for scatter in scatters]))
        members.append(_members("start.size", [scatter.size for scatter in scatters]))
    for copies in zip(*map(_main_components, cells), strict=True):
        members.append(_settings(copies[0].kind, copies))
    # By number, since a new label is no change.
    for number, copies in enumerate(zip(*(cell.milestones for cell in cells), strict=True), 1):
        members.append(_settings(f"milestone.{number}", copies))
    for number, copies in enumerate(zip(*(cell.measures for cell in cells), strict=True), 1):
        members.append(_settings(f"measure.{number}", copies))
    return ["{" + ", ".join(of_cell) + "}" for of_cell in zip(*members, strict=True)]


def _settings(prefix: str, copies: Sequence[Component]) -> list[str]:
    """The name and the parameters of each cell's copy of one component."""
    distinct = list(dict.fromkeys(copies))
    names = [name for name in copies[0].parameters if name not in ("d", "start")]  # the cell's own stand for these
    name_key = "name" if copies[0].is_built_in() else "class"  # a user's class may be renamed freely
    members = [_members(f"{prefix}.{name_key}", [each.name for each in distinct])]
    members += [_members(f"{prefix}.{name}", [getattr(each, name) for each in distinct]) for name in names]
    texts = dict(zip(distinct, map(", ".join, zip(*members, strict=True)), strict=True))
    return [texts[each] for each in copies]


def _members(key: str, values: Sequence[object]) -> list[str]:
    """`"key": value` for each of the values."""
    quoted = json.dumps(key)
    return map_distinct(lambda value: f"{quoted}: {json.dumps(_as_json(value))}", values)


def _as_json(value: object) -> object:
    if value is None or isinstance(value, _SINGLE_VALUES):
        return value
    if isinstance(value, np.ndarray):
        if value.size > _LARGEST_WRITTEN_ARRAY:
            return f"an array with the digest {digest([value])[:16]}"
        return value.tolist()
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return str(value)
