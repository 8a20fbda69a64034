"""Gives the check's plain run a kernel's eigenvectors and singular vectors, to tell why the two runs differ.

Their signs are arbitrary, and so is the basis among those of equal values. LAPACK chooses otherwise than a kernel.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from saddlesim.compiler.frontend.interception import substituting
from saddlesim.compiler.graph import in_order
from saddlesim.compiler.operations.orthogonal import SVD, Eigh
from saddlesim.compiler.program import Program
from saddlesim.components.component import Component
from saddlesim.engine.compiled import CompiledFunction

SIGNS_MATTER = (
    "it depends on the signs of the vectors from np.linalg.eigh or svd, which are arbitrary, and differ between "
    "NumPy and compiled code. Use each vector twice, as in (V * f(w)) @ V.T or U @ Vh, or fix the signs before you "
    "use or keep the vectors, as by V = V * np.where(V.sum(axis=0) < 0, -1, 1)"
)


def chooses_bases(program: Program) -> bool:
    operations = (node.operation for node in in_order(program.outputs))
    return any(isinstance(operation, SVD) or operation == Eigh(with_vectors=True) for operation in operations)


def _signs(ours: np.ndarray, numpys: np.ndarray) -> np.ndarray:
    """For each column, -1 if ours points the other way, and otherwise 1."""
    return np.where(np.sum(ours * numpys, axis=-2) < 0, -1.0, 1.0)


def _match_signs_of_eigh(ours: list[np.ndarray], numpys: Sequence[np.ndarray]) -> None:
    _, vectors = ours
    vectors *= _signs(vectors, numpys[1])[..., None, :]


def _match_signs_of_svd(ours: list[np.ndarray], numpys: Sequence[np.ndarray]) -> None:
    """A left and a right singular vector turn together."""
    left, values, right = ours
    signs, pairs = _signs(left, numpys[0]), values.shape[-1]
    left *= signs[..., None, :]
    right[..., :pairs, :] *= signs[..., :pairs, None]


def _by_a_kernel(
    function: Callable, match_signs: Callable | None, a: ArrayLike, *args: object, **options: object
) -> object:
    matrix = np.asarray(a, float)
    numpys = function(matrix, *args, **options)
    if isinstance(numpys, np.ndarray):  # only the values were asked for
        return numpys
    kernel = CompiledFunction(lambda _, row: function(row.reshape(matrix.shape), *args, **options), [None], matrix.size)
    ours = [found[0] for found in kernel(matrix.reshape(1, -1))]
    if match_signs is not None:
        match_signs(ours, numpys)
    return type(numpys)(*ours)


def with_a_kernels_bases(components: Sequence[Component], numpys_signs: bool) -> AbstractContextManager[None]:
    """Inside, these components get a kernel's vectors from `np.linalg.eigh` and `svd`."""
    modules = {base.__module__ for component in components for base in type(component).__mro__}
    matchers: dict[Callable, Callable] = {np.linalg.eigh: _match_signs_of_eigh, np.linalg.svd: _match_signs_of_svd}
    substitutes = {
        function: partial(_by_a_kernel, function, match if numpys_signs else None)
        for function, match in matchers.items()
    }
    return substituting(substitutes, (vars(sys.modules[name]) for name in modules if name in sys.modules))
