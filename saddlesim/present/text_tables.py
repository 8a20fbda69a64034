"""The summary, the claims and comparisons as tables of text, for the terminal, a page or a paper."""

from typing import Any

import numpy as np
import pandas as pd

from saddlesim.analysis.naming import taken_heading
from saddlesim.analysis.summary import lost_to_divergence
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import accepted_range, exact, number, percent, significant, with_interval

AT_EDGE = "best at edge of grid"
WITH_LEAPS = "with leaps"
VERDICT = "verdict"  # the heading of the column that is shown in colour
REMARK = "remark"
SPEED_UP = "speed-up"
# Their columns are aligned on the left, and numbers on the right.
WORD_HEADINGS = (*columns.LABELS, "claim", VERDICT, REMARK, AT_EDGE)


def key_headings(tables: Tables) -> list[str]:
    """The headings of all the columns that may say which cell a row is about, in their order."""
    headings = list(columns.LABELS)
    for variable in tables.sweep_variables:
        headings += [variable, taken_heading(variable)]
    return headings


def median_heading(quantity: str) -> str:
    return f"median {quantity}"


def estimates_text(summary: pd.DataFrame, name: str, *, is_time: bool, digits: int | None = None) -> list[str]:
    """A statistic of the summary with its interval. A time that never came is written as beyond the budget."""
    estimates = summary[list(columns.with_interval(name))].to_numpy()
    return [
        with_interval(value, low, high, budget if is_time else None, digits)
        for (value, low, high), budget in zip(estimates, summary[columns.MAX_STEPS], strict=True)
    ]


def with_divergence(entries: list[str], lost: np.ndarray | None) -> list[str]:
    """The entries of a column, with "diverged" for those that `lost_to_divergence` flags."""
    if lost is None:
        return entries
    return [columns.DIVERGED if is_lost else entry for entry, is_lost in zip(entries, lost, strict=True)]


def _run_count(done: int, wanted: int) -> str:
    return f"{done:,} of {wanted:,}" if done < wanted else f"{done:,}"


def _keys_text(tables: Tables) -> dict[str, list[str]]:
    cells, taken = tables.cells, taken_columns(tables)
    text = {}
    for key in tables.keys:
        if key == columns.OPTIMIZER or key in taken or cells[key].nunique(dropna=False) > 1:
            text[key] = [exact(value) for value in cells[key]]
        if key in taken:
            text[taken_heading(key)] = [exact(value) for value in cells[taken[key]]]
    return text


def summary_text(tables: Tables, summary: pd.DataFrame, digits: int | None = None) -> pd.DataFrame:
    """The main columns of the summary: the optimizer, the keys that vary, the runs and the medians.

    `digits` is the number of significant digits of the estimates.
    """
    lost = lost_to_divergence(tables)

    def medians(quantity: str) -> list[str]:
        name = columns.statistic(quantity, columns.MEDIAN)
        entries = estimates_text(summary, name, is_time=quantity in tables.times, digits=digits)
        return with_divergence(entries, lost.get(name))

    text = _keys_text(tables)
    if tables.leapt.any():
        text[columns.LEAP] = [exact(error) if error else "exact" for error in summary[columns.LEAP]]
    counts = zip(summary[columns.RUNS], tables.cells[columns.RUNS], strict=True)
    text["runs"] = [_run_count(done, wanted) for done, wanted in counts]
    if summary[columns.DIVERGED].any():
        text["diverged"] = [f"{count:,}" for count in summary[columns.DIVERGED]]
    if tables.has_stop_rule:
        text["reached"] = [percent(share) for share in summary[columns.REACHED]]
        text[median_heading(columns.STEPS)] = medians(columns.STEPS)
        means = summary[columns.RESTRICTED_MEAN]
        text["restricted mean"] = [significant(mean, digits) if digits else number(mean) for mean in means]
    for quantity in [*tables.milestones, *tables.measures]:
        text[median_heading(quantity)] = medians(quantity)
    if not tables.times and not tables.measures:
        text[median_heading(columns.F)] = medians(columns.F)
    return pd.DataFrame(text)


def measured_text(finding: Any) -> str:
    """What a row of the table of claims measured, with whatever qualifies it."""
    text = with_interval(finding.measured, finding.low, finding.high) or "none"
    remarks = [finding.reason] if finding.reason else []
    if finding.at_edge:
        remarks.append(AT_EDGE)
    if finding.with_leaps:
        remarks.append(WITH_LEAPS)
    return f"{text} ({', '.join(remarks)})" if remarks else text


def claims_text(claims: pd.DataFrame) -> pd.DataFrame:
    """Each claim with its prediction, the range that it accepts, the measurement and the verdict."""
    rows = [
        (
            f"{finding.claim} ({finding.cells})" if finding.cells else finding.claim,
            finding.predicted,
            accepted_range(finding.accepted_low, finding.accepted_high),
            measured_text(finding),
            finding.verdict,
        )
        for finding in claims.itertuples()
    ]
    return pd.DataFrame(rows, columns=["claim", "predicted", "accepted", "measured", VERDICT])


def _settings_text(settings: pd.DataFrame, variables: list[str]) -> pd.DataFrame:
    """The keys and the tuned values of a comparison, without the columns that say nothing."""
    headings: dict[str, str] = {}
    for variable in variables:
        headings |= zip(columns.tuned(variable), [f"best {variable}", f"baseline's best {variable}"], strict=True)
        taken = taken_heading(variable)
        headings |= zip(columns.taken(variable), [taken, f"baseline's {taken}"], strict=True)
    text = settings.map(exact).rename(columns=headings)
    return text.loc[:, ~text.isin(["", columns.NO_NOISE]).all()]


def comparison_text(comparison: pd.DataFrame, variables: list[str]) -> pd.DataFrame:
    """The keys of each pair of cells, the speed-up with its interval, the share of runs ahead, and any edges.

    `variables` are those of the sweep. The reasons for missing speed-ups are left out.
    """
    speedup = list(columns.with_interval(columns.SPEEDUP))
    settings = comparison.iloc[:, : comparison.columns.get_loc(columns.SPEEDUP)]
    text = _settings_text(settings, variables)
    estimates = comparison[speedup].to_numpy()
    text[SPEED_UP] = [with_interval(value, low, high) or "unknown" for value, low, high in estimates]
    if not np.isnan(comparison[columns.AHEAD]).all():
        text["runs ahead"] = [percent(share) for share in comparison[columns.AHEAD]]
    if columns.AT_EDGE in comparison and comparison[columns.AT_EDGE].any():
        text[AT_EDGE] = comparison[columns.EDGES]
    if columns.LEAPT in comparison:
        text[WITH_LEAPS] = ["yes" if leapt else "no" for leapt in comparison[columns.LEAPT]]
    return text
