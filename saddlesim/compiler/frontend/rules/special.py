"""The functions of `scipy.special` that are no ufuncs, and so do not hand a stand-in to its rule by themselves."""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from saddlesim.compiler.frontend.conversions import traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.rules.ufuncs import Axes, reduction


def _logsumexp(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> np.ndarray:
    # Subtracting the maximum would cost less, but would make a corner of every tie.
    return reduction(np.logaddexp, np.atleast_1d(traced(a)), axis, float, keepdims=keepdims)


def _log_softmax(x: ArrayLike, axis: Axes = None) -> np.ndarray:
    return traced(x) - _logsumexp(x, axis, keepdims=True)


def _softmax(x: ArrayLike, axis: Axes = None) -> np.ndarray:
    odds = np.exp(_log_softmax(x, axis))
    return odds / np.sum(odds, axis, keepdims=True)  # which cancels the rounding of a large logarithm


_RULES: dict[str, Callable] = {"logsumexp": _logsumexp, "log_softmax": _log_softmax, "softmax": _softmax}


def registered() -> list[Callable]:
    """SciPy's functions, each now with its rule. There are none until someone imports SciPy, which is slow."""
    module = sys.modules.get("scipy.special")
    functions = {getattr(module, name): rule for name, rule in _RULES.items() if hasattr(module, name)}
    for function, rule in functions.items():
        implements(function)(rule)
    return list(functions)
