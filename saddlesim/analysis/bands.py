"""Traces over runs: quantile bands, and whole paths."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from saddlesim.analysis.censored import quantile
from saddlesim.errors import InputError, unknown
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.operations import CONSTANTS
from saddlesim.formulas.parsing import parse
from saddlesim.storage.tables import Tables


def _traces_of(tables: Tables, position: int, names: Iterable[str]) -> dict[str, list[np.ndarray]]:
    """Lists by run. They are empty while the cell lacks runs."""
    if tables.traces is None:
        return {name: [] for name in names}
    chosen = (tables.traces["cell"].to_numpy() == tables.cells.index[position]) & tables.complete[position]
    table = tables.traces.select(list(names)).take(np.flatnonzero(chosen))
    return {name: list(table[name].to_numpy()) for name in table.column_names}


def require_trace(tables: Tables) -> None:
    if tables.scenario["trace"] is None and tables.traces is None:
        raise InputError("this needs a trace; add a [trace] table to the scenario")


def traced_names(tables: Tables, formula: str) -> list[str]:
    require_trace(tables)
    traced = ["step", "f", "grad_norm", *tables.measures]
    for name in () if formula in traced else parse(formula).names:
        if name not in (*traced, *tables.cells, *CONSTANTS):
            raise unknown("traced quantity", name, [*traced, *tables.cells])
    return [
        name for name in traced if name in ("step", formula) or (formula not in traced and name in parse(formula).names)
    ]


def band(tables: Tables, position: int, formula: str, shares: Iterable[float]) -> tuple[np.ndarray, list[np.ndarray]]:
    """One cell's steps, and the quantiles of a formula over its traced runs at each."""
    columns = {
        name: np.array(lists) for name, lists in _traces_of(tables, position, traced_names(tables, formula)).items()
    }
    if not len(columns["step"]):
        return np.empty(0), [np.empty(0) for _ in shares]
    values = columns[formula] if formula in columns else evaluate(formula, {**tables.cells.iloc[position], **columns})
    ordered = np.sort(np.broadcast_to(values, columns["step"].shape).T)
    return columns["step"][0], [quantile(ordered, share) for share in shares]


def paths(tables: Tables, position: int) -> tuple[np.ndarray, np.ndarray]:
    """One cell's steps, and its positions by run, step and coordinate."""
    require_trace(tables)
    lists, d = _traces_of(tables, position, ["step", "x"]), tables.cells["d"].iloc[position]
    steps = lists["step"][0] if lists["step"] else np.empty(0)
    whole = [x for x in lists["x"] if len(x)]
    return steps, np.reshape(whole, (len(whole), len(steps), d))


def with_keys(tables: Tables, position: int, columns: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame({**tables.cells.iloc[position][tables.keys], **columns})


def band_table(tables: Tables, formula: str, shares: Iterable[float]) -> pd.DataFrame:
    shares, parts = list(shares), []
    for position in range(len(tables.cells)):
        steps, quantiles = band(tables, position, formula, shares)
        named = {
            "median" if share == 0.5 else f"q{100 * share:g}": q for share, q in zip(shares, quantiles, strict=True)
        }
        parts.append(with_keys(tables, position, {"step": steps.astype(int), **named}))
    return pd.concat(parts, ignore_index=True)


def path_table(tables: Tables) -> pd.DataFrame:
    parts = []
    for position in range(len(tables.cells)):
        steps, x = paths(tables, position)
        columns = {"run": np.repeat(np.arange(len(x)), len(steps)), "step": np.tile(steps, len(x)).astype(int)}
        parts.append(
            with_keys(tables, position, columns | {f"x{i + 1}": x[:, :, i].ravel() for i in range(x.shape[2])})
        )
    return pd.concat(parts, ignore_index=True)
