"""A branch and a loop. The nodes that only they need are computed inside them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from saddlesim.compiler.graph import ArrayType, Node, Operation, apply, eager_inputs, in_order, parts
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import broadcast, select
from saddlesim.compiler.operations.leaves import depends_on, variable

# The values of some nodes, given those of some further variables.
Evaluator = Callable[[Sequence[Node], Mapping[Node, np.ndarray]], list[np.ndarray]]


@dataclass(frozen=True)
class Region(Operation):
    has_parts = True

    def body(self, node: Node) -> Sequence[Node]:
        """The results of the code inside."""
        raise NotImplementedError

    def run(self, node: Node, evaluate: Evaluator) -> tuple[np.ndarray, ...]:
        """The results, by NumPy. It takes the place of `evaluate`, since it decides what is computed."""
        raise NotImplementedError


@dataclass(frozen=True)
class When(Region):
    """From a condition, the results, and what these equal where it is false.

    The results are computed only in steps where the condition holds for some run.
    """

    def body(self, node: Node) -> Sequence[Node]:
        return node.inputs[1 : 1 + len(node.types)]

    def otherwise(self, node: Node) -> Sequence[Node]:
        return node.inputs[1 + len(node.types) :]

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return tuple(result.types[0] for result in inputs[1 : 1 + len(inputs) // 2])

    def eager_inputs(self, node: Node) -> Sequence[Node]:
        return [node.inputs[0], *self.otherwise(node)]

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return values[1 : 1 + len(values) // 2]

    def run(self, node: Node, evaluate: Evaluator) -> tuple[np.ndarray, ...]:
        (holds,) = evaluate([node.inputs[0]], {})
        return tuple(evaluate(self.body(node) if holds else self.otherwise(node), {}))


@dataclass(frozen=True)
class ForEachRow(Region):
    """From a variable, a real matrix and some results: those results for each row in the variable's place, stacked."""

    def body(self, node: Node) -> Sequence[Node]:
        return node.inputs[2:]

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return tuple(ArrayType((inputs[1].shape[0], *result.shape), result.dtype) for result in inputs[2:])

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return super().unknowns(*inputs) - inputs[0].unknowns

    def eager_inputs(self, node: Node) -> Sequence[Node]:
        """The matrix, and all that the body needs and that is the same for every row."""
        row, matrix = node.inputs[:2]
        reached = in_order(self.body(node), lambda inner: eager_inputs(inner) if depends_on(inner, row) else ())
        return [matrix, *(inner for inner in reached if not depends_on(inner, row))]

    def run(self, node: Node, evaluate: Evaluator) -> tuple[np.ndarray, ...]:
        row, matrix = node.inputs[:2]
        results = [evaluate(self.body(node), {row: values}) for values in evaluate([matrix], {})[0]]
        return tuple(np.stack(stack) for stack in zip(*results, strict=True))


def when(condition: Node, results: Sequence[Node], otherwise: Sequence[Node]) -> list[Node]:
    """`np.where(condition, result, other)` for each pair, as a branch."""
    chosen = [select(condition, result, other) for result, other in zip(results, otherwise, strict=True)]
    if condition.known is not None:
        return chosen
    defaults = [broadcast(cast(old, new.dtype), new.shape) for new, old in zip(chosen, otherwise, strict=True)]
    changing = [k for k, result in enumerate(results) if result.size and result is not otherwise[k]]
    if changing:
        branch = apply(When(), condition, *(chosen[k] for k in changing), *(defaults[k] for k in changing))
        for k, part in zip(changing, parts(branch), strict=True):
            defaults[k] = part
    return defaults


def for_each_row(matrix: Node, body: Callable[[Node], Sequence[Node]]) -> list[Node]:
    row = variable(matrix.shape[1:])
    return parts(apply(ForEachRow(), row, matrix, *body(row)))
