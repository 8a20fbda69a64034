"""Functions that act on each entry, and that are not ufuncs."""

from collections.abc import Sequence
from math import factorial
from typing import Any

import numpy as np

from saddlesim.compiler.frontend.array import as_array
from saddlesim.compiler.frontend.conversions import node_of, traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.rules.indexing import nonzero
from saddlesim.compiler.graph import REAL
from saddlesim.compiler.operations.indexing import select


@implements(np.where)
def _where(condition: object, *choices: object) -> Any:
    return as_array(select(*map(node_of, (condition, *choices)))) if choices else nonzero(condition)


@implements(np.select)
def _select(condlist: Sequence[object], choicelist: Sequence[object], default: object = 0) -> Any:
    found = default
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        found = _where(condition, choice, found)
    return found


@implements(np.piecewise)
def _piecewise(x: object, condlist: Any, funclist: Sequence[Any]) -> Any:
    """Each function is applied to all of x, so it must act on each entry alone."""
    values = traced(x)
    conditions = list(condlist) if isinstance(condlist, list | tuple) else [condlist]
    pieces = [piece(values.copy()) if callable(piece) else piece for piece in funclist]
    default = pieces.pop() if len(pieces) > len(conditions) else 0
    return _select(conditions[::-1], pieces[::-1], default).astype(values.dtype)


@implements(np.clip)
def _clip(a: object, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    found = traced(a).copy("K") if low is None else np.maximum(traced(a), traced(low))
    return found if high is None else np.minimum(found, traced(high))


@implements(np.round, np.around)
def _round(a: object, decimals: int = 0) -> Any:
    values, scale = traced(a), 10.0 ** abs(decimals)
    if decimals < 0:
        return (np.rint(values / scale) * scale).astype(values.dtype)
    return np.rint(values * scale) / scale if values.dtype == REAL else values.copy("K")


@implements(np.fix)
def _fix(x: object) -> Any:
    return np.trunc(traced(x))


@implements(np.nan_to_num)
def _nan_to_num(x: object, *, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    values, largest = traced(x), np.finfo(float).max
    if values.dtype != REAL:
        return values.copy("K")
    tests = [np.isnan(values), _isposinf(values), _isneginf(values)]
    replacements = [nan, largest if posinf is None else posinf, -largest if neginf is None else neginf]
    return _select(tests, replacements, values)[()]


@implements(np.isposinf)
def _isposinf(x: object) -> Any:
    return traced(x) == np.inf


@implements(np.isneginf)
def _isneginf(x: object) -> Any:
    return traced(x) == -np.inf


@implements(np.isclose)
def _isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    a, b = traced(a).astype(float), traced(b).astype(float)
    close = ((np.abs(a - b) <= atol + rtol * np.abs(b)) & np.isfinite(b)) | (a == b)
    return close | (np.isnan(a) & np.isnan(b)) if equal_nan else close


@implements(np.allclose)
def _allclose(a: object, b: object, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    return np.all(_isclose(a, b, rtol, atol, equal_nan))


@implements(np.array_equal)
def _array_equal(a1: object, a2: object) -> Any:
    left, right = traced(a1), traced(a2)
    return left.shape == right.shape and np.all(left == right)


@implements(np.polyval)
def _polyval(p: object, x: object) -> Any:
    values = traced(x)
    total: Any = np.zeros_like(values)
    for coefficient in traced(p):
        total = total * values + coefficient
    return total


@implements(np.sinc)
def _sinc(x: object) -> Any:
    """Near 0 it is the series, since the derivatives of the quotient would lose all their digits."""
    angle = np.pi * traced(x)
    series = _polyval([(-1) ** k / factorial(2 * k + 1) for k in reversed(range(7))], angle * angle)
    return np.where(angle * angle < 0.04, series, np.sin(angle) / angle)[()]
