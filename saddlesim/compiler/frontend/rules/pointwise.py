"""Functions that act on each entry, and that are not ufuncs."""

import operator
from collections.abc import Callable, Sequence
from math import factorial

import numpy as np
from numpy.typing import ArrayLike

from saddlesim.arrays import Real, Truth
from saddlesim.compiler.frontend.array import as_array
from saddlesim.compiler.frontend.conversions import node_of, traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.rules.indexing import nonzero
from saddlesim.compiler.frontend.selection import Coordinates
from saddlesim.compiler.graph import REAL
from saddlesim.compiler.operations.indexing import select


def _chosen(condition: ArrayLike, x: ArrayLike, y: ArrayLike) -> np.ndarray:
    return as_array(select(node_of(condition), node_of(x), node_of(y)))


@implements(np.where)
def _where(condition: ArrayLike, *choices: ArrayLike) -> np.ndarray | tuple[Coordinates, ...]:
    return _chosen(condition, *choices) if choices else nonzero(condition)


@implements(np.select)
def _select(condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0) -> np.ndarray:
    found = traced(default)
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        found = _chosen(condition, choice, found)
    return found


@implements(np.piecewise)
def _piecewise(
    x: ArrayLike, condlist: ArrayLike, funclist: Sequence[ArrayLike | Callable[[np.ndarray], ArrayLike]]
) -> np.ndarray:
    """Each function is applied to all of x, so it must act on each entry alone."""
    values, masks = traced(x), traced(condlist)
    conditions = list(masks) if masks.ndim > values.ndim else [masks]
    pieces = [piece(values.copy()) if callable(piece) else piece for piece in funclist]
    default = pieces.pop() if len(pieces) > len(conditions) else 0
    return _select(conditions[::-1], pieces[::-1], default).astype(values.dtype)


@implements(np.clip)
def _clip(
    a: ArrayLike,
    a_min: ArrayLike | None = None,
    a_max: ArrayLike | None = None,
    *,
    min: ArrayLike | None = None,
    max: ArrayLike | None = None,
) -> np.ndarray:
    low = min if a_min is None else a_min
    high = max if a_max is None else a_max
    found = traced(a).copy("K") if low is None else np.maximum(traced(a), traced(low))
    return found if high is None else np.minimum(found, traced(high))


@implements(np.round, np.around)
def _round(a: ArrayLike, decimals: int = 0) -> np.ndarray:
    values, scale = traced(a), 10.0 ** abs(operator.index(decimals))
    if decimals < 0:
        return (np.rint(values / scale) * scale).astype(values.dtype)
    return np.rint(values * scale) / scale if values.dtype == REAL else values.copy("K")


@implements(np.fix)
def _fix(x: ArrayLike) -> np.ndarray:
    return np.trunc(traced(x))


@implements(np.nan_to_num, aliasing=True)
def _nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike | None = None,
    neginf: ArrayLike | None = None,
) -> np.ndarray:
    values, largest = traced(x), np.finfo(float).max
    if values.dtype != REAL:
        return values.copy("K") if copy else values
    tests = [np.isnan(values), _isposinf(values), _isneginf(values)]
    replacements = [nan, largest if posinf is None else posinf, -largest if neginf is None else neginf]
    found = np.copy(values) if copy or not values.shape else values
    found[...] = _select(tests, replacements, values)
    return found[()]


@implements(np.isposinf)
def _isposinf(x: ArrayLike) -> np.ndarray:
    return traced(x) == np.inf


@implements(np.isneginf)
def _isneginf(x: ArrayLike) -> np.ndarray:
    return traced(x) == -np.inf


@implements(np.isclose)
def _isclose(a: ArrayLike, b: ArrayLike, rtol: Real = 1e-5, atol: Real = 1e-8, equal_nan: bool = False) -> np.ndarray:
    a, b = traced(a).astype(float), traced(b).astype(float)
    close = ((np.abs(a - b) <= atol + rtol * np.abs(b)) & np.isfinite(b)) | (a == b)
    return close | (np.isnan(a) & np.isnan(b)) if equal_nan else close


@implements(np.allclose)
def _allclose(a: ArrayLike, b: ArrayLike, rtol: Real = 1e-5, atol: Real = 1e-8, equal_nan: bool = False) -> Truth:
    return np.all(_isclose(a, b, rtol, atol, equal_nan))


@implements(np.array_equal)
def _array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> Truth:
    left, right = traced(a1), traced(a2)
    if left.shape != right.shape:
        return False
    return np.all((left == right) | (np.isnan(left) & np.isnan(right) & equal_nan))


@implements(np.polyval)
def _polyval(p: ArrayLike, x: ArrayLike) -> np.ndarray:
    values = traced(x)
    total = np.zeros_like(values)
    for coefficient in traced(p):
        total = total * values + coefficient
    return total


@implements(np.sinc)
def _sinc(x: ArrayLike) -> np.ndarray:
    """Near 0 it is the series, since the derivatives of the quotient would lose all their digits."""
    angle = np.pi * traced(x)
    series = _polyval([(-1) ** k / factorial(2 * k + 1) for k in reversed(range(7))], angle * angle)
    return np.where(angle * angle < 0.04, series, np.sin(angle) / angle)[()]
