"""The record of a computation: a graph whose nodes apply typed operations to other nodes.

Nodes never change, and applying an operation to the same inputs again gives the same node. So common
subexpressions are merged as the graph is built, and dead code is whatever no output leads to.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import blake2b
from math import prod
from typing import ClassVar, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike

from saddlesim.arrays import Shape
from saddlesim.errors import InputError

REAL, INTEGER, BOOLEAN = np.dtype(np.float64), np.dtype(np.int64), np.dtype(np.bool_)
DTYPES = (REAL, INTEGER, BOOLEAN)
_SMALL = 256  # constants up to this size recur so often that they are cached


class ArrayType(NamedTuple):
    shape: Shape
    dtype: np.dtype


@dataclass(frozen=True)
class Operation:
    """One kind of node. A subclass says in one place what it means, and how to differentiate it."""

    has_parts: ClassVar[bool] = False  # it gives several arrays, which `Part` picks from
    only_routes: ClassVar[bool] = False  # its derivative only selects and adds entries, and scales none by data

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        raise NotImplementedError

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        """The results, by NumPy. This is the operation's meaning, to which its code on lanes is held."""
        raise NotImplementedError

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        """The derivative of some number by input k, given its derivative by `node`."""
        raise InputError(f"{type(self).__name__} has no derivative; give the landscape `gradient` and `hessian_at`")

    def corner(self, node: Node) -> Node | None:
        """Where the inputs sit exactly on a kink, a jump or the foot of a root; None if there is no such place."""
        return None

    def simplified(self, *inputs: Node) -> Node | None:
        """A simpler node with the same value, if there is one."""
        return None

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        """What the result depends on that is not known while the graph is built."""
        return frozenset().union(*(node.unknowns for node in inputs))

    def eager_inputs(self, node: Node) -> Sequence[Node]:
        """The nodes that must be computed first. A branch or a loop computes the rest itself."""
        return node.inputs


# NumPy's element-wise functions on nodes, so that rules and passes read as NumPy code.
# `operations/functions.py` fills it.
ELEMENTWISE: dict[object, Callable[..., Node]] = {}


class Node(NDArrayOperatorsMixin):
    """An operation applied to inputs. Make one with `apply`; compare two with `is`.

    Attributes
    ----------
    types
        One for each result. `shape` and `dtype` are those of the first.
    unknowns
        What its value depends on that is not known while the graph is built.
    known
        The values of a constant, read-only; None for any other node.
    uniform
        The one value of a constant whose entries are all alike; None for any other node.
    """

    __hash__ = object.__hash__

    def __init__(self, operation: Operation, inputs: tuple[Node, ...]) -> None:
        self.operation = operation
        self.inputs = inputs
        self.types = operation.result_types(*inputs)
        self.shape, self.dtype = self.types[0]
        self.unknowns = operation.unknowns(*inputs)
        self.known: np.ndarray | None = None
        self.uniform: float | None = None
        if isinstance(operation, Constant):
            self.known = operation.values
            self.uniform = operation.compact.item() if operation.compact.size == 1 else None

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Operand) -> Node:
        return ELEMENTWISE[ufunc](*operands)

    def __array_function__(self, function: object, _: object, operands: Sequence[Operand], __: object) -> Node:
        return ELEMENTWISE[function](*operands)

    def __bool__(self) -> bool:
        raise TypeError("a node has no truth value")

    def __repr__(self) -> str:
        return f"<{self.operation!r}: {self.dtype}{list(self.shape)}>"


type Operand = Node | ArrayLike


@dataclass(frozen=True)
class Constant(Operation):
    """An array that is known while the graph is built. `compact` has length 1 along the axes where it repeats."""

    shape: Shape
    dtype: str
    digest: bytes
    compact: np.ndarray = field(compare=False, repr=False)

    @cached_property
    def values(self) -> np.ndarray:
        return np.broadcast_to(self.compact, self.shape)

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(self.shape, self.compact.dtype),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (self.values,)


@dataclass(frozen=True)
class Part(Operation):
    """One of the results of an operation that has several."""

    index: int

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (inputs[0].types[self.index],)

    def simplified(self, *inputs: Node) -> Node | None:
        results = _folded(inputs[0].operation, inputs[0].inputs)
        return None if results is None else constant(results[self.index])


_NODES: WeakValueDictionary[Hashable, Node] = WeakValueDictionary()


def _folded(operation: Operation, inputs: Sequence[Node]) -> tuple[np.ndarray, ...] | None:
    """The results, if all the inputs are constants."""
    values = []
    for node in inputs:
        if node.known is None:
            return None
        values.append(node.known)
    if not values:
        return None
    with np.errstate(all="ignore"):
        return operation.evaluate(*values)


def apply(operation: Operation, *inputs: Node) -> Node:
    """The node for an operation on some inputs, folded if they are constants and otherwise simplified."""
    key = (operation, *map(id, inputs))
    node = _NODES.get(key)
    if node is not None:
        return node
    results = None if operation.has_parts else _folded(operation, inputs)
    if results is not None:
        return constant(results[0])
    simpler = operation.simplified(*inputs)
    if simpler is not None:
        return simpler
    return _NODES.setdefault(key, Node(operation, inputs))


def parts(node: Node) -> list[Node]:
    """A node for each result of this one."""
    if not node.operation.has_parts:
        return [node]
    return [apply(Part(index), node) for index in range(len(node.types))]


def widest_of_kind(dtype: np.dtype) -> np.dtype:
    """The graph's own type that holds every value of a NumPy type."""
    for own in (BOOLEAN, INTEGER, REAL):
        if np.can_cast(dtype, own):
            return own
    raise InputError(f"values of type {dtype} cannot be compiled; kernels hold float64, int64 and bool")


def _without_repeats(values: np.ndarray) -> np.ndarray:
    bits = values.view(INTEGER) if values.dtype == REAL else values  # so that NaN equals NaN, and 0 is not -0
    for axis in range(bits.ndim):
        along = bits.swapaxes(0, axis)
        if bits.size and len(along) > 1 and (along[0] == along[1]).all() and (along == along[0]).all():
            bits = along[:1].swapaxes(0, axis)
    return np.array(bits, order="C").view(values.dtype)


def _constant(array: np.ndarray) -> Node:
    compact = _without_repeats(array.astype(widest_of_kind(array.dtype), copy=False))
    digest = blake2b(compact.tobytes() + repr(compact.shape).encode(), digest_size=16).digest()
    return apply(Constant(array.shape, compact.dtype.char, digest, compact))


@lru_cache(maxsize=4096)
def _small_constant(contents: bytes, dtype: np.dtype, shape: Shape) -> Node:
    return _constant(np.frombuffer(contents, dtype).reshape(shape))


def constant(values: ArrayLike) -> Node:
    """A node for the values as they are now; their owner may change them later."""
    array = np.asarray(values)
    if 0 < array.size <= _SMALL and not array.dtype.hasobject:
        return _small_constant(array.tobytes(), array.dtype, array.shape)
    return _constant(array)


def filled(shape: Shape, value: float) -> Node:
    return constant(np.broadcast_to(value, shape))


def as_node(operand: Operand) -> Node:
    return operand if isinstance(operand, Node) else constant(operand)


def all_inputs(node: Node) -> Sequence[Node]:
    return node.inputs


def eager_inputs(node: Node) -> Sequence[Node]:
    return node.operation.eager_inputs(node)


def in_order(
    outputs: Iterable[Node], inputs_of: Callable[[Node], Sequence[Node]] = all_inputs, given: Container[Node] = ()
) -> list[Node]:
    """Every node that the outputs need, each after its inputs. The walk stops at the `given` nodes."""
    ordered: list[Node] = []
    seen: set[Node] = set()
    # A stack, since a long chain of nodes would pass Python's limit on recursion.
    stack = [(node, False) for node in reversed(list(outputs))]
    while stack:
        node, inputs_are_done = stack.pop()
        if inputs_are_done:
            ordered.append(node)
        elif node not in seen and node not in given:
            seen.add(node)
            stack.append((node, True))
            stack.extend((earlier, False) for earlier in reversed(inputs_of(node)))
    return ordered


def rewritten(outputs: Sequence[Node], rule: Callable[[Node], Node]) -> list[Node]:
    """The outputs of a graph in which `rule` has replaced each node, from the leaves up."""
    new: dict[Node, Node] = {}
    for node in in_order(outputs):
        new[node] = rule(with_inputs(node, [new[earlier] for earlier in node.inputs]))
    return [new[node] for node in outputs]


def with_inputs(node: Node, inputs: Sequence[Node]) -> Node:
    if all(new is old for new, old in zip(inputs, node.inputs, strict=True)):
        return node
    return apply(node.operation, *inputs)


def substituted(outputs: Sequence[Node], replacements: Mapping[Node, Node]) -> list[Node]:
    """The outputs, with some leaves replaced."""
    new = dict(replacements)
    for node in in_order(outputs, given=replacements):
        new[node] = with_inputs(node, [new[earlier] for earlier in node.inputs])
    return [new[node] for node in outputs]
