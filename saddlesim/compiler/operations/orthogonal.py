"""Factorisations with orthogonal factors, for stacks of real matrices.

Eigenvectors and singular vectors are fixed only up to their signs, and up to a rotation among those of equal values.
In that, a kernel's choice is not NumPy's. Its Q and R are NumPy's.
"""

from dataclasses import dataclass

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import REAL, ArrayType, Node, apply, constant
from saddlesim.compiler.operations.indexing import concatenate, gather, positions_in, select
from saddlesim.compiler.operations.reductions import reduce
from saddlesim.compiler.operations.routines import Call, Routine
from saddlesim.compiler.operations.stacks import by_lower_triangle, for_each_matrix, part, times, transposed
from saddlesim.errors import InputError

# Gaps between values, relative to the largest. Dividing by a smaller one than the first would leave under five
# digits, so that is a corner. A smaller one than the second is only rounding.
_CORNER_GAP, _ROUNDING_GAP = 2.0**-36, 2.0**-47
_CORNER_GAP_OF_VECTORS = _CORNER_GAP**0.5  # their second derivatives divide by a gap twice


def _largest(values: Node) -> Node:
    """The largest absolute value in each row, as a column."""
    return part(reduce(np.maximum, np.abs(values), [1]), np.s_[:, None])


def _are_tied(ordered: Node, least_gap: float) -> Node:
    gaps = part(ordered, np.s_[:, 1:]) - part(ordered, np.s_[:, :-1])
    return np.abs(gaps) <= least_gap * _largest(ordered)


def _of_reals(shapes: list[Shape]) -> tuple[ArrayType, ...]:
    return tuple(ArrayType(shape, REAL) for shape in shapes)


@dataclass(frozen=True)
class Eigh(Routine):
    """From each lower triangle: a row of ascending eigenvalues, above the matrix of eigenvectors if that is wanted.

    The eigenvalues are NaN if the triangle is not finite.
    """

    with_vectors: bool

    def _shape(self, stack: Shape) -> Shape:
        count, d, _ = stack
        return count, d + 1 if self.with_vectors else 1, d

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return _of_reals([self._shape(inputs[0].shape)])

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        def rows(matrix: np.ndarray) -> list[np.ndarray]:
            return [np.vstack(np.linalg.eigh(matrix)) if self.with_vectors else np.linalg.eigvalsh(matrix)]

        return for_each_matrix(rows, [self._shape(values[0].shape)], np.tril(values[0]))

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        vectors = part(apply(Eigh(with_vectors=True), *node.inputs), np.s_[:, 1:])
        scaled = vectors * part(cotangent, np.s_[:, :1])
        if self.with_vectors:
            values = part(node, np.s_[:, :1])
            gaps = values - transposed(values)
            # Leaving out equal pairs is right if they stay equal nearby. If they part, the probes of a corner mend it.
            is_apart = np.abs(gaps) > _ROUNDING_GAP * part(_largest(part(node, np.s_[:, 0])), np.s_[:, :, None])
            turning = times(transposed(vectors), part(cotangent, np.s_[:, 1:])) / select(is_apart, gaps, 1.0)
            scaled = scaled + times(vectors, select(is_apart, turning, 0.0))
        return by_lower_triangle(times(scaled, transposed(vectors)))

    def corner(self, node: Node) -> Node | None:
        least_gap = _CORNER_GAP_OF_VECTORS if self.with_vectors else _CORNER_GAP
        return _are_tied(part(node, np.s_[:, 0]), least_gap) if node.shape[-1] > 1 else None

    def code(self, node: Node, call: Call) -> str:
        count, rows, d = node.shape
        (out,), (stack,), length = call.results, call.inputs, rows - 1
        if d == 2:
            return f"eigh_2({out}, {stack}, {call.size(count)}, {call.size(length)})"
        work = call.workspace(d * (d + length + 3))
        return f"eigh({', '.join([out, work, stack, *map(call.size, (count, d, length))])})"


def _svd_call(node: Node, call: Call, results: list[str], columns: int) -> str:
    count, m, n = node.inputs[0].shape
    work = call.workspace(n * (m + n + 4) + m * columns)
    return f"svd({', '.join([*results, work, *call.inputs, *map(call.size, (count, m, n, columns))])})"


@dataclass(frozen=True)
class SingularValues(Routine):
    """A descending row for each matrix, which must not be wider than tall. It is NaN if the matrix is not finite."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return _of_reals([inputs[0].shape[::2]])

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return for_each_matrix(lambda a: [np.linalg.svdvals(a)], [values[0].shape[::2]], *values)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        # They are the largest eigenvalues of [[0, A'], [A, 0]], whose eigenvectors are (v, u) / sqrt(2).
        (stack,) = node.inputs
        count, m, n = stack.shape
        positions = np.full((count, n + m, n + m), stack.size)
        positions[:, n:, :n] = positions_in(stack.shape)
        both = apply(Eigh(with_vectors=True), gather(concatenate([stack, constant(0.0)]), positions))
        vectors = part(both, np.s_[:, 1:, : m - 1 : -1])
        left, right = part(vectors, np.s_[:, n:]), part(vectors, np.s_[:, :n])
        return times(left * part(2 * cotangent, np.s_[:, None]), transposed(right))

    def corner(self, node: Node) -> Node | None:
        vanishes = part(node, np.s_[:, -1:]) <= _CORNER_GAP * _largest(node)
        return concatenate([vanishes, _are_tied(node, _CORNER_GAP)]) if node.shape[1] > 1 else vanishes

    def code(self, node: Node, call: Call) -> str:
        return _svd_call(node, call, [call.results[0]] * 3, columns=0)  # the other two pointers are not used


@dataclass(frozen=True)
class SVD(Routine):
    """S, U and V' of matrices that are not wider than tall. S is NaN if the matrix is not finite."""

    full_matrices: bool
    has_parts = True

    def _shapes(self, stack: Shape) -> list[Shape]:
        count, m, n = stack
        return [(count, n), (count, m, m if self.full_matrices else n), (count, n, n)]

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return _of_reals(self._shapes(inputs[0].shape))

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        def factors(matrix: np.ndarray) -> list[np.ndarray]:
            u, s, vh = np.linalg.svd(matrix, self.full_matrices)
            return [s, u, vh]

        return for_each_matrix(factors, self._shapes(values[0].shape), *values)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        raise InputError(
            "np.linalg.svd with its vectors has no derivative, and so neither have pinv and lstsq; "
            "use svdvals, eigh or solve, or give the landscape `gradient` and `hessian_at`"
        )

    def code(self, node: Node, call: Call) -> str:
        return _svd_call(node, call, list(call.results), columns=node.types[1].shape[2])


@dataclass(frozen=True)
class QR(Routine):
    """Q and R. If `complete`, Q is square."""

    complete: bool
    has_parts = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        count, m, n = inputs[0].shape
        inner = m if self.complete else min(m, n)
        return _of_reals([(count, m, inner), (count, inner, n)])

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return tuple(np.linalg.qr(values[0], "complete" if self.complete else "reduced"))

    def code(self, node: Node, call: Call) -> str:
        (count, m, n), inner = node.inputs[0].shape, node.shape[2]
        work = call.workspace(m * (n + inner))
        return f"qr({', '.join([*call.results, work, *call.inputs, *map(call.size, (count, m, n, inner))])})"
