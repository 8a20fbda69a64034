"""A result as the terminal shows it: the summary, hints, slopes and claims."""

import pandas as pd
from rich.text import Text

from saddlesim.analysis.summary import summarise
from saddlesim.present.hints import hints
from saddlesim.present.slope_tables import slope_tables
from saddlesim.present.terminal.overview import overview
from saddlesim.present.terminal.table_layout import table_lines
from saddlesim.present.terminal.wrapping import paragraph
from saddlesim.present.text_tables import key_headings, measured_text, summary_text
from saddlesim.storage.tables import Tables
from saddlesim.wording import accepted_range

_VERDICT_STYLES = {"holds": "green", "fails": "bold red", "unclear": "yellow", "not tested": "dim"}
_VERDICT_WIDTH = len("  not tested  ")


def _summary_lines(tables: Tables, width: int, most_rows: int | None, how_to_see_all: str) -> list[Text]:
    summary = summarise(tables)
    shown = summary_text(tables, summary)
    if most_rows is None or len(shown) <= most_rows:
        return table_lines(shown, width, key_headings(tables))
    rows, keys = overview(tables, summary, shown)
    extent = "Each row sums up one series" if len(rows) <= most_rows else f"These are the first {most_rows} series"
    lines = table_lines(rows.head(most_rows), width, keys)
    return lines + paragraph(f"{extent}. For all {len(shown):,} cells and every column, {how_to_see_all}.", width)


def result_lines(tables: Tables, width: int, most_rows: int | None, how_to_see_all: str) -> list[Text]:
    """The title, the summary with its hints, and the slopes. More than `most_rows` cells are summed up by series."""
    lines = paragraph(tables.title, width, "bold") if tables.title else []
    lines += _summary_lines(tables, width, most_rows, how_to_see_all)
    for hint in hints(tables):
        lines += paragraph(hint, width, "yellow", hang=2)
    for title, rows in slope_tables(tables):
        lines += [Text(), *paragraph(title, width, "bold"), *table_lines(rows, width, key_headings(tables))]
    return lines


def claim_lines(claims: pd.DataFrame, width: int) -> list[Text]:
    """Each claim with its prediction, and below it the verdict and the measurement for each of its series."""
    lines = []
    statement = claims[["claim", "predicted", "accepted_low", "accepted_high"]]
    begins_claim = (statement != statement.shift()).any(axis=1)
    for _, findings in claims.groupby(begins_claim.cumsum()):
        first = findings.iloc[0]
        accepted = accepted_range(first["accepted_low"], first["accepted_high"])
        lines += [Text(), *paragraph(first["claim"], width, "bold")]
        lines += paragraph(f"predicted: {first['predicted']}; accepted: {accepted}", width, indent=2, hang=2)
        shares_range = findings["fitted_over"].nunique() == 1
        if shares_range and first["fitted_over"]:
            lines += paragraph(f"fitted over {first['fitted_over']}", width, indent=2, hang=2)
        for finding in findings.itertuples():
            measured = measured_text(finding)
            if finding.fitted_over and not shares_range:
                measured += f", over {finding.fitted_over}"
            text = f"{finding.cells}: {measured}" if finding.cells else measured
            first_line, *others = paragraph(text, width, indent=_VERDICT_WIDTH, hang=2)
            verdict = Text(f"  {finding.verdict}".ljust(_VERDICT_WIDTH), _VERDICT_STYLES[finding.verdict])
            lines += [Text.assemble(verdict, first_line[_VERDICT_WIDTH:]), *others]
    return lines
