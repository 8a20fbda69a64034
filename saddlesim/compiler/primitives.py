"""What components need beyond NumPy. Each works on traced arrays and on ordinary ones."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NoReturn, TypeVar

import numpy as np

from saddlesim.arrays import Array, Real, Shape, Truth
from saddlesim.compiler.frontend.array import StandIn, Traced, result
from saddlesim.compiler.frontend.conversions import has_stand_ins, is_varying, node_of, plain
from saddlesim.compiler.frontend.recording import Requirement, recording
from saddlesim.compiler.graph import BOOLEAN, INTEGER, REAL, Operation, apply, constant, parts
from saddlesim.compiler.operations import control
from saddlesim.compiler.operations.draws import Draw, Normals, Uniforms
from saddlesim.compiler.operations.elementwise import SAME_BITS, Map, cast
from saddlesim.compiler.operations.matrices import EigenvaluesAtLeast, Eigh, InverseRoot
from saddlesim.lanes import quadrature

T = TypeVar("T")


def call(operation: Operation, *operands: object) -> Sequence[np.ndarray]:
    """The results of one operation: recorded if any operand is traced, and otherwise computed by NumPy."""
    if not is_varying(*operands):
        return operation.evaluate(*(np.asarray(operand) for operand in operands))
    return [result(part) for part in parts(apply(operation, *map(node_of, operands)))]


def as_array(value: object) -> Any:
    """One array or number, for what a method returned: it may be a list, or an array that holds stand-ins."""
    if is_varying(value):
        return Traced.of(node_of(value))
    if isinstance(value, list | tuple | StandIn) or has_stand_ins(value):
        return np.array(node_of(value).known)[()]
    return value


def own_copy(value: T, like: object) -> T:
    """A copy that its reader may change. It is traced if `like` is, so that it can take traced values."""
    copy: Any = result(node_of(value)) if is_varying(like) else np.array(value)[()]
    return copy


def as_integers(bits: Array) -> np.ndarray:
    """The integers that have the same bits as these floats."""
    return call(Map(SAME_BITS, INTEGER), bits)[0]


class Stream:
    """A run's random stream, with the methods of a NumPy Generator. `state` is the four words of an SFC64."""

    def __init__(self, state: np.ndarray) -> None:
        self.state = state

    def _draw(self, draw: Draw, shape: Shape) -> Array:
        self.state, numbers = call(draw, self.state)
        return numbers[: prod(shape)].reshape(shape)[()]

    def standard_normal(self, size: int | Shape | None = None) -> Array:
        shape = np.broadcast_shapes(() if size is None else plain(size))
        return self._draw(Normals(prod(shape) + prod(shape) % 2), shape)

    def random(self, size: int | Shape | None = None) -> Array:
        shape = np.broadcast_shapes(() if size is None else plain(size))
        return self._draw(Uniforms(prod(shape)), shape)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a stream has no {name}; make it from standard_normal(size) and random(size)")


def when(condition: Truth, compute: Callable[[], T], otherwise: Any = 0.0, stream: object = None) -> T:
    """`compute()` where the condition holds, and `otherwise` elsewhere. It is skipped while no run needs it.

    Parameters
    ----------
    condition
        One truth value.
    compute
        It returns a number, an array or a tuple of them, and changes nothing.
    otherwise
        The same kind of value.
    stream
        The stream that `compute` draws from, if any. It then moves on only for the runs that needed it.
    """
    if not is_varying(condition):
        return compute() if condition else otherwise
    holds = cast(node_of(condition), BOOLEAN)
    is_tuple = isinstance(otherwise, tuple)
    defaults = [node_of(value) for value in (otherwise if is_tuple else [otherwise])]
    streams = [stream] if isinstance(stream, Stream) else []
    defaults += [node_of(stream.state) for stream in streams]
    with recording() as current:
        first = len(current.requirements)
        computed: Any = compute()
        values = [node_of(value) for value in (computed if is_tuple else [computed])]
        values += [node_of(stream.state) for stream in streams]
        # What the computation requires matters only to the runs that needed it.
        required = current.requirements[first:]
        found = control.when(
            holds, values + [each.holds for each in required], defaults + [constant(True)] * len(required)
        )
        current.requirements[first:] = map(Requirement, found[len(values) :], [each.message for each in required])
    results = [result(node) for node in found[: len(values)]]
    for each in streams:
        each.state = results.pop()
    return tuple(results) if is_tuple else results[0]  # type: ignore[return-value]


def for_each_row(matrix: Array, body: Callable[[Array], Sequence[Real | Truth]], like: object) -> list[np.ndarray]:
    """Each result of `body`, stacked over the rows of a matrix. It is one loop in a kernel, if `like` is traced."""
    if not is_varying(like):
        return [np.array(stack) for stack in zip(*map(body, matrix), strict=True)]
    with recording() as current:
        requirements = list(current.requirements)
        stacks = control.for_each_row(constant(matrix), lambda row: [node_of(value) for value in body(result(row))])
        current.requirements = requirements  # the loop visits probes, which no run's own code asked for
    return [result(stack) for stack in stacks]


def _real(value: Real) -> Array:
    return result(cast(node_of(value), REAL)) if is_varying(value) else np.asarray(value, float)


def inverse_root(matrix: Array, g: Array, inside: Real = 0.0, outside: Real = 0.0) -> Array:
    """((G + inside I)^(1/2) + outside I)^(-1) g, for a semidefinite G whose range holds the vector g.

    Directions where G + inside + outside^2 is below 4 d ulp of the trace are not amplified.
    """
    if np.ndim(g) != 1 or np.shape(matrix) != (len(g), len(g)):
        raise ValueError(f"a matrix of shape {np.shape(matrix)} cannot divide an array of shape {np.shape(g)}")
    operands = [_real(value) for value in (matrix, g, inside, outside)]
    if len(g) != 2 and is_varying(*operands):
        operands.append(quadrature.nodes())
    return call(InverseRoot(), *operands)[0]


def eigh(matrix: Array) -> tuple[Array, Array]:
    """A symmetric matrix's eigenvalues, in no particular order, and its eigenvectors as columns."""
    (both,) = call(Eigh(), _real(matrix))
    return both[0], both[1:]


def eigenvalues_at_least(matrix: Array, bound: Real, witness: Array) -> tuple[Truth, Array]:
    """Whether a symmetric matrix has no eigenvalue below `bound`; and `witness`, or a direction that shows one."""
    witness, passes = call(EigenvaluesAtLeast(), _real(witness), _real(matrix), _real(bound))
    return passes, witness
