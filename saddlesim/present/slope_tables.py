"""The power laws that a scenario's figures fit, as tables of text."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from saddlesim.analysis import fits
from saddlesim.analysis.curves import Answers, Curve
from saddlesim.analysis.defaults import default_x
from saddlesim.analysis.figure_files import requests_by_file
from saddlesim.analysis.naming import taken_heading, with_taken_values
from saddlesim.analysis.samples import is_per_run, select
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.present.text_tables import AT_EDGE, REMARK, WITH_LEAPS, key_headings
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage.tables import Tables
from saddlesim.wording import counted, exact, with_interval

SLOPE = "slope"
# An interval takes a thousand resamples of every run, which is about a second for this many.
_MOST_RUNS = 150_000
_MOST_SERIES = 60
_CELLS_TO_LOOK_AT = 200  # for a negative y, which puts a figure on a linear axis


class SlopeTable(NamedTuple):
    """The slopes of one quantity against another. If there are no `rows`, the title says why."""

    title: str
    rows: pd.DataFrame


def _asks_for_fit(tables: Tables, request: FigureRequest) -> bool:
    if request.kind not in ("scaling", "exponents", "ridge") or not request.x or request.fit is False:
        return False
    is_logarithmic = request.kind == "exponents" or "linear" not in (request.x_scale, request.y_scale)
    return is_logarithmic and bool(request.fit or not is_per_run(tables, request.x))


def _title(answers: Answers, request: FigureRequest) -> str:
    quantity = f"{request.statistic} {answers.y}"
    tuned = " and ".join(request.tuned)
    if request.kind == "ridge":
        quantity = f"the best {tuned}"
    elif request.equal:
        quantity += f" where {request.equal} = {exact(request.at)}"
    elif tuned and not is_per_run(answers.tables, str(request.x)):
        quantity += f" at the best {tuned}"
    return f"Slope of {quantity} against {request.x}, on log axes"


def _range(x: np.ndarray) -> str:
    return f"{exact(x.min())} to {exact(x.max())}"


def _row(curve: Curve, request: FigureRequest, taken: dict[str, str]) -> dict[str, str] | None:
    """None if no two points can be put on logarithmic axes."""
    is_ridge = request.kind == "ridge"
    used = fits.fittable(curve.x, curve.best[0] if is_ridge else curve.y.value)
    if len(set(curve.x[used])) < 2:
        return None
    tables = curve.answers.tables
    row = {key: exact(value) for key, value in with_taken_values(tables, taken, curve.name, curve.positions).items()}
    remarks = []
    if not is_ridge and not request.fit and curve.turns:
        row[SLOPE] = ""
        remarks.append("no power law: it turns")
    else:
        slope, low, high = map(float, curve.ridge_slope() if is_ridge else curve.slope())
        row[SLOPE] = with_interval(slope, low, high)
        if np.isinf(low) and np.isinf(high):
            remarks.append("too few finished runs for an interval")
    x = curve.x[used]
    if request.x in taken:
        x_taken = curve.answers.numbers(taken[request.x], curve.first_cells)[used]
        if (x_taken != x).all() and not np.isnan(x_taken).any():
            remarks.append(f"{taken_heading(request.x)}: {_range(x_taken)}")
    row["range of x"] = _range(x)
    row["points"] = str(used.sum()) if used.all() else f"{used.sum()} of {len(used)}"
    if curve.at_edge[used].any():
        remarks.append(AT_EDGE)
    if curve.leapt[used].any():
        remarks.append(WITH_LEAPS)
    return row | {REMARK: "; ".join(remarks)}


def _has_linear_axis(answers: Answers, request: FigureRequest, positions: np.ndarray) -> bool:
    """Whether x or y has values that a logarithmic axis cannot hold. A time of 0 is marked on one."""
    if request.x_scale is None and (answers.numbers(request.x, positions) <= 0).any():
        return True
    some = positions[:: max(1, len(positions) // _CELLS_TO_LOOK_AT)]
    return request.kind != "ridge" and bool((answers.exact(answers.y, some).value < 0).any())


def _slope_table(tables: Tables, request: FigureRequest) -> SlopeTable | None:
    answers = Answers(tables, request)
    positions = select(tables, request.where, undecided=True)
    if not request.fit and _has_linear_axis(answers, request, positions):
        return None
    title = _title(answers, request)
    runs = int(tables.counts[positions].sum())
    if runs > _MOST_RUNS:
        return SlopeTable(f"{title}: not shown for {counted(runs, 'run')}; result.fit gives it", pd.DataFrame())
    curves = answers.curves(positions)
    if len(curves) > _MOST_SERIES:
        return SlopeTable(f"{title}: not shown for {len(curves):,} series; result.fit gives it", pd.DataFrame())
    if isinstance(request.fit, tuple):
        curves = [part for curve in curves if (part := curve.within(*request.fit))]
    taken = taken_columns(tables)
    rows = pd.DataFrame(filter(None, (_row(curve, request, taken) for curve in curves))).fillna("")
    if rows.empty or not rows[SLOPE].any():
        return None
    keys = [key for key in key_headings(tables) if key in rows]
    remark = [REMARK] if rows[REMARK].any() else []
    return SlopeTable(title, rows[[*keys, SLOPE, "range of x", "points", *remark]])


def slope_tables(tables: Tables) -> list[SlopeTable]:
    """For each figure that fits a power law: every series' slope with its interval, and the x that it rests on."""
    distinct: dict[str, FigureRequest] = {}
    for requests in requests_by_file(tables).values():
        for given in requests:
            request = given.model_copy(update={"x": given.x or default_x(tables, given.tuned)})
            if _asks_for_fit(tables, request):
                query = request.model_dump_json(include={"where", "x", "y", "statistic", "over", "equal", "at", "fit"})
                distinct.setdefault(f"{request.kind == 'ridge'} {query}", request)
    with np.errstate(all="ignore"):
        found = [_slope_table(tables, request) for request in distinct.values()]
    return [table for table in found if table is not None]
