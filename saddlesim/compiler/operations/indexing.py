"""Moving entries about. Positions count through an array in C order, and must be inside it.

These three have no code of their own on lanes: they are the back end's addresses, loads and stores.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import ArrayType, Node, Operand, Operation, apply, as_node, constant, filled


def positions_in(shape: Shape) -> np.ndarray:
    return np.arange(prod(shape)).reshape(shape)


@dataclass(frozen=True)
class Gather(Operation):
    """`array.flat[positions]`. Slices, transposes, reshapes and broadcasts are gathers at constant positions."""

    only_routes = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        array, positions = inputs
        return (ArrayType(positions.shape, array.dtype),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        array, positions = values
        return (np.asarray(np.take(array, positions)),)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        array, positions = node.inputs
        return apply(Scatter(adds=True), filled(array.shape, 0.0), positions, cotangent)

    def simplified(self, *inputs: Node) -> Node | None:
        array, positions = inputs[0], inputs[1].known
        if positions is None:
            return None if array.shape else broadcast(array, inputs[1].shape)
        if not positions.size:
            return constant(np.empty(positions.shape, array.dtype))
        if positions.shape == array.shape and np.array_equal(positions, positions_in(array.shape)):
            return array
        if isinstance(array.operation, Gather) and array.inputs[1].known is not None:
            return gather(array.inputs[0], np.take(array.inputs[1].known, positions))
        if isinstance(array.operation, Concatenate):
            first = 0
            for piece in array.inputs:
                if first <= positions.min() and positions.max() < first + piece.size:
                    return gather(piece, positions - first)
                first += piece.size
        return None


@dataclass(frozen=True)
class Scatter(Operation):
    """A copy of an array with `values` written, or added, at `positions`. Of several writes, the last stays."""

    adds: bool
    only_routes = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return inputs[0].types

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        array, positions, entries = values
        result = array.flatten()
        if self.adds:
            np.add.at(result, positions, entries)
        else:
            result[positions.ravel()] = entries.ravel()
        return (result.reshape(array.shape),)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        array, positions, _ = node.inputs
        if self.adds:
            return cotangent if k == 0 else gather(cotangent, positions)
        if k == 0:
            return apply(self, cotangent, positions, filled(positions.shape, 0.0))
        order = constant(positions_in(positions.shape))
        last_writer = apply(self, filled(array.shape, -1), positions, order)
        return select(gather(last_writer, positions) == order, gather(cotangent, positions), 0.0)

    def simplified(self, *inputs: Node) -> Node | None:
        array, positions, values = inputs[0], inputs[1].known, inputs[2]
        if not values.size:
            return array
        if not array.shape:  # a single number has no memory to write into
            return reshape(apply(self, reshape(array, (1,)), inputs[1], values), ())
        if positions is None or positions.size != array.size:
            return None
        order = np.argsort(positions, axis=None)
        if not np.array_equal(np.take(positions, order), np.arange(array.size)):
            return None
        # Each entry is written exactly once, so this is only the values in another order.
        arranged = gather(values, order.reshape(array.shape))
        return array + arranged if self.adds and array.uniform != 0 else arranged


@dataclass(frozen=True)
class Concatenate(Operation):
    """The entries of all the inputs, which share a dtype, in one vector."""

    only_routes = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType((sum(piece.size for piece in inputs),), inputs[0].dtype),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.concatenate(values, axis=None),)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        first = sum(piece.size for piece in node.inputs[:k])
        return gather(cotangent, first + positions_in(node.inputs[k].shape))

    def simplified(self, *inputs: Node) -> Node | None:
        filled_pieces = [piece for piece in inputs if piece.size]
        if len(inputs) == 1:
            return reshape(inputs[0], (inputs[0].size,))
        return apply(self, *filled_pieces) if len(filled_pieces) < len(inputs) else None


def select(condition: Operand, yes: Operand, no: Operand) -> Node:
    """`np.where`, typed for nodes."""
    return as_node(condition).__array_function__(np.where, (), (condition, yes, no), {})


def gather(array: Node, positions: Operand) -> Node:
    return apply(Gather(), array, as_node(positions))


def rearranged(array: Node, arrange: Callable[[np.ndarray], np.ndarray]) -> Node:
    """The entries that `arrange` would pick from an array of this shape."""
    return gather(array, arrange(positions_in(array.shape)))


def reshape(array: Node, shape: Shape) -> Node:
    return array if array.shape == shape else rearranged(array, lambda positions: positions.reshape(shape))


def transpose(array: Node, axes: Sequence[int]) -> Node:
    return array if list(axes) == sorted(axes) else rearranged(array, lambda positions: positions.transpose(axes))


@lru_cache(maxsize=256)
def _broadcast_positions(old: Shape, new: Shape) -> Node:
    return constant(np.broadcast_to(positions_in(old), new))


def broadcast(array: Node, shape: Shape) -> Node:
    return array if array.shape == shape else gather(array, _broadcast_positions(array.shape, shape))


def concatenate(pieces: Sequence[Node]) -> Node:
    return apply(Concatenate(), *pieces)
