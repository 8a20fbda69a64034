"""The summary as text, with the rows, columns and digits that a user chooses."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from saddlesim.analysis.defaults import default_y
from saddlesim.analysis.naming import taken_heading
from saddlesim.analysis.samples import select
from saddlesim.analysis.summary import lost_to_divergence, summarise
from saddlesim.analysis.taken_values import as_taken, taken_columns
from saddlesim.errors import InputError, located, unknown
from saddlesim.present.text_tables import estimates_text, summary_text, with_divergence
from saddlesim.present.tuned_table import TunedTable
from saddlesim.scenario.queries import Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import estimate, exact, number

type Columns = str | Sequence[str] | Mapping[str, str]
"""The names of some columns, or the heading to give each."""

_MOST_DIGITS = 17  # all that a float holds
_USUAL_QUANTILES = (0.25, 0.75)
_QUANTILE = re.compile(r"q(\d+(?:\.\d+)?)(?:_low|_high)?")  # of steps, or an end of its interval
_COUNTS = (columns.RUNS, columns.MAX_STEPS, columns.CENSORED, columns.DIVERGED)
_INTERNAL = (columns.DEFINITION, columns.IDENTITY, columns.KEPT)


def _headings(chosen: Columns) -> dict[str, str]:
    """A dict from the name of each chosen column to its heading."""
    names = [chosen] if isinstance(chosen, str) or not isinstance(chosen, Iterable) else list(chosen)
    headings = list(chosen.values()) if isinstance(chosen, Mapping) else names
    if not names or not all(isinstance(name, str) for name in [*names, *headings]):
        raise InputError(f"is {chosen!r}, but must be a list of names, or a dict of names and headings")
    if len(set(headings)) < len(headings):
        raise InputError("has the same heading twice")
    return dict(zip(names, headings, strict=True))


def _quantiles(names: Iterable[str]) -> list[float]:
    """The quantiles to work out: the usual ones, and any that a name such as "q97.5" asks for."""
    shares = [float(match[1]) / 100 for name in names if (match := _QUANTILE.fullmatch(name))]
    return [*_USUAL_QUANTILES, *(share for share in shares if 0 < share < 1)]


def _is_quantile_of_time(tables: Tables, name: str) -> bool:
    """Whether a column of the summary is a quantile of a time, or an end of the interval of one."""
    medians = [columns.statistic(time, columns.MEDIAN) for time in tables.times]
    return bool(_QUANTILE.fullmatch(name)) or any(name in columns.with_interval(median) for median in medians)


def _statistic_text(tables: Tables, summary: pd.DataFrame, name: str, alone: bool, digits: int | None) -> list[str]:
    _, low, _ = columns.with_interval(name)
    if name in _COUNTS:
        return [number(count, _MOST_DIGITS) for count in summary[name]]
    is_time = _is_quantile_of_time(tables, name)
    if low in summary and not alone:
        return estimates_text(summary, name, is_time=is_time, digits=digits)
    with_budgets = zip(summary[name], summary[columns.MAX_STEPS], strict=True)
    return [estimate(value, budget if is_time else None, digits) for value, budget in with_budgets]


def _unknown_column(tables: Tables, name: str, known: list[str]) -> InputError:
    """Without a stop rule there is no plain "median", and that of the main quantity was probably meant."""
    of_main_quantity = columns.statistic(default_y(tables), name)
    if of_main_quantity in known:
        return InputError(f"unknown column {name!r}, since there is no stop rule; did you mean {of_main_quantity!r}?")
    return unknown("column", name, dict.fromkeys(known))


def _columns_of_cells(tables: Tables, names: Collection[str], digits: int | None) -> dict[str, list[str]]:
    """These columns, with an entry for each cell."""
    shares = _quantiles(names)
    summary, lost = summarise(tables, shares), lost_to_divergence(tables, shares)
    usual = summary_text(tables, summary, digits)
    settings = [name for name in tables.cells if name not in _INTERNAL]
    text = {}
    for name in names:
        if name in usual:
            text[name] = usual[name].tolist()
        elif name in summary and name not in (*tables.keys, columns.LEAP):
            ends_are_chosen = any(end in names for end in columns.with_interval(name)[1:])
            text[name] = with_divergence(
                _statistic_text(tables, summary, name, ends_are_chosen, digits), lost.get(name)
            )
        elif name in settings:
            text[name] = [exact(value) for value in tables.cells[name]]
        else:
            raise _unknown_column(tables, name, [*usual, *summary, *settings])
    return text


def _shown_as_taken(tables: Tables, names: Collection[str]) -> list[str]:
    """The rescaled variables that are chosen without the values taken for them. Alone, they would pass for those."""
    return [
        variable
        for variable, column in taken_columns(tables).items()
        if variable in names and taken_heading(variable) not in names and column not in names
    ]


def _chosen_of_cells(tables: Tables, names: Collection[str], digits: int | None) -> dict[str, list[str]]:
    text = _columns_of_cells(tables, names, digits)
    for variable in _shown_as_taken(tables, names):
        text[variable] = [exact(value) for value in as_taken(tables, variable)]
    return text


def _chosen_of_best(tuned: TunedTable, names: Collection[str]) -> dict[str, list[str]]:
    """Any column that tuning does not give is that of each series' best cell."""
    text = tuned.text(names, _shown_as_taken(tuned.tables, names))
    others = [name for name in names if name not in text]
    if not others:
        return text
    of_cells = _columns_of_cells(tuned.tables, others, tuned.digits)
    if tuned.query.equal:
        raise InputError(
            f"with equal, a row lies between cells, so it has no {others[0]!r}; "
            f"choose from {', '.join(tuned.usual_names)}"
        )
    for name, entries in of_cells.items():
        text[name] = ["" if cell is None else entries[cell] for cell in tuned.best_cells]
    return text


def _cells_meeting(tables: Tables, conditions: list[str]) -> Tables:
    if not conditions:
        return tables
    positions = select(tables, conditions, undecided=True)
    if len(positions) == 0:
        raise InputError("no cell meets where")
    return tables.only(np.isin(np.arange(len(tables.cells)), positions))


def chosen_table(
    tables: Tables, chosen: Columns | None, digits: int | None, query: Query
) -> tuple[pd.DataFrame, list[str]]:
    """The table of `Result.table`, and the headings of its columns of labels."""
    is_whole = isinstance(digits, Integral) and not isinstance(digits, bool)
    if digits is not None and not (is_whole and 1 <= digits <= _MOST_DIGITS):
        raise InputError(f"digits is {digits!r}, but must be a whole number from 1 to {_MOST_DIGITS}")
    if not query.over and (query.y or query.statistic != columns.MEDIAN):
        raise InputError("y and statistic say what over makes least; without over, name what to show in columns")
    with located("columns"):
        headings = None if chosen is None else _headings(chosen)
    if query.over:
        tuned = TunedTable(tables, query, digits)
        headings = headings or _headings(tuned.usual_names)
        text = _chosen_of_best(tuned, headings)
    else:
        tables = _cells_meeting(tables, query.where)
        if headings is None:
            return summary_text(tables, summarise(tables), digits), list(columns.LABELS)
        text = _chosen_of_cells(tables, headings, digits)
    table = pd.DataFrame({heading: text[name] for name, heading in headings.items()})
    return table, [heading for name, heading in headings.items() if name in columns.LABELS]
