"""Finds the numbers that a condition asks for and that no cell has, such as one copied from a rounded table."""

import ast
from collections.abc import Iterable, Iterator

from saddlesim.analysis.samples import select
from saddlesim.formulas.parsing import parse
from saddlesim.notes import note
from saddlesim.storage.tables import Tables


def _sought(condition: str) -> Iterator[tuple[str, float]]:
    """Each name with a number that the condition tests it for, as in `eta == 0.1` and `eta not in [0.1, 1]`."""
    for node in ast.walk(parse(condition).tree):
        match node:
            case ast.Compare(ast.Name(name), [ast.In() | ast.NotIn()], [ast.List(values) | ast.Tuple(values)]):
                pass
            case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [value]) | ast.Compare(
                value, [ast.Eq() | ast.NotEq()], [ast.Name(name)]
            ):
                values = [value]
            case _:
                continue
        for value in values:
            match value:
                case ast.Constant(int(number) | float(number)):
                    yield name, number
                case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                    yield name, -number


def note_absent_values(tables: Tables, conditions: Iterable[str]) -> None:
    """Tell the user of each such number, with the nearest one that was run, in full."""
    for condition in conditions:
        for name, number in _sought(condition):
            if name not in tables.cells or tables.cells[name].dtype.kind not in "fi":
                continue
            run = tables.cells[name].dropna().unique()
            if len(run) and len(select(tables, [f"{name} == {number!r}"], undecided=False)) == 0:
                nearest = run[abs(run - number).argmin()].item()
                note(f"where: no cell has {name} = {number!r}; the nearest value is {nearest!r}")
