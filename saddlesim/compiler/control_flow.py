"""A branch and a loop for components, on traced arrays and on ordinary ones."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import is_varying, node_of
from saddlesim.compiler.frontend.recording import Requirement, recording
from saddlesim.compiler.graph import BOOLEAN, constant
from saddlesim.compiler.operations import control
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.streams import Stream


def when[T](condition: Truth, compute: Callable[[], T], otherwise: Any = 0.0, stream: object = None) -> T:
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
        current.requirements[first:] = map(
            Requirement, found[len(values) :], [each.message for each in required], strict=True
        )
    results = [result(node) for node in found[: len(values)]]
    for each in streams:
        each.state = results.pop()
    answer: Any = tuple(results) if is_tuple else results[0]
    return answer


def for_each_row(matrix: Array, body: Callable[[Array], Sequence[Real | Truth]], like: object) -> list[np.ndarray]:
    """Each result of `body`, stacked over the rows of a matrix. It is one loop in a kernel, if `like` is traced."""
    if not is_varying(like):
        return [np.array(stack) for stack in zip(*map(body, matrix), strict=True)]
    with recording() as current:
        requirements = list(current.requirements)
        stacks = control.for_each_row(constant(matrix), lambda row: [node_of(value) for value in body(result(row))])
        current.requirements = requirements  # the loop visits probes, which no run's own code asked for
    return [result(stack) for stack in stacks]
