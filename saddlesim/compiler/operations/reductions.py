"""Operations that run along the last axes with a running value: sums, extremes and cumulative sums."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import BOOLEAN, ELEMENTWISE, INTEGER, REAL, ArrayType, Node, Operation, apply, constant
from saddlesim.compiler.operations.elementwise import Function
from saddlesim.compiler.operations.indexing import (
    broadcast,
    concatenate,
    gather,
    positions_in,
    rearranged,
    reshape,
    select,
    transpose,
)

_INITIAL: dict[np.ufunc, dict[np.dtype, float]] = {
    np.add: {REAL: 0.0, INTEGER: 0, BOOLEAN: False},
    np.maximum: {REAL: -np.inf, INTEGER: -(2**63), BOOLEAN: False},
    np.minimum: {REAL: np.inf, INTEGER: 2**63 - 1, BOOLEAN: True},
}


@dataclass(frozen=True)
class Fold(Operation):
    """Combines the entries along the last `axes` axes, in order, with a running value."""

    ufunc: np.ufunc
    axes: int

    def initial(self, node: Node) -> Node:
        return constant(_INITIAL[self.ufunc][node.dtype])

    def code(self, node: Node) -> str:
        """The next running value, from the last one {0} and the entries {1}, ..."""
        function = ELEMENTWISE[self.ufunc]
        assert isinstance(function, Function)
        return function.code(node.dtype)


@dataclass(frozen=True)
class Reduce(Fold):
    """The sum, the maximum or the minimum. On booleans these are `any` and `all`."""

    only_routes = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(inputs[0].shape[: -self.axes], inputs[0].dtype),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        (array,) = values
        return (np.asarray(self.ufunc.reduce(array, axis=tuple(range(-self.axes, 0)), dtype=array.dtype)),)

    def _spread(self, result: Node, array: Node) -> Node:
        return broadcast(reshape(result, result.shape + (1,) * self.axes), array.shape)

    def _extremes(self, node: Node) -> tuple[Node, Node]:
        """Which entries are the extreme, and how many of them there are. A NaN is one, so that it is passed on."""
        (array,) = node.inputs
        chosen = ~(np.abs(array - self._spread(node, array)) > 0)
        return chosen, apply(Reduce(np.add, self.axes), select(chosen, 1.0, 0.0))

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        (array,) = node.inputs
        if self.ufunc is np.add:
            return self._spread(cotangent, array)
        chosen, count = self._extremes(node)
        return select(chosen, self._spread(cotangent / count, array), 0.0)

    def corner(self, node: Node) -> Node | None:
        return None if self.ufunc is np.add or node.dtype != REAL else self._extremes(node)[1] > 1

    def simplified(self, *inputs: Node) -> Node | None:
        (array,) = inputs
        shape = array.shape[: -self.axes]
        return reshape(array, shape) if set(array.shape[-self.axes :]) == {1} else None


@dataclass(frozen=True)
class SumOfProducts(Fold):
    """The sum of a * b, rounded once for each entry. Only the last passes make it, so it needs no derivative."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(max((node.shape for node in inputs), key=len)[: -self.axes], REAL),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.asarray(np.sum(values[0] * values[1], axis=tuple(range(-self.axes, 0)))),)

    def code(self, node: Node) -> str:
        return "fma({1}, {2}, {0})"


@dataclass(frozen=True)
class CumulativeSum(Fold):
    """Every running value of a sum along the last axis."""

    ufunc: np.ufunc = np.add
    axes: int = 1
    only_routes = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return inputs[0].types

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.add.accumulate(values[0], axis=-1, dtype=values[0].dtype),)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        def backwards(array: Node) -> Node:
            return rearranged(array, lambda positions: positions[..., ::-1])

        return backwards(apply(self, backwards(cotangent)))


def reduce(ufunc: np.ufunc, array: Node, axes: Sequence[int] | None = None) -> Node:
    """`np.add`, `np.maximum` or `np.minimum` over some axes, or over all."""
    reduced = sorted(range(array.ndim) if axes is None else axes)
    if not reduced:
        return array
    kept = [axis for axis in range(array.ndim) if axis not in reduced]
    return apply(Reduce(ufunc, len(reduced)), transpose(array, kept + reduced))


def anywhere(mask: Node) -> Node:
    return reduce(np.maximum, mask)


def reduce_by_halves(ufunc: np.ufunc, array: Node) -> Node:
    """Any associative function along the first axis, as a tree of element-wise calls, whose derivatives it has."""
    while array.shape[0] > 1:
        length = array.shape[0]
        positions, half = positions_in(array.shape), length // 2
        pairs = ufunc(gather(array, positions[:half]), gather(array, positions[half : 2 * half]))
        odd_one_out = gather(array, positions[2 * half :])
        array = reshape(concatenate([pairs, odd_one_out]), (length - half, *array.shape[1:]))
    return reshape(array, array.shape[1:])


def product(vector: Node) -> Node:
    return reduce_by_halves(np.multiply, vector)
