"""Prints results: `saddlesim show` and `saddlesim compare`, and the end of `saddlesim run`."""

import pandas as pd

from saddlesim.analysis.naming import name_of
from saddlesim.cli.printing import print_lines, print_table, print_text
from saddlesim.present.terminal.result_text import claim_lines, result_lines
from saddlesim.present.terminal.wrapping import terminal_width
from saddlesim.present.text_tables import comparison_text
from saddlesim.result import Result
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

MOST_ROWS = 200  # more cells than this are summed up by series


def print_claims(claims: pd.DataFrame) -> None:
    print_lines(claim_lines(claims, terminal_width()))


def print_result(result: Result, *, every_cell: bool) -> None:
    """Print the summary, its hints, the slopes and the claims."""
    print_lines(result_lines(result.tables, terminal_width(), None if every_cell else MOST_ROWS, "add --all"))
    print_claims(result.claims())
    print_text()
    print_text("Brackets hold 95% intervals.")


def print_comparison(comparison: pd.DataFrame, tables: Tables) -> None:
    """Print the table of speed-ups, and why any is unknown."""
    print_table(comparison_text(comparison, tables.sweep_variables), tables.keys)
    if columns.REASON not in comparison:
        return
    unknown = comparison[comparison[columns.REASON] != ""]
    varying = [key for key in tables.keys if key in comparison and comparison[key].nunique() > 1]
    for row in unknown.to_dict("records"):
        name = name_of({key: row[key] for key in varying})
        place = f" for {name}" if name else ""
        print_text(f"The speed-up is unknown{place}. {row[columns.REASON]}.", "yellow", hang=2)
