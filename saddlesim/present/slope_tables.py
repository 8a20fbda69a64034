"""The power laws that a scenario's figures fit, as tables of text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from saddlesim.analysis.curves import Answers, Curve
from saddlesim.analysis.figure_files import requests_by_file, with_default_x
from saddlesim.analysis.naming import taken_heading, with_taken_values
from saddlesim.analysis.power_laws import Fit, asks_for_fit, fit_of, fits_the_ridge, is_left_unfitted_for_turning
from saddlesim.analysis.samples import is_per_run, select
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.present.slope_words import slope_in_words
from saddlesim.present.text_tables import AT_EDGE, REMARK, WITH_LEAPS, key_headings
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables
from saddlesim.wording import counted, exact, span

SLOPE = "slope"
# An interval takes a thousand resamples of every run, which is about a second for this many.
_MOST_RUNS = 150_000
_MOST_SERIES = 60


class SlopeTable(NamedTuple):
    """The slopes of one quantity against another. If there are no `rows`, the title says why."""

    title: str
    rows: pd.DataFrame


def _title(answers: Answers, request: FigureRequest) -> str:
    quantity = f"{request.statistic} {answers.y}"
    tuned = " and ".join(request.tuned)
    if fits_the_ridge(request):
        quantity = f"the best {tuned}"
    elif request.equal:
        quantity += f" where {request.equal} = {exact(request.at)}"
    elif tuned and not is_per_run(answers.tables, str(request.x)):
        quantity += f" at the best {tuned}"
    return f"Slope of {quantity} against {request.x}, on log axes"


def _remarks(fit: Fit, request: FigureRequest, taken: dict[str, str]) -> Iterator[str]:
    curve = fit.curve
    if np.isinf(fit.slope.low) and np.isinf(fit.slope.high):
        yield "too few finished runs for an interval"
    if request.x in taken:
        x_taken = curve.answers.numbers(taken[request.x], curve.first_cells)[fit.used]
        if (x_taken != curve.x[fit.used]).all() and not np.isnan(x_taken).any():
            yield f"{taken_heading(request.x)}: {span(x_taken, exact)}"
    if curve.at_edge[fit.used].any():
        yield AT_EDGE
    if curve.leapt[fit.used].any():
        yield WITH_LEAPS


def _row(curve: Curve, request: FigureRequest, taken: dict[str, str]) -> dict[str, str] | None:
    """The row of one series, or None if its points do not suit logarithmic axes."""
    name = with_taken_values(curve.answers.tables, taken, curve.name, curve.positions)
    row = {key: exact(value) for key, value in name.items()}
    if is_left_unfitted_for_turning(request, curve):
        return row | {SLOPE: "", REMARK: "no power law: it turns"}
    fit = fit_of(request, curve)
    if fit is None:
        return None
    row[SLOPE] = slope_in_words(fit)
    row["range of x"] = span(fit.x_range, exact)
    row["points"] = str(fit.used.sum()) if fit.used.all() else f"{fit.used.sum()} of {len(fit.used)}"
    return row | {REMARK: "; ".join(_remarks(fit, request, taken))}


def _slope_table(tables: Tables, request: FigureRequest) -> SlopeTable | None:
    answers = Answers(tables, request)
    positions = select(tables, request.where, undecided=True)
    title = _title(answers, request)
    runs = int(tables.counts[positions].sum())
    if runs > _MOST_RUNS:
        return SlopeTable(f"{title}: not shown for {counted(runs, 'run')}; result.fit gives it", pd.DataFrame())
    curves = answers.curves(positions)
    if len(curves) > _MOST_SERIES:
        return SlopeTable(f"{title}: not shown for {len(curves):,} series; result.fit gives it", pd.DataFrame())
    taken = taken_columns(tables)
    rows = pd.DataFrame(filter(None, (_row(curve, request, taken) for curve in curves))).fillna("")
    if rows.empty or not rows[SLOPE].any():
        return None
    keys = [key for key in key_headings(tables) if key in rows]
    remark = [REMARK] if rows[REMARK].any() else []
    return SlopeTable(title, rows[[*keys, SLOPE, "range of x", "points", *remark]])


def slope_tables(tables: Tables) -> list[SlopeTable]:
    """For each figure that fits a power law: every series' slope with its interval, and the x that it rests on."""
    distinct: dict[tuple[bool, str], FigureRequest] = {}  # several figures may show one power law
    for requests in requests_by_file(tables).values():
        for given in requests:
            request = with_default_x(tables, given)
            if asks_for_fit(tables, request):
                query = request.model_dump_json(include={"where", "x", "y", "statistic", "over", "equal", "at", "fit"})
                distinct.setdefault((fits_the_ridge(request), query), request)
    with np.errstate(all="ignore"):
        found = [_slope_table(tables, request) for request in distinct.values()]
    return [table for table in found if table is not None]
