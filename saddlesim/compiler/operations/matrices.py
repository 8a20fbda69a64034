"""Functions of symmetric matrices."""

from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import BOOLEAN, ArrayType, Node
from saddlesim.compiler.operations.routines import Call, Routine
from saddlesim.lanes.quadrature import CUTOFF


def _eigh(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """LAPACK raises an error on a matrix that is not finite, where a kernel passes NaN on."""
    if not np.isfinite(matrix).all():
        return np.full(len(matrix), np.nan), np.full(matrix.shape, np.nan)
    return np.linalg.eigh(matrix)


@dataclass(frozen=True)
class InverseRoot(Routine):
    """((G + inside I)^(1/2) + outside I)^(-1) g, from G, g, inside, outside and the nodes of the quadrature."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return inputs[1].types

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        matrix, g, inside, outside = values[:4]
        eigenvalues, vectors = _eigh(matrix + inside * np.eye(len(g)))
        kept = ~(eigenvalues + outside**2 <= CUTOFF * len(g) * eigenvalues.sum())
        vectors = vectors[:, kept]
        return (vectors / (np.sqrt(np.maximum(eigenvalues[kept], 0)) + outside) @ (vectors.T @ g),)

    def code(self, node: Node, call: Call) -> str:
        d, inputs = node.size, ", ".join(call.inputs)
        if d == 2:  # a closed form, which takes no nodes
            return f"inverse_root_2({call.results[0]}, {inputs})"
        return f"inverse_root({call.results[0]}, {call.workspace(d * (d + 4))}, {inputs}, {call.size(d)})"


@dataclass(frozen=True)
class EigenvaluesAtLeast(Routine):
    """From a vector, a matrix and a bound: a witness, and whether no eigenvalue is below the bound.

    Where one is, the witness is some v with v'Hv <= bound v'v. Elsewhere it is the given vector.
    """

    has_parts = True
    updates_first_input = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (*inputs[0].types, ArrayType((), BOOLEAN))

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        witness, matrix, bound = values
        eigenvalues, vectors = _eigh(matrix)
        passes = np.asarray(eigenvalues[0] >= bound)
        return (witness if passes else vectors[:, 0]), passes

    def code(self, node: Node, call: Call) -> str:
        witness, passes = call.results
        _, matrix, bound = call.inputs
        d = node.size
        work = call.workspace(d * (d + 1))
        return f"{passes} = eigenvalues_at_least({witness}, {work}, {matrix}, {bound}, {call.size(d)})"
