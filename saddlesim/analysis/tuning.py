"""Tunes a set of cells over some variables: the best setting, y there, and whether it lies at the edge of the grid."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from saddlesim.analysis import fits, selection_bias
from saddlesim.analysis.resampling import Readings
from saddlesim.errors import InputError
from saddlesim.scenario.queries import Statistic
from saddlesim.wording import exact, number


@dataclass
class Optimum:
    """The outcome of tuning. Only `y` is known if no candidate has a finite value."""

    y: Readings
    place: np.ndarray  # draws of the best value of a lone variable, between the points of its grid; or NaN
    setting: dict[str, object] = field(default_factory=dict)  # the best value of each variable that is used
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # a 95% interval for each number among those
    edges: list[str] = field(default_factory=list)  # the variables whose best value is at an end of their grid
    cell: int | None = None  # the index of the best cell, unless y was interpolated between cells
    reason: str = ""  # why y is unknown, if a level was not met
    unmatched: list[str] = field(default_factory=list)  # the winner's rivals that miss the level, as "beta = 0.99"


def _numeric(settings: pd.DataFrame) -> list[str]:
    """The variables that have an order. Words and flags have none, and so no edge."""
    return [name for name in settings if settings[name].dtype.kind in "fi"]


def _edges(settings: pd.DataFrame, winner: int) -> list[str]:
    """The variables in which the winner lacks a neighbour on one side. A `where` may have made the grid ragged."""
    same = settings == settings.iloc[winner]
    edges = []
    for name in _numeric(settings):
        values = settings[name].to_numpy()
        line = values[same.drop(columns=name).all(axis=1).to_numpy()]
        if len(line) < 2:
            line = values
        if not line.min() < values[winner] < line.max():
            edges.append(name)
    return edges


def least(settings: pd.DataFrame, draws: np.ndarray, statistic: Statistic, *, refine: bool) -> Optimum:
    """Find the candidate with the least y.

    Parameters
    ----------
    settings
        A row for each candidate, and a column for each variable that they use.
    draws
        Those of y, with a column for each candidate.
    statistic
        What they are draws of.
    refine
        With one numeric variable, look between the candidates, on a parabola through three of them.
    """
    numeric = _numeric(settings)
    place, plain = np.full(len(draws), np.nan), draws.min(axis=1)
    if refine and len(numeric) == settings.shape[1] == 1:
        x = settings[numeric[0]].to_numpy(float)
        order = np.argsort(x)
        place, plain = fits.lowest(x[order], draws[:, order])
    if not np.isfinite(plain[0]):
        return Optimum(Readings(plain, plain), place)

    winner = int(np.argmin(draws[0]))
    contenders = settings[selection_bias.contenders(draws, winner)]
    return Optimum(
        y=Readings(plain, selection_bias.corrected(draws, winner, plain[0], statistic)),
        place=place,
        setting={name: settings[name].iloc[winner] for name in settings},
        ranges={name: (contenders[name].min(), contenders[name].max()) for name in numeric},
        edges=_edges(settings, winner),
        cell=winner,
    )


def _why_missed(quantity: str, levels: np.ndarray, level: float, variable: str) -> str:
    finite = levels[np.isfinite(levels)]
    if len(finite) == 0:
        return f"{quantity} has no finite value"
    if finite.min() <= level <= finite.max():
        return f"{quantity} passes {number(level)} only beside a value that is not positive or was not reached"
    span = f"{number(finite.min())} to {number(finite.max())}"
    return f"{quantity} never equals {number(level)}: it spans {span}; widen the sweep of {variable}, or change at"


def _unmatched(settings: pd.DataFrame, winner: int, misses: np.ndarray) -> list[str]:
    """The candidates that miss the level, among those that differ from the winner in one variable."""
    same = settings == settings.iloc[winner]
    found = []
    for name in settings:
        values = settings[name][misses & same.drop(columns=name).all(axis=1).to_numpy()]
        if len(values):
            found.append(f"{name} = {' or '.join(map(exact, values))}")
    return found


def at_level(
    settings: pd.DataFrame, draws: np.ndarray, statistic: Statistic, quantity: str, levels: np.ndarray, level: float
) -> Optimum:
    """Find y where another quantity has a given level. The first variable meets it, and any others are tuned.

    The first three are as for `least`, and `levels` holds draws of that other `quantity`.
    """
    unknown = np.full(len(draws), np.nan)
    if settings.shape[1] == 0:
        return Optimum(Readings(unknown, unknown), unknown, reason="it uses no variable of over")
    first, *others = settings.columns
    if first not in _numeric(settings):
        raise InputError(f"equal needs a number to interpolate over, and {first} is not one")
    x = settings[first].to_numpy(float)
    groups = settings.groupby(others, dropna=False).ngroup().to_numpy() if others else np.zeros(len(x))
    order = np.argsort(x)
    lines = [order[groups[order] == group] for group in np.unique(groups)]
    y = np.column_stack([fits.interpolate(levels[:, line], draws[:, line], level) for line in lines])
    crossing = np.flatnonzero(np.isfinite(y[0]))
    if np.isnan(draws[0]).any():
        return Optimum(Readings(unknown, unknown), unknown, reason="some cells have no value yet")
    if len(crossing) == 0:
        return Optimum(Readings(unknown, unknown), unknown, reason=_why_missed(quantity, levels[0], level, first))

    # A line that misses the level is no candidate. A resample in which all of them miss it has no value.
    grid = settings[others].iloc[[line[0] for line in lines]]
    optimum = least(grid.iloc[crossing], np.where(np.isnan(y), np.inf, y)[:, crossing], statistic, refine=False)
    assert optimum.cell is not None
    winner = int(crossing[optimum.cell])
    optimum.edges = _edges(grid, winner)
    optimum.unmatched = _unmatched(grid, winner, ~np.isfinite(y[0]))
    line = lines[winner]
    values = np.broadcast_to(x[line], (len(draws), len(line)))
    if fits.is_spaced_from_one(x[line]):
        matched = 1 - fits.interpolate(levels[:, line], 1 - values, level)
    else:
        matched = fits.interpolate(levels[:, line], values, level)
    optimum.y = optimum.y.map(lambda reading: np.where(np.isinf(reading), np.nan, reading))
    optimum.setting = {first: matched[0], **optimum.setting}
    _, low, high = Readings(matched, matched).estimate()
    optimum.ranges[first] = (float(low), float(high))
    optimum.cell = None
    return optimum
