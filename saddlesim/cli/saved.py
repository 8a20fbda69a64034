"""Prints results: `saddlesim show` and `saddlesim compare`, and the end of `saddlesim run`."""

from collections.abc import Iterator

import pandas as pd

from saddlesim.analysis.naming import name_of
from saddlesim.cli.printing import print_lines, print_table, print_text
from saddlesim.present.terminal.result_text import claim_lines, result_lines
from saddlesim.present.terminal.wrapping import terminal_width
from saddlesim.present.text_tables import SPEED_UP, comparison_text
from saddlesim.result import Result
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import NO_INTERVAL

MOST_ROWS = 200  # more cells than this are summed up by series


def print_claims(claims: pd.DataFrame) -> None:
    print_lines(claim_lines(claims, terminal_width()))


def print_result(result: Result, *, every_cell: bool) -> None:
    """Print the summary, its hints, the slopes and the claims."""
    print_lines(result_lines(result.tables, terminal_width(), None if every_cell else MOST_ROWS, "add --all"))
    print_claims(result.claims())
    print_text()
    print_text("Brackets hold 95% intervals.")


def _by_remark(comparison: pd.DataFrame, column: str, tables: Tables) -> Iterator[tuple[str, str]]:
    """Each distinct remark in a column, and the rows that have it, as in " for eta = 0.1 and 2 more"."""
    if column not in comparison:
        return
    varying = [key for key in tables.keys if key in comparison and comparison[key].nunique() > 1]
    for remark, rows in comparison[comparison[column] != ""].groupby(column, sort=False):
        name = name_of(rows[varying].iloc[0].dropna().to_dict())
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        yield str(remark), f" for {name}{more}" if len(rows) < len(comparison) else ""


def print_comparison(comparison: pd.DataFrame, tables: Tables) -> None:
    """Print the table of speed-ups, why any is unknown or has no interval, and which settings could not compete."""
    text = comparison_text(comparison, tables.sweep_variables)
    print_table(text, tables.keys)
    remarks = []
    if text[SPEED_UP].str.endswith(NO_INTERVAL).any():
        remarks.append(
            "A speed-up with no interval may be far off: the runs are too few, or too many of their resamples "
            "have no value, as when --at is barely met."
        )
    for reason, place in _by_remark(comparison, columns.REASON, tables):
        remarks.append(f"The speed-up is unknown{place}. {reason}.")
    for settings, place in _by_remark(comparison, columns.UNMATCHED, tables):
        remarks.append(f"Left out{place}, since --equal never has the value --at there: {settings}.")
    for remark in remarks:
        print_text(remark, "yellow", hang=2)
