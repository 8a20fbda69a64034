"""Linear systems, determinants and Cholesky's factor, for stacks of real matrices."""

from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import REAL, ArrayType, Node, apply, constant
from saddlesim.compiler.operations.indexing import gather, positions_in, reshape
from saddlesim.compiler.operations.reductions import reduce
from saddlesim.compiler.operations.routines import Call, Routine
from saddlesim.compiler.operations.stacks import by_lower_triangle, for_each_matrix, lower_half, part, times, transposed

_LARGEST_BY_MINORS = 4
_ILL_CONDITIONED = 2.0**36  # beyond it, second derivatives by way of the inverse keep under five digits


@dataclass(frozen=True)
class Solve(Routine):
    """From A and B, the X with A X = B. It is NaN where A is singular."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return inputs[1].types

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return for_each_matrix(lambda a, b: [np.linalg.solve(a, b)], [values[1].shape], *values)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        by_sides = apply(self, transposed(node.inputs[0]), cotangent)
        return by_sides if k == 1 else -times(by_sides, transposed(node))

    def code(self, node: Node, call: Call) -> str:
        _, d, columns = node.shape
        work = call.workspace(d * (d + columns + 1))
        return f"solve({', '.join([*call.results, work, *call.inputs, *map(call.size, node.shape)])})"


def inverse(stack: Node) -> Node:
    return apply(Solve(), stack, constant(np.broadcast_to(np.eye(stack.shape[-1]), stack.shape)))


def _determinant_call(name: str, node: Node, call: Call) -> str:
    count, d, _ = node.inputs[0].shape
    arguments = [*call.results, call.workspace(d * (d + 1)), *call.inputs, call.size(count), call.size(d)]
    return f"{name}({', '.join(arguments)})"


@dataclass(frozen=True)
class Determinant(Routine):
    """One number for each matrix."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(inputs[0].shape[:1], REAL),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.linalg.det(values[0]),)

    def simplified(self, *inputs: Node) -> Node | None:
        (stack,) = inputs
        if stack.shape[-1] == 1:
            return part(stack, np.s_[:, 0, 0])
        if stack.shape[-1] == 2:
            a, b, c, d = (part(stack, np.s_[:, i, j]) for i, j in np.ndindex(2, 2))
            return a * d - b * c
        return None

    def _cofactors(self, node: Node) -> Node:
        """The minors are right for a singular matrix too, but cost too much for a large one."""
        (stack,) = node.inputs
        count, d, _ = stack.shape
        if d > _LARGEST_BY_MINORS:
            return reshape(node, (count, 1, 1)) * transposed(inverse(stack))
        others = np.array([np.delete(np.arange(d), i) for i in range(d)])
        positions = positions_in(stack.shape)[:, others[:, None, :, None], others[None, :, None, :]]
        minors = apply(self, gather(stack, positions.reshape(-1, d - 1, d - 1)))
        return reshape(minors, stack.shape) * (-1.0) ** np.indices((d, d)).sum(axis=0)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        return reshape(cotangent, (node.size, 1, 1)) * self._cofactors(node)

    def corner(self, node: Node) -> Node | None:
        """The determinant is smooth at a singular matrix, but a derivative that takes the inverse fails there."""
        (stack,) = node.inputs
        if stack.shape[-1] <= _LARGEST_BY_MINORS:
            return None
        size, inverse_size = (reduce(np.maximum, np.abs(each), (1, 2)) for each in (stack, inverse(stack)))
        return ~(size * inverse_size < _ILL_CONDITIONED)

    def code(self, node: Node, call: Call) -> str:
        if node.inputs[0].shape[-1] == 3:
            return f"determinant_3({call.results[0]}, {call.workspace(12)}, {call.inputs[0]}, {call.size(node.size)})"
        return _determinant_call("determinant", node, call)


@dataclass(frozen=True)
class LogDeterminant(Routine):
    """A row for each matrix: the determinant's sign, and the logarithm of its absolute value."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType((inputs[0].shape[0], 2), REAL),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.column_stack(np.linalg.slogdet(values[0])),)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        return part(cotangent, np.s_[:, 1:, None]) * transposed(inverse(node.inputs[0]))

    def code(self, node: Node, call: Call) -> str:
        return _determinant_call("log_determinant", node, call)


@dataclass(frozen=True)
class Cholesky(Routine):
    """From the lower triangle of A, the L with L L' = A. Its last entry is NaN unless A is positive definite."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return inputs[0].types

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return for_each_matrix(lambda a: [np.linalg.cholesky(a)], [values[0].shape], np.tril(values[0]))

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        # From dL = L lower_half(inv(L) dA inv(L)').
        upper = transposed(node)
        one_side = apply(Solve(), upper, lower_half(times(upper, cotangent)))
        return by_lower_triangle(apply(Solve(), upper, transposed(one_side)))

    def code(self, node: Node, call: Call) -> str:
        return f"cholesky({', '.join([*call.results, *call.inputs, *map(call.size, node.shape[:2])])})"
