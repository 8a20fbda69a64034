"""The summary, the claims and comparisons as tables of text, for the terminal, a page or a paper."""

import numpy as np
import pandas as pd

from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact, number, percent, with_interval

AT_EDGE = "best at edge of grid"
WITH_LEAPS = "with leaps"
VERDICT = "verdict"  # the heading of the column that is shown in colour
WORD_HEADINGS = (*columns.LABELS, "claim", VERDICT)  # their columns are aligned on the left, and numbers on the right


def _medians(summary: pd.DataFrame, quantity: str, *, is_time: bool) -> list[str]:
    names = columns.with_interval(columns.statistic(quantity, columns.MEDIAN))
    estimates = summary[list(names)].to_numpy()
    return [
        with_interval(value, low, high, budget if is_time else None)
        for (value, low, high), budget in zip(estimates, summary[columns.MAX_STEPS], strict=True)
    ]


def _run_count(done: int, wanted: int) -> str:
    return f"{done:,} of {wanted:,}" if done < wanted else f"{done:,}"


def summary_text(tables: Tables, summary: pd.DataFrame) -> pd.DataFrame:
    """The main columns of the summary: the optimizer, the keys that vary, the runs and the medians."""
    text = {}
    for key in tables.keys:
        if key == columns.OPTIMIZER or summary[key].nunique(dropna=False) > 1:
            text[key] = [exact(value) for value in summary[key]]
    if tables.leapt.any():
        text[columns.LEAP] = [exact(error) if error else "exact" for error in summary[columns.LEAP]]
    counts = zip(summary[columns.RUNS], tables.cells[columns.RUNS], strict=True)
    text["runs"] = [_run_count(done, wanted) for done, wanted in counts]
    if summary[columns.DIVERGED].any():
        text["diverged"] = [f"{count:,}" for count in summary[columns.DIVERGED]]
    if tables.has_stop_rule:
        text["reached"] = [percent(share) for share in summary[columns.REACHED]]
        text["median steps"] = _medians(summary, columns.STEPS, is_time=True)
        text["restricted mean"] = [number(mean) for mean in summary[columns.RESTRICTED_MEAN]]
    for milestone in tables.milestones:
        text[f"median {milestone}"] = _medians(summary, milestone, is_time=True)
    for measure in tables.measures:
        text[f"median {measure}"] = _medians(summary, measure, is_time=False)
    if not tables.times and not tables.measures:
        text["median f"] = _medians(summary, columns.F, is_time=False)
    return pd.DataFrame(text)


def _accepted(low: float, high: float) -> str:
    if high == np.inf:
        return f"above {low:.4g}"
    if low == -np.inf:
        return f"below {high:.4g}"
    return f"{low:.4g} to {high:.4g}"


def _measured(value: float, low: float, high: float, *, at_edge: bool, leapt: bool) -> str:
    text = with_interval(value, low, high) or "none"
    remarks = [remark for remark, applies in ((AT_EDGE, at_edge), (WITH_LEAPS, leapt)) if applies]
    return f"{text} ({', '.join(remarks)})" if remarks else text


def claims_text(claims: pd.DataFrame) -> pd.DataFrame:
    """Each claim with its prediction, the range that it accepts, the measurement and the verdict."""
    rows = [
        (
            f"{finding.claim} ({finding.cells})" if finding.cells else finding.claim,
            finding.predicted,
            _accepted(finding.accepted_low, finding.accepted_high),
            _measured(finding.measured, finding.low, finding.high, at_edge=finding.at_edge, leapt=finding.with_leaps),
            finding.verdict,
        )
        for finding in claims.itertuples()
    ]
    return pd.DataFrame(rows, columns=["claim", "predicted", "accepted", "measured", VERDICT])


def comparison_text(comparison: pd.DataFrame) -> pd.DataFrame:
    """The keys of each pair of cells, the speed-up with its interval, the share of runs ahead, and any edges."""
    speedup = list(columns.with_interval(columns.SPEEDUP))
    text = comparison.drop(
        columns=[*speedup, columns.AHEAD, columns.AT_EDGE, columns.EDGES, columns.LEAPT], errors="ignore"
    ).map(exact)
    estimates = comparison[speedup].to_numpy()
    text["speed-up"] = [with_interval(value, low, high) or "unknown" for value, low, high in estimates]
    text["runs ahead"] = [percent(share) for share in comparison[columns.AHEAD]]
    if columns.AT_EDGE in comparison and comparison[columns.AT_EDGE].any():
        text[AT_EDGE] = comparison[columns.EDGES]
    if columns.LEAPT in comparison:
        text[WITH_LEAPS] = ["yes" if leapt else "no" for leapt in comparison[columns.LEAPT]]
    return text
