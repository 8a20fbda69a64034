"""Measures each claim, and gives its verdict."""

from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate, envelope
from saddlesim.analysis.curves import Answers, Curve
from saddlesim.analysis.naming import name_of, with_taken_values
from saddlesim.analysis.resampling import estimate
from saddlesim.analysis.samples import select
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.analysis.twins import exact_twins
from saddlesim.errors import InputError, located
from saddlesim.scenario.queries import Claim
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact

type Verdict = Literal["holds", "fails", "unclear", "not tested"]

_FEWEST_POINTS_FOR_A_SLOPE = 3
_STANDARD_ERRORS_OF_A_SHARE = 4  # many shares are compared, and chance must fail no claim


class Finding(NamedTuple):
    """One row of the table of claims: a claim, for one series of cells."""

    claim: str
    cells: str
    predicted: str
    accepted_low: float
    accepted_high: float
    measured: float = np.nan
    low: float = np.nan
    high: float = np.nan
    verdict: Verdict = "not tested"
    at_edge: bool = False  # whether it rests on a best value at an end of its grid
    with_leaps: bool = False  # whether it rests on a cell that leapt
    reason: str = ""  # why nothing was measured, if that is known
    fitted_over: str = ""  # the range of x of a slope


class _Measurement(NamedTuple):
    """The quantity that a claim is about, for one series. There is no estimate if it has too few points."""

    name: dict[str, object]
    estimate: Estimate | None
    at_edge: bool
    leapt: bool
    outcomes_differ: bool = False  # between leaps and exact runs
    reason: str = ""  # why some point has no value
    fitted_over: str = ""


def claim_table(tables: Tables) -> pd.DataFrame:
    """The findings for all of the scenario's claims."""
    findings = []
    for claim in tables.scenario["claim"]:
        findings += judge(tables, Claim.read(claim))
    return pd.DataFrame(findings, columns=list(Finding._fields))


def judge(tables: Tables, claim: Claim) -> list[Finding]:
    """One finding for each series. It holds if its whole interval is accepted, and fails if none of it is."""
    predicted = claim.predicted if isinstance(claim.predicted, str) else f"{claim.predicted:.3g}"
    least, most = claim.between
    untested = Finding(claim.text, "", predicted, least, most)
    findings = []
    with np.errstate(all="ignore"), located(f"claim {claim.text!r}"):
        if_never = _estimates(claim, Answers(tables, claim))
        if_soonest = _estimates(claim, Answers(tables, claim, soonest=True))
        for latest, soonest in zip(if_never, if_soonest, strict=True):
            finding = untested._replace(
                cells=name_of(latest.name), with_leaps=latest.leapt, fitted_over=latest.fitted_over
            )
            if latest.estimate is not None and soonest.estimate is not None:
                finding = _with_verdict(finding._replace(at_edge=latest.at_edge), latest.estimate, soonest.estimate)
            if not np.isfinite(finding.measured):
                finding = finding._replace(reason=latest.reason)
            if latest.outcomes_differ:
                cells = f"{finding.cells} (the shares that arrive differ)".lstrip()
                finding = finding._replace(cells=cells, verdict="fails")
            findings.append(finding)
    return findings or [untested]


def _complete_curves(answers: Answers, conditions: list[str]) -> list[Curve]:
    """The curves of the cells that meet the conditions, or none if one of those still lacks runs."""
    positions = select(answers.tables, conditions, undecided=False)
    if len(positions) == 0 or not answers.tables.complete[positions].all():
        return []
    return answers.curves(positions)


def _estimates(claim: Claim, answers: Answers) -> list[_Measurement]:
    if claim.kind == "leap":
        return _against_exact_runs(claim, answers)
    curves = _complete_curves(answers, claim.where)
    if claim.kind == "ratio":
        return [
            _Measurement(
                _name(curve),
                _ratio(claim, curve, divisor),
                bool(curve.at_edge.any() or divisor.at_edge.any()),
                bool(curve.leapt.any() or divisor.leapt.any()),
                reason=_why_no_value(curve) or _why_no_value(divisor, prefix="in against, "),
            )
            for curve, divisor in _with_divisors(claim, answers, curves)
        ]
    return [
        _Measurement(
            _name(curve),
            _value_or_slope(claim, curve),
            bool(curve.at_edge.any()),
            bool(curve.leapt.any()),
            reason=_why_no_value(curve),
            fitted_over=_range_of_x(claim, curve),
        )
        for curve in curves
    ]


def _name(curve: Curve) -> dict[str, object]:
    tables = curve.answers.tables
    return with_taken_values(tables, taken_columns(tables), curve.name, curve.positions)


def _range_of_x(claim: Claim, curve: Curve) -> str:
    x = curve.x[np.isfinite(curve.x)]
    if claim.kind == "value" or len(x) < 2:
        return ""
    return f"{claim.x} from {exact(x.min())} to {exact(x.max())}"


def _why_no_value(curve: Curve, prefix: str = "") -> str:
    """The reason for the first point at which `equal` was not met, if there is one."""
    if curve.reduces:
        for x, optimum in zip(curve.x, curve.optima, strict=True):
            if optimum.reason:
                place = f"at {curve.answers.query.x} = {exact(x)}, " if curve.answers.query.x else ""
                return prefix + place + optimum.reason
    return ""


def _against_exact_runs(claim: Claim, answers: Answers) -> list[_Measurement]:
    """For the leaping cells among those of `where` that have an exact twin: y over the twin's."""
    tables, twins = answers.tables, exact_twins(answers.tables)
    positions = np.array([cell for cell in select(tables, claim.where, undecided=False) if cell in twins], int)
    if not tables.complete[[*positions, *(twins[cell] for cell in positions)]].all():
        return []
    measurements = []
    for curve in answers.curves(positions):
        exact_draws = answers.draws(answers.y, np.array([twins[cell] for cell in curve.first_cells]))
        ratio = estimate(curve.draws.plain / exact_draws) if _has_enough_points(claim, curve) else None
        differ = any(_outcomes_differ(answers, cell, twins[cell]) for cell in curve.first_cells)
        measurements.append(_Measurement(_name(curve), ratio, at_edge=False, leapt=True, outcomes_differ=differ))
    return measurements


def _outcomes_differ(answers: Answers, leaping: int, twin: int) -> bool:
    """Whether more runs of one cell than of the other meet some rule, within the budget that both have.

    Leaps that pass over a trap change that share, and may leave the median as it is.
    """
    cells, pair = answers.tables.cells, np.array([leaping, twin])
    budget, tolerance = cells[columns.MAX_STEPS].iloc[pair].min(), cells[columns.LEAP].iloc[leaping]
    for time in answers.tables.times:
        for ahead, behind in permutations(answers.samples(time, pair)):
            early, in_time = ahead <= budget / (1 + tolerance), behind <= budget
            share = np.concatenate([early, in_time]).mean()
            standard_error = np.sqrt(share * (1 - share) * (1 / len(early) + 1 / len(in_time)))
            if early.mean() - in_time.mean() > tolerance + _STANDARD_ERRORS_OF_A_SHARE * standard_error:
                return True
    return False


def _has_enough_points(claim: Claim, curve: Curve) -> bool:
    default = _FEWEST_POINTS_FOR_A_SLOPE if claim.kind in ("slope", "ridge") else 1
    return len(curve.points) >= (claim.points or default)


def _value_or_slope(claim: Claim, curve: Curve) -> Estimate | None:
    if not _has_enough_points(claim, curve):
        return None
    if claim.kind == "value":
        return curve.y
    # A claim is about all of its range, so a point that was not reached leaves it with no slope.
    if claim.kind == "ridge":
        return estimate(fits.slope_through_all(curve.x, curve.best))
    return curve.slope(through_all=True)


def _ratio(claim: Claim, curve: Curve, divisor: Curve) -> Estimate | None:
    if not _has_enough_points(claim, curve):
        return None
    return curve.draws.divided_by(divisor.draws).estimate()


def _with_divisors(claim: Claim, answers: Answers, curves: list[Curve]) -> list[tuple[Curve, Curve]]:
    """Each curve of a ratio, with the one that `against` picks for it."""
    divisors = _complete_curves(answers, claim.against)
    if not curves or not divisors:
        return []
    if len(divisors) == 1:
        divisors = [divisors[0] for _ in curves]
    if len(divisors) != len(curves) or not all(map(_can_divide, curves, divisors, strict=True)):
        raise InputError("against must pick one cell, or one for each that where picks, at the same x")
    return list(zip(curves, divisors, strict=True))


def _can_divide(curve: Curve, divisor: Curve) -> bool:
    return len(divisor.x) == 1 or np.array_equal(curve.x, divisor.x)


def _with_verdict(finding: Finding, latest: Estimate, soonest: Estimate) -> Finding:
    """A curve has several points. The first that fails stands for all, or else the one nearest to failing."""
    least, most = finding.accepted_low, finding.accepted_high
    value, low, high = np.atleast_1d(*envelope(latest, soonest))
    unmeasurable = ~np.isfinite(soonest.value)  # a larger budget would not give it a value
    fails = (high < least) | (low > most) | unmeasurable
    holds = (least <= low) & (high <= most)
    verdict: Verdict
    if fails.any():
        verdict = "fails"
        worst = np.argmax(fails)
    else:
        verdict = "holds" if holds.all() else "unclear"
        overshoot = np.fmax(least - low, high - most)
        worst = np.argmax(np.nan_to_num(overshoot, nan=-np.inf))
    return finding._replace(measured=value[worst], low=low[worst], high=high[worst], verdict=verdict)
