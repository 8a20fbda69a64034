"""A branch and two loops. The nodes that only they need are computed inside them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import (
    BOOLEAN,
    REAL,
    ArrayType,
    Node,
    Operation,
    apply,
    constant,
    eager_inputs,
    in_order,
    parts,
    substituted,
)
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import broadcast, select
from saddlesim.compiler.operations.leaves import depends_on, has_variables, variable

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


_SERIALS = count()


@dataclass(frozen=True)
class Carried(Operation):
    """A value that a `Repeat` carries from turn to turn, as it is when a turn begins. Each is distinct."""

    shape: Shape
    dtype: np.dtype
    serial: int = field(default_factory=_SERIALS.__next__, repr=False)

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(self.shape, self.dtype),)

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return frozenset([self])


@dataclass(frozen=True)
class Repeat(Region):
    """From some `Carried` variables, their first values and their values after a turn: their last values.

    The first variable is a truth value. The loop goes on while that holds for some run.
    """

    def variables(self, node: Node) -> Sequence[Node]:
        return node.inputs[: len(node.types)]

    def first_values(self, node: Node) -> Sequence[Node]:
        return node.inputs[len(node.types) : -len(node.types)]

    def body(self, node: Node) -> Sequence[Node]:
        return node.inputs[-len(node.types) :]

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return tuple(carried.types[0] for carried in inputs[: len(inputs) // 3])

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return super().unknowns(*inputs) - {carried.operation for carried in inputs[: len(inputs) // 3]}

    def eager_inputs(self, node: Node) -> Sequence[Node]:
        """The first values, and all that the body needs and that is the same in every turn."""
        carried = {each.operation for each in self.variables(node)}
        reached = in_order(self.body(node), lambda inner: eager_inputs(inner) if inner.unknowns & carried else ())
        return [*self.first_values(node), *(inner for inner in reached if not inner.unknowns & carried)]

    def run(self, node: Node, evaluate: Evaluator) -> tuple[np.ndarray, ...]:
        values = evaluate(self.first_values(node), {})
        while values[0]:
            values = evaluate(self.body(node), dict(zip(self.variables(node), values, strict=True)))
        return tuple(values)


def when_nodes(condition: Node, results: Sequence[Node], otherwise: Sequence[Node]) -> list[Node]:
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


def repeat_nodes(
    times: Node, variables: Sequence[Node], first: Sequence[Node], after_a_turn: Sequence[Node]
) -> list[Node]:
    """The values of some `Carried` variables after so many turns. `times` is a real, and may differ between runs."""

    def fitted(values: Sequence[Node]) -> list[Node]:
        return [broadcast(cast(value, own.dtype), own.shape) for value, own in zip(values, variables, strict=True)]

    values, after_a_turn = fitted(first), fitted(after_a_turn)
    if times.known is not None and (times.known == 0 or any(map(has_variables, values + after_a_turn))):
        # A derivative needs the values of every turn, so a loop in a function that gets one is written out.
        for _ in range(int(times.known)):
            values = substituted(after_a_turn, dict(zip(variables, values, strict=True)))
        return values

    changing = [k for k, own in enumerate(variables) if own.size and after_a_turn[k] is not own]
    unchanged = {own: values[k] for k, own in enumerate(variables) if k not in changing}
    results = substituted([after_a_turn[k] for k in changing], unchanged)
    goes_on, turns = apply(Carried((), BOOLEAN)), apply(Carried((), REAL))
    if times.known is None:  # a run that is done waits for its neighbours
        results = [select(goes_on, new, variables[k]) for k, new in zip(changing, results, strict=True)]
    loop = apply(
        Repeat(),
        *(goes_on, turns, *(variables[k] for k in changing)),
        *(times > 0, constant(0.0), *(values[k] for k in changing)),
        *(turns + 1 < times, turns + 1, *results),
    )
    for k, part in zip(changing, parts(loop)[2:], strict=True):
        values[k] = part
    return values
