"""The table of cells: each one's number, its parameters, and its identity."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from saddlesim.components.cell import Cell
from saddlesim.components.component import Component
from saddlesim.engine.identity import digest
from saddlesim.formulas.deferred import Deferred
from saddlesim.scenario.cells import Entry
from saddlesim.scenario.grid import Grid
from saddlesim.storage import columns

_LARGEST_WRITTEN_ARRAY = 16


def cell_id(entry: Entry) -> int:
    """A number for a cell's labels and sweep point, which stays the same as the sweep grows."""
    point = [(name, value if isinstance(value, bool | str) else float(value)) for name, value in entry.point.items()]
    text = repr((entry.labels, sorted(point)))
    unsigned = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
    return unsigned >> 1  # to fit a signed 64-bit column


def cell_table(grid: Grid, ids: np.ndarray, identities: Mapping[int, str]) -> pd.DataFrame:
    """One row for each of the grid's cells, given their numbers and, by position, their identities."""
    # Many cells share each component.
    parameters_of = cache(_parameter_columns)
    definitions = _Definitions(grid.scenario.seed)
    unused = dict.fromkeys(grid.sweep, np.nan)
    rows = []
    for position, entry in enumerate(grid.entries):
        cell = entry.cell
        row: dict[str, object] = {**entry.labels, **unused, **entry.point}
        row |= {columns.D: cell.d, columns.RUNS: entry.runs, columns.MAX_STEPS: int(cell.max_steps)}
        if entry.f_star is not None:
            row[columns.F_STAR] = entry.f_star
        for component in _main_components(cell):
            row |= parameters_of(component)
        row[columns.METHOD] = cell.optimizer.name
        row[columns.DEFINITION] = definitions.of(entry)
        row[columns.IDENTITY] = identities[position]
        rows.append(row)
    table = pd.DataFrame(rows, index=pd.Index(ids, name=columns.CELL))
    for name in table:
        if table[name].dtype == object:
            table[name] = _of_one_type(table[name])
    return table


def _main_components(cell: Cell) -> list[Component]:
    """Those of which a cell has at most one, so that their kind is enough to name them."""
    return [component for component in (cell.landscape, cell.noise, cell.optimizer, cell.stop) if component is not None]


def _parameter_columns(component: Component) -> dict[str, object]:
    """Its single-valued parameters. A formula in t goes in a column of its own, so the rest stay numbers."""
    found: dict[str, object] = {}
    for name in component.parameters:
        value = getattr(component, name)
        if isinstance(value, Deferred):
            found[columns.parameter_formula(component.kind, name)] = str(value)
        elif isinstance(value, int | float | str) and name != "d":
            found[columns.parameter(component.kind, name)] = value
    return found


def _of_one_type(column: pd.Series) -> pd.Series:
    """Parquet cannot hold a column of mixed types, so it becomes booleans or text."""
    if all(isinstance(value, bool) for value in column.dropna()):
        return column.astype("boolean")
    return column.map(str, na_action="ignore")


class _Definitions:
    """Writes down a cell's settings as flat JSON, so that a message can say which has changed."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._settings = cache(_settings)

    def of(self, entry: Entry) -> str:
        cell = entry.cell
        definition = {"seed": self._seed, "d": cell.d, "start": _as_json(cell.start), "rotate": entry.rotate}
        if cell.scatter is not None:
            definition |= {"start.random": cell.scatter.random, "start.size": cell.scatter.size}
        for component in _main_components(cell):
            definition |= self._settings(component.kind, component)
        for milestone in cell.milestones:
            definition |= self._settings(f"milestone.{milestone.label}", milestone)
        for measure in cell.measures:
            definition |= self._settings(f"measure.{measure.label}", measure)
        return json.dumps(definition)


def _settings(prefix: str, component: Component) -> dict[str, object]:
    settings: dict[str, object] = {f"{prefix}.name": component.name}
    for name in component.parameters:
        if name not in ("d", "start"):  # the cell's own stand for these
            settings[f"{prefix}.{name}"] = _as_json(getattr(component, name))
    return settings


def _as_json(value: object) -> object:
    if isinstance(value, np.ndarray):
        if value.size > _LARGEST_WRITTEN_ARRAY:
            return f"an array with the digest {digest([value])[:16]}"
        return value.tolist()
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if value is None or isinstance(value, int | float | str):
        return value
    return str(value)
