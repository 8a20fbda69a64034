"""Functions of symmetric matrices for components, on traced arrays and on ordinary ones."""

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import is_varying, node_of
from saddlesim.compiler.graph import REAL
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.matrices import EigenvaluesAtLeast, InverseRoot
from saddlesim.compiler.operations.orthogonal import Eigh
from saddlesim.compiler.values import call
from saddlesim.lanes import quadrature


def _real(value: Real) -> Array:
    return result(cast(node_of(value), REAL)) if is_varying(value) else np.asarray(value, float)


def inverse_root(matrix: Array, g: Array, inside: Real = 0.0, outside: Real = 0.0) -> Array:
    """((G + inside I)^(1/2) + outside I)^(-1) g, for a semidefinite G whose range holds the vector g.

    Directions where G + inside + outside^2 is below 4 d ulp of the trace are not amplified.
    """
    if np.ndim(g) != 1 or np.shape(matrix) != (len(g), len(g)):
        raise ValueError(f"a matrix of shape {np.shape(matrix)} cannot divide an array of shape {np.shape(g)}")
    operands = [_real(value) for value in (matrix, g, inside, outside)]
    if len(g) != 2 and is_varying(*operands):
        operands.append(quadrature.nodes())
    return call(InverseRoot(), *operands)[0]


def eigh(matrix: Array) -> tuple[Array, Array]:
    """A symmetric matrix's eigenvalues and eigenvectors. Unlike in `np.linalg.eigh`, a NaN does not end the run."""
    (both,) = call(Eigh(with_vectors=True), _real(matrix)[None])
    return both[0, 0], both[0, 1:]


def eigenvalues_at_least(matrix: Array, bound: Real, witness: Array) -> tuple[Truth, Array]:
    """Whether a symmetric matrix has no eigenvalue below `bound`; and `witness`, or a direction that shows one."""
    witness, passes = call(EigenvaluesAtLeast(), _real(witness), _real(matrix), _real(bound))
    return passes, witness
