"""A grid made ready to run: its cells grouped by kernel, and described in a table."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from saddlesim.components.binding import data_in, split
from saddlesim.components.blame import blamed
from saddlesim.components.component import Component
from saddlesim.engine.fingerprint import digest, fingerprints
from saddlesim.engine.group import Group
from saddlesim.errors import located
from saddlesim.formulas.deferred import Deferred
from saddlesim.scenario.cells import Entry
from saddlesim.scenario.grid import Grid


@dataclass
class Placed:
    """A group, with the positions of its cells in the grid."""

    group: Group
    positions: np.ndarray


def _identity(entry: Entry) -> int:
    """A number for a cell's labels and sweep point, which stays the same as the sweep grows."""
    point = sorted(
        (name, value if isinstance(value, bool | str) else float(value)) for name, value in entry.point.items()
    )
    return int.from_bytes(hashlib.blake2b(repr((entry.labels, point)).encode(), digest_size=8).digest()) >> 1


def _as_data(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist() if value.size <= 16 else f"an array with the digest {digest([value])}"
    if isinstance(value, list):
        return [_as_data(item) for item in value]
    return value if value is None or isinstance(value, int | float | str) else str(value)


def _settings(prefix: str, component: Component) -> dict[str, Any]:
    values = {key: getattr(component, key) for key in component.parameters if key not in ("d", "start")}
    return {f"{prefix}.name": component.name} | {f"{prefix}.{key}": _as_data(value) for key, value in values.items()}


def _columns(component: Component) -> dict[str, Any]:
    """Its single-valued parameters. A formula in t goes in a column of its own, so the rest stay numbers."""
    values = {f"{component.kind}.{key}": getattr(component, key) for key in component.parameters if key != "d"}
    return {
        key + "_formula" * isinstance(value, Deferred): _as_data(value)
        for key, value in values.items()
        if isinstance(value, int | float | str | Deferred)
    }


def _one_type(column: pd.Series) -> pd.Series:
    if column.dtype != object:
        return column
    if all(isinstance(value, bool) for value in column.dropna()):
        return column.astype("boolean")
    return column.map(str, na_action="ignore")


class Plan:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.scenario, self.entries = grid, grid.scenario, grid.entries
        self.ids = np.array([_identity(entry) for entry in self.entries])
        shapes, shape_of = defaultdict(list), cache(lambda component: split(component, []))
        for position, entry in enumerate(self.entries):
            cell = entry.cell
            components = map(shape_of, cell.components)
            shapes[*components, cell.rotation is None, split(cell.scatter, [])].append(position)
        self.groups: list[Placed] = []
        self._fingerprints: dict[int, str] = {}
        for positions in shapes.values():
            with located(self.entries[positions[0]]), blamed():
                group = Group([self.entries[position].cell for position in positions], self.scenario.seed)
                group.survey.mapping(curvature=True)  # a fault in the Hessian must show before the runs
                self._fingerprints.update(zip(positions, fingerprints(group), strict=True))
            self.groups.append(Placed(group, np.array(positions)))
        self._settings = cache(_settings)
        self.marks = cache(self.scenario.trace.marks if self.scenario.trace else lambda _: np.empty(0))

    def _definition(self, position: int) -> str:
        """All that decides a cell's rows, apart from max_steps."""
        entry = self.entries[position]
        cell = entry.cell
        definition = {"seed": self.scenario.seed, "d": cell.d, "start": _as_data(cell.start), "rotate": entry.rotate}
        definition |= {"start.random": cell.scatter.random, "start.size": cell.scatter.size} if cell.scatter else {}
        for component in filter(None, (cell.landscape, cell.noise, cell.optimizer, cell.stop)):
            definition |= self._settings(component.kind, component)
        for kind, components in (("milestone", cell.milestones), ("measure", cell.measures)):
            for component in components:
                definition |= self._settings(f"{kind}.{component.label}", component)
        return json.dumps(definition | {"code": self._fingerprints[position]})

    @cached_property
    def cells(self) -> pd.DataFrame:
        """One row for each cell, indexed by its identity."""
        columns = cache(_columns)
        unused, rows = dict.fromkeys(self.grid.sweep, np.nan), []
        for position, entry in enumerate(self.entries):
            cell = entry.cell
            row = {
                **entry.labels,
                **unused,
                **entry.point,
                "d": cell.d,
                "runs": entry.runs,
                "max_steps": int(cell.max_steps),
            }
            row |= {} if entry.f_star is None else {"f_star": entry.f_star}
            for component in filter(None, (cell.landscape, cell.noise, cell.optimizer, cell.stop)):
                row |= columns(component)
            rows.append(row | {"method": cell.optimizer.name, "definition": self._definition(position)})
        table = pd.DataFrame(rows, index=pd.Index(self.ids, name="cell"))
        return table.assign(**{name: _one_type(table[name]) for name in table if table[name].dtype == object})

    @cached_property
    def variants(self) -> np.ndarray:
        """For each cell, untraced and traced: what a saved state must match to be continued."""
        variants = []
        for entry, definition in zip(self.entries, self.cells["definition"], strict=True):
            data = data_in(entry.cell.measures)
            marks = self.marks(entry.cell.max_steps)
            variants.append([int(digest([definition, *data, *extra]), 16) >> 1 for extra in ([], [marks])])
        return np.array(variants)
