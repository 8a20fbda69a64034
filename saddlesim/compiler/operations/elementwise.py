"""The operation that applies a function to each entry, with NumPy's rules for types and for broadcasting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from saddlesim.compiler.graph import (
    BOOLEAN,
    INTEGER,
    REAL,
    ArrayType,
    Node,
    Operand,
    Operation,
    apply,
    as_node,
    constant,
    widest_of_kind,
)
from saddlesim.compiler.operations.indexing import Gather, broadcast, select
from saddlesim.errors import InputError

# From the cotangent s, the result y and the arguments, to the cotangent of one argument.
Derivative = Callable[..., Operand]
# From the arguments, to a mask.
Test = Callable[..., Operand]


@dataclass(frozen=True, eq=False)
class Function:
    """All that the compiler knows of one element-wise function.

    Attributes
    ----------
    meaning
        The function on NumPy arrays.
    reals, integers, booleans
        Its code on lanes of that type, with {0}, {1}, ... for the arguments. Booleans that have no code
        of their own are computed as integers.
    derivatives
        A rule for each argument. A function with none is constant wherever it is continuous.
    corner
        Where it is not twice differentiable.
    counts
        For a function that picks one of its arguments: where each is the one that is picked.
    is_singular
        It, or its slope, is infinite or NaN at some finite arguments.
    overflows
        It reaches infinity at moderate values of its last argument.
    saturates
        The arguments that may be infinite while the result is finite.
    """

    meaning: Callable[..., object]
    reals: str = ""
    integers: str = ""
    booleans: str = ""
    derivatives: Sequence[Derivative | None] = ()
    corner: Test | None = None
    counts: Sequence[Test | None] = ()
    is_singular: bool = False
    overflows: bool = False
    saturates: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return self.meaning.__name__

    def code(self, dtype: np.dtype) -> str:
        return {REAL: self.reals, INTEGER: self.integers, BOOLEAN: self.booleans}[dtype]

    def __call__(self, *operands: Operand) -> Node:
        """The node for this function of some operands, converted and broadcast as NumPy would."""
        nodes = [as_node(operand) for operand in operands]
        *wanted, result = dtypes_for(self.meaning, *(node.dtype for node in nodes))
        if not self.code(wanted[-1]):
            wider = INTEGER if wanted[-1] == BOOLEAN and self.integers else REAL
            return cast(self(*(cast(node, wider) for node in nodes)), result)
        return mapped(self, result, [cast(node, dtype) for node, dtype in zip(nodes, wanted, strict=True)])


@cache
def dtypes_for(function: Callable[..., object], *given: np.dtype) -> list[np.dtype]:
    """The types to which NumPy converts the arguments of a function, and then the type of its result."""
    if function is np.where:
        common = np.result_type(*given[1:])
        return [BOOLEAN, common, common, common]
    if not isinstance(function, np.ufunc):
        return [*given, given[0]]
    dtypes = function.resolve_dtypes((*given, None))
    # From booleans NumPy makes its smallest types. Wider ones give the same result, unless that is a rounded float.
    result = dtypes[-1]
    if result.kind == "f" and result != REAL:
        raise InputError(f"NumPy computes this {function.__name__} in {result}; convert with astype(float) first")
    return [widest_of_kind(dtype) for dtype in dtypes]


@dataclass(frozen=True)
class Map(Operation):
    """A function of each entry. Every input has the result's shape, or is a single number."""

    function: Function
    dtype: np.dtype

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(max((node.shape for node in inputs), key=len), self.dtype),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.asarray(self.function.meaning(*values), self.dtype),)

    def code(self, node: Node) -> str:
        return self.function.code(node.inputs[-1].dtype)

    def has_derivative(self, k: int) -> bool:
        return bool(self.function.derivatives) and self.function.derivatives[k] is not None

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        """It has the result's shape even where the input is a single number; the caller sums it."""
        rule = self.function.derivatives[k]
        assert rule is not None
        return broadcast(as_node(rule(cotangent, node, *node.inputs)), node.shape)

    def corner(self, node: Node) -> Node | None:
        if self.function.corner is None or node.inputs[-1].dtype != REAL:
            return None
        return as_node(self.function.corner(*node.inputs))

    def simplified(self, *inputs: Node) -> Node | None:
        shape = self.result_types(*inputs)[0].shape
        numbers = [_as_single_number(node) for node in inputs]
        if any(number is not node for number, node in zip(numbers, inputs, strict=True)):
            return broadcast(apply(self, *numbers), shape)
        kept = _kept_input(self.function.meaning, inputs)
        return None if kept is None else broadcast(kept, shape)


def _as_single_number(node: Node) -> Node:
    """The number that fills an array, if the graph shows that one does; otherwise the array."""
    if node.shape and node.uniform is not None:
        return constant(node.uniform)
    if node.size and isinstance(node.operation, Gather) and not node.inputs[0].shape:
        return node.inputs[0]
    return node


def _kept_input(function: object, inputs: Sequence[Node]) -> Node | None:
    """The input that equals the result to the bit, as x does in 1 * x."""
    first, last = inputs[0], inputs[-1]
    if function is np.where and first.uniform is not None:
        return inputs[1] if first.uniform else last
    if function in (np.multiply, np.divide) and last.uniform == 1:
        return first
    if function is np.multiply and first.uniform == 1:
        return last
    if function in (np.bitwise_and, np.bitwise_or) and first.dtype == BOOLEAN:
        neutral = function is np.bitwise_and
        for one, other in ((first, last), (last, first)):
            if one.uniform is not None:
                return other if one.uniform == neutral else one
    return None


def mapped(function: Function, dtype: np.dtype, inputs: Sequence[Node]) -> Node:
    shapes = {node.shape for node in inputs} - {()}
    if len(shapes) > 1:
        inputs = [broadcast(node, np.broadcast_shapes(*shapes)) if node.shape else node for node in inputs]
    return apply(Map(function, dtype), *inputs)


def to_real(values: np.ndarray) -> np.ndarray:
    return values.astype(REAL)


def to_integer(values: np.ndarray) -> np.ndarray:
    return values.astype(INTEGER)


def to_boolean(values: np.ndarray) -> np.ndarray:
    return values.astype(BOOLEAN)


def same_bits(values: np.ndarray) -> np.ndarray:
    return values.view(INTEGER)


SAME_BITS = Function(same_bits, "as_bits({0})")
CASTS = {
    REAL: Function(to_real, integers="to_real({0})", booleans="where({0}, 1.0, 0.0)"),
    INTEGER: Function(
        to_integer, "to_integer({0})", booleans="where({0}, 1, 0)", corner=lambda a: (a == np.floor(a)) & (a != 0)
    ),
    BOOLEAN: Function(to_boolean, "{0} != 0.0", "{0} != 0", corner=lambda a: a == 0),
}
_WHOLE_AS_INTEGER = Function(to_integer, "to_integer({0})")


def cast(node: Node, dtype: np.dtype) -> Node:
    if node.operation == Map(_WHOLE_AS_INTEGER, INTEGER) and dtype != INTEGER:
        node = node.inputs[0]
    if node.dtype == dtype:
        return node
    # Many processors have no vector instruction that converts an integer, as in x * np.where(test, 1, -1).
    if isinstance(node.operation, Map) and node.operation.function.meaning is np.where:
        test, *choices = node.inputs
        if all(choice.known is not None for choice in choices):
            return select(test, *(cast(choice, dtype) for choice in choices))
    return mapped(CASTS[dtype], dtype, [node])


def whole_as_integer(node: Node) -> Node:
    """A real that is known to be whole. Casting it back costs nothing, and loses nothing however large it is."""
    return mapped(_WHOLE_AS_INTEGER, INTEGER, [node])
