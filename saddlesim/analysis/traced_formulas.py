"""Formulas in what a trace holds, such as "f - f_star", "x1^2" and "sqrt(optimizer.v[2])"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saddlesim.analysis.samples import value_of
from saddlesim.errors import InputError, unknown
from saddlesim.formulas.operations import CONSTANTS
from saddlesim.formulas.parsing import parse
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# A name, perhaps with an entry in brackets. Quoted words match too, so that nothing inside them does.
_NAME = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])(?P<name>[^\W\d][\w.]*)(?:\s*\[\s*(?P<entry>\d+)\s*\])?""")
_COORDINATE = re.compile(r"x(\d+)")


class _Use(NamedTuple):
    column: str
    entry: int | None = None  # from 1


class TracedFormula:
    """A formula in traced quantities and the cells' columns. One in a whole vector has a value for each entry.

    Attributes
    ----------
    columns
        The traced quantities that it uses.
    """

    def __init__(self, tables: Tables, formula: str) -> None:
        kept = (tables.scenario["trace"] or {}).get("keep", [])
        self._traced = [columns.STEP, columns.F, columns.GRAD_NORM, *tables.measures, *kept]
        self._uses: dict[str, _Use] = {}
        if formula in self._traced:  # a label or a kept formula, which need not be a name
            self._text, self._uses = formula, {formula: _Use(formula)}
        else:
            self._text = _NAME.sub(self._with_plain_name, formula)
            for name in parse(self._text).names - self._uses.keys():
                if name not in tables.cells and name not in CONSTANTS:
                    raise self._not_traced(name, tables)
        self.columns = {use.column for use in self._uses.values()}

    def _with_plain_name(self, found: re.Match[str]) -> str:
        name, entry = found["name"], found["entry"]
        if name not in self._traced and columns.X in self._traced and (coordinate := _COORDINATE.fullmatch(name or "")):
            name, entry = columns.X, coordinate[1]
        if name not in self._traced:
            return found[0]
        plain = name if entry is None else f"{name}_entry_{entry}"
        self._uses[plain] = _Use(name, None if entry is None else int(entry))
        return plain

    def _not_traced(self, name: str, tables: Tables) -> InputError:
        if name in (columns.LAMBDA_MIN, columns.X) or _COORDINATE.fullmatch(name):
            return InputError(f"{name} is not traced; add it to the trace's keep")
        return unknown("traced quantity", name, [*self._traced, *tables.cells])

    def values(self, traces: Mapping[str, np.ndarray], cell: Mapping[str, np.ndarray]) -> np.ndarray:
        """By run, step and entry, as the `traces` of one cell are."""
        variables = {}
        for plain, (column, entry) in self._uses.items():
            size = traces[column].shape[2]
            if size == 0:  # this cell's component has no such state
                variables[plain] = np.full((*traces[column].shape[:2], 1), np.nan)
            elif entry is None:
                variables[plain] = traces[column]
            elif 1 <= entry <= size:
                variables[plain] = traces[column][:, :, entry - 1 : entry]
            else:
                raise InputError(f"{column} has no entry {entry}, only 1 to {size}")
        if len({values.shape[2] for values in variables.values()} - {1}) > 1:
            raise InputError(f"{' and '.join(sorted(self.columns))} differ in size; choose entries, as in x[1]")
        return value_of(self._text, {**cell, **variables})
