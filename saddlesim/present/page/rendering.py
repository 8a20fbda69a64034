"""Fills the HTML templates, which escape all text."""

from collections import Counter

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from saddlesim.analysis.claims import claim_table, judge
from saddlesim.analysis.summary import summarise
from saddlesim.present.captions import claim_caption
from saddlesim.present.hints import hints
from saddlesim.present.page.best_rows import MARK, best_rows
from saddlesim.present.page.definitions import definitions
from saddlesim.present.page.glossary import terms_in
from saddlesim.present.page.maths_images import with_maths
from saddlesim.present.page.statement import opening, statement
from saddlesim.present.page.table_widths import Group, Row, TextTable, rows_of, text_table
from saddlesim.present.slope_tables import slope_tables
from saddlesim.present.text_tables import VERDICT, claims_text, summary_text
from saddlesim.scenario.queries import Claim
from saddlesim.scenario.rerun import scenario_file
from saddlesim.storage.folder import SUMMARY_FILE
from saddlesim.storage.manifest import Manifest
from saddlesim.storage.tables import Tables
lazy from saddlesim.present.page.pictures import pictures  # a notebook must not wait for Matplotlib

_MOST_ROWS_IN_NOTEBOOK = 60
_MOST_ROWS_IN_REPORT = 10_000  # a browser takes seconds to lay these out
_MOST_ROWS_AT_A_GLANCE = 30  # with more, the best rows are also gathered in a table of their own


def _css_string(text: str) -> Markup:
    """Any text as a string of CSS. Each character is written as its code, so none can end the string or the style."""
    return Markup('"{}"').format("".join(f"\\{ord(character):x}" for character in text))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.globals.update(summary_file=SUMMARY_FILE, mark=MARK, verdict_heading=VERDICT)
_TEMPLATES.filters["maths"] = with_maths
_TEMPLATES.filters["css_string"] = _css_string


def notebook_view(tables: Tables) -> str:
    """The title, the summary, its hints, the slopes and the claims, as HTML with no colours of its own."""
    summary = summarise(tables)
    best, text = best_rows(tables, summary), summary_text(tables, summary)
    claims = claims_text(claim_table(tables))
    return _TEMPLATES.get_template("notebook.html").render(
        title=tables.title,
        summary=text_table(text[:_MOST_ROWS_IN_NOTEBOOK], best.flags[:_MOST_ROWS_IN_NOTEBOOK]),
        cell_count=len(text),
        best_meaning=best.meaning,
        hints=hints(tables),
        slopes=_slopes(tables),
        claims=text_table(claims[:_MOST_ROWS_IN_NOTEBOOK]),
        finding_count=len(claims),
    )


def report_page(tables: Tables) -> str:
    """A whole page, with its figures inside it. It loads nothing and runs no script."""
    scenario, summary = scenario_file(tables), summarise(tables)
    best, text = best_rows(tables, summary), summary_text(tables, summary)
    shown = best.flags | (np.arange(len(text)) < _MOST_ROWS_IN_REPORT)
    has_best_table = best.are_tuned and len(text) > _MOST_ROWS_AT_A_GLANCE
    claims, verdicts = _claims(tables)
    return _TEMPLATES.get_template("report.html").render(
        title=tables.title or "saddlesim report",
        opening=opening(tables),
        statement=statement(tables, scenario.document),
        hints=hints(tables),
        pictures=pictures(tables),
        claims=claims,
        verdicts=verdicts,
        slopes=_slopes(tables),
        best=text_table(text[best.flags]) if has_best_table else None,
        best_meaning=best.meaning,
        summary=text_table(text[shown], best.flags[shown]),
        cell_count=len(text),
        shown_count=int(shown.sum()),
        most_rows=_MOST_ROWS_IN_REPORT,
        terms_in=terms_in,
        components=list(definitions(tables, scenario.document)),
        scenario=scenario,
        results_format=tables.manifest["format"],
        provenance=_provenance(tables.manifest),
    )


def _slopes(tables: Tables) -> list[tuple[str, TextTable | None]]:
    """The title and the table of each fitted figure. Where there is no table, the title says why."""
    return [(title, None if rows.empty else text_table(rows)) for title, rows in slope_tables(tables)]


def _claims(tables: Tables) -> tuple[TextTable | None, Counter[str]]:
    """A table with a group for each claim and a row for each series, and a count of each verdict."""
    groups, verdicts, headings = [], Counter[str](), []
    for keys in tables.scenario["claim"]:
        claim = Claim.read(keys)
        findings = judge(tables, claim)
        text = claims_text(pd.DataFrame(findings)).drop(columns="claim")
        text.insert(0, "series", [finding.cells for finding in findings])
        text["measured"] += [f"\n{finding.fitted_over}" if finding.fitted_over else "" for finding in findings]
        groups.append(Group(rows_of(text), claim.text, claim_caption(tables, claim)))
        verdicts.update(finding.verdict for finding in findings)
        headings = list(text.columns)
    return (TextTable(headings, groups, word_headings=headings) if groups else None), verdicts


def _provenance(manifest: Manifest) -> TextTable:
    """A table with one row for each run into the folder."""
    rows = []
    for run in manifest["history"]:
        computed = "unknown" if run["computed"] is None else f"{run['computed']:,}"
        versions = ", ".join(f"{package} {version}" for package, version in run["versions"].items())
        rows.append(Row([run["written"], computed, run["processor"], f"numerics {run['numerics']}, {versions}"]))
    headings = ["time", "runs computed", "processor", "versions"]
    return TextTable(headings, [Group(rows)], word_headings=headings)
