"""What the operations on stacks of matrices share. A stack has the shape (count, rows, columns)."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import Node, apply
from saddlesim.compiler.operations.indexing import rearranged, select, transpose
from saddlesim.compiler.operations.routines import MatrixProduct


def for_each_matrix(
    function: Callable[..., Sequence[np.ndarray]], shapes: Sequence[Shape], *stacks: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The stacked results of a function of NumPy's. Where that would raise an error, a kernel gives NaN."""
    results = tuple(np.full(shape, np.nan) for shape in shapes)
    for k, matrices in enumerate(zip(*stacks, strict=True)):
        if np.isfinite(matrices[0]).all():
            with suppress(np.linalg.LinAlgError):
                for result, found in zip(results, function(*matrices), strict=True):
                    result[k] = found
    return results


def part(stack: Node, key: tuple) -> Node:
    """`stack[key]`"""
    return rearranged(stack, lambda positions: positions[key])


def transposed(stack: Node) -> Node:
    return transpose(stack, (0, 2, 1))


def times(left: Node, right: Node) -> Node:
    return apply(MatrixProduct(), left, right)


def lower_half(stack: Node) -> Node:
    """The entries below the diagonal, and half of those on it."""
    d = stack.shape[-1]
    return select(np.tri(d, dtype=bool), stack * (1 - np.eye(d) / 2), 0.0)


def by_lower_triangle(cotangent: Node) -> Node:
    """From the derivative by a symmetric matrix, that by the triangle which it is read from."""
    return lower_half(cotangent + transposed(cotangent))
