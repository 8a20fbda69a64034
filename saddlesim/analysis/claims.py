"""Measures each claim, and gives its verdict."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from saddlesim.analysis import fits
from saddlesim.analysis.censored import Estimate, envelope
from saddlesim.analysis.curves import Answers, Curve
from saddlesim.analysis.naming import name_of
from saddlesim.analysis.resampling import estimate
from saddlesim.analysis.samples import select
from saddlesim.errors import InputError, located
from saddlesim.scenario.queries import Claim
from saddlesim.storage.tables import Tables

FEWEST_POINTS = 3  # for a slope


class Finding(NamedTuple):
    claim: str
    cells: str
    predicted: str
    accepted_low: float
    accepted_high: float
    measured: float = np.nan
    low: float = np.nan
    high: float = np.nan
    verdict: str = "not tested"


def _curves(answers: Answers, conditions: list[str]) -> list[Curve]:
    positions = select(answers.tables, conditions, undecided=False)
    return answers.curves(positions) if len(positions) and answers.tables.complete[positions].all() else []


def _others(claim: Claim, answers: Answers, curves: list[Curve]) -> list[Curve]:
    """What each curve of a ratio is divided by."""
    others = _curves(answers, claim.against)
    others *= len(curves) if len(others) == 1 else 1
    matching = (len(b.x) == 1 or np.array_equal(a.x, b.x) for a, b in zip(curves, others, strict=False))
    if curves and others and not (len(others) == len(curves) and all(matching)):
        raise InputError("against must pick one cell, or one for each that where picks, at the same x")
    return others


def _estimates(claim: Claim, answers: Answers) -> Iterator[tuple[Curve, Estimate | None]]:
    fewest = claim.points or (FEWEST_POINTS if claim.kind in ("slope", "ridge") else 1)
    curves = _curves(answers, claim.where)
    others = _others(claim, answers, curves) if claim.kind == "ratio" else curves
    for curve, other in zip(curves, others, strict=False):
        if len(curve.points) < fewest:
            yield curve, None
        elif claim.kind == "value":
            yield curve, curve.y
        elif claim.kind == "ratio":
            yield curve, estimate(curve.draws / other.draws)
        else:
            draws = curve.best if claim.kind == "ridge" else curve.draws
            # A claim is about all of its range, so a point that was not reached leaves it with no slope.
            yield curve, estimate(fits.power_law(curve.x, draws)[0] + 0 * fits.log(draws[0]).sum())


def _verdict(claim: Claim, latest: Estimate, soonest: Estimate) -> tuple[float, float, float, str]:
    """Of several points, the one nearest to failing stands for all."""
    (least, most), (value, low, high) = claim.between, map(np.atleast_1d, envelope(latest, soonest))
    unmeasured = ~np.isfinite(np.atleast_1d(soonest[0]))  # and a larger budget would not change that
    inside, outside = (least <= low) & (high <= most), (high < least) | (low > most) | unmeasured
    k = np.argmax(outside if outside.any() else np.nan_to_num(np.fmax(least - low, high - most), nan=-np.inf))
    return value[k], low[k], high[k], "fails" if outside.any() else "holds" if inside.all() else "unclear"


def judge(tables: Tables, claim: Claim) -> list[Finding]:
    """One finding for each series. It holds if its whole interval is accepted, and fails if none of it is."""
    predicted = claim.predicted if isinstance(claim.predicted, str) else f"{claim.predicted:.3g}"
    untested, findings = Finding(claim.text, "", predicted, *claim.between), []
    both = (_estimates(claim, Answers(tables, claim, soonest)) for soonest in (False, True))
    with np.errstate(all="ignore"), located(f"claim {claim.text!r}"):
        for (curve, latest), (_, soonest) in zip(*both, strict=True):
            found = _verdict(claim, latest, soonest) if latest and soonest else ()
            outcome: dict[str, Any] = dict(zip(("measured", "low", "high", "verdict"), found, strict=False))
            findings.append(untested._replace(cells=name_of(curve.name), **outcome))
    return findings or [untested]


def claim_table(tables: Tables) -> pd.DataFrame:
    findings = [finding for claim in tables.scenario["claim"] for finding in judge(tables, Claim.read(claim))]
    return pd.DataFrame(findings, columns=list(Finding._fields))
