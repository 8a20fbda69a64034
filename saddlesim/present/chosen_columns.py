"""The summary as text, with the columns and digits that a user chooses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral

import pandas as pd

from saddlesim.analysis.summary import summarise
from saddlesim.errors import InputError, located, unknown
from saddlesim.present.text_tables import estimates_text, summary_text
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


def chosen_table(tables: Tables, chosen: Columns | None, digits: int | None) -> tuple[pd.DataFrame, list[str]]:
    """The table of `Result.table`, and the headings of its columns of labels."""
    is_whole = isinstance(digits, Integral) and not isinstance(digits, bool)
    if digits is not None and not (is_whole and 1 <= digits <= _MOST_DIGITS):
        raise InputError(f"digits is {digits!r}, but must be a whole number from 1 to {_MOST_DIGITS}")
    if chosen is None:
        return summary_text(tables, summarise(tables), digits), list(columns.LABELS)
    with located("columns"):
        headings = _headings(chosen)
    summary = summarise(tables, _quantiles(headings))
    usual = summary_text(tables, summary, digits)
    settings = [name for name in tables.cells if name not in _INTERNAL]
    text = {}
    for name, heading in headings.items():
        if name in usual:
            text[heading] = usual[name].tolist()
        elif name in summary and name not in (*tables.keys, columns.LEAP):
            ends_are_chosen = not headings.keys().isdisjoint(columns.with_interval(name)[1:])
            text[heading] = _statistic_text(tables, summary, name, ends_are_chosen, digits)
        elif name in settings:
            text[heading] = [exact(value) for value in tables.cells[name]]
        else:
            raise unknown("column", name, dict.fromkeys([*usual, *summary, *settings]))
    return pd.DataFrame(text), [heading for name, heading in headings.items() if name in columns.LABELS]
