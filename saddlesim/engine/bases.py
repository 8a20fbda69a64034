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


def _match_signs(ours: list[np.ndarray], numpys: Sequence[np.ndarray]) -> None:
    """Turn our vectors round where NumPy's point the other way. A left and a right singular vector turn together."""
    is_svd = len(ours) == 3
    k = 0 if is_svd else 1
    signs = np.where(np.sum(ours[k] * numpys[k], axis=-2) < 0, -1.0, 1.0)
    ours[k] *= signs[..., None, :]
    if is_svd:
        pairs = ours[1].shape[-1]
        ours[2][..., :pairs, :] *= signs[..., :pairs, None]


def _by_a_kernel(function: Callable, numpys_signs: bool, a: ArrayLike, *args: object, **options: object) -> object:
    matrix = np.asarray(a, float)
    numpys = function(matrix, *args, **options)
    if isinstance(numpys, np.ndarray):  # only the values were asked for
        return numpys
    kernel = CompiledFunction(lambda _, row: function(row.reshape(matrix.shape), *args, **options), [None], matrix.size)
    ours = [found[0] for found in kernel(matrix.reshape(1, -1))]
    if numpys_signs:
        _match_signs(ours, numpys)
    return type(numpys)(*ours)


def with_a_kernels_bases(components: Sequence[Component], numpys_signs: bool) -> AbstractContextManager[None]:
    """Inside, these components get a kernel's vectors from `np.linalg.eigh` and `svd`."""
    modules = {base.__module__ for component in components for base in type(component).__mro__}
    functions: list[Callable] = [np.linalg.eigh, np.linalg.svd]
    substitutes = {function: partial(_by_a_kernel, function, numpys_signs) for function in functions}
    return substituting(substitutes, (vars(sys.modules[name]) for name in modules if name in sys.modules))
