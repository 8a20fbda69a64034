"""A branch and a loop for components, on traced arrays and on ordinary ones."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple, Self

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import is_varying, node_of
from saddlesim.compiler.frontend.recording import Requirement, recording, require, requirements_set_aside
from saddlesim.compiler.graph import BOOLEAN, REAL, ArrayType, Node, apply, constant
from saddlesim.compiler.operations import control
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import select
from saddlesim.compiler.passes.evaluation import evaluate
from saddlesim.compiler.streams import Stream

type Body = Callable[[Sequence[object]], Sequence[object]]

_MOST_TURNS = 10**9  # a kernel cannot be interrupted inside a step
NOT_A_COUNT = "the times to repeat must be a whole number from 0 to 1e9"


def _move_on(streams: Sequence[Stream], states: Sequence[Node]) -> None:
    """A stream that nothing drew from keeps its very state, by which others tell that it was not used."""
    for stream, state in zip(streams, states, strict=True):
        if state is not node_of(stream.state):
            stream.state = result(state)


class Branch:
    """A context for traced code that only the runs which meet a condition need. `merged` must follow it."""

    def __init__(self, condition: Truth, streams: Sequence[Stream]) -> None:
        self._holds, self._streams = cast(node_of(condition), BOOLEAN), streams

    def __enter__(self) -> Self:
        self._states_before = [node_of(stream.state) for stream in self._streams]
        self._inside = ExitStack()
        self._recording = self._inside.enter_context(recording())
        self._required = self._inside.enter_context(requirements_set_aside())
        return self

    def __exit__(self, *_: object) -> None:
        self._inside.close()

    def merged(self, values: Sequence[object], otherwise: Sequence[object]) -> list[np.ndarray]:
        """The values that the code gave, in the runs that meet the condition, and `otherwise` in the rest."""
        results = [node_of(value) for value in (*values, *(stream.state for stream in self._streams))]
        defaults = [node_of(value) for value in otherwise] + self._states_before
        # What the code requires matters only to the runs that needed it.
        required = self._required
        found = control.when_nodes(
            self._holds, results + [each.holds for each in required], defaults + [constant(True)] * len(required)
        )
        messages = [each.message for each in required]
        self._recording.requirements += map(Requirement, found[len(results) :], messages, strict=True)
        _move_on(self._streams, found[len(values) : len(results)])
        return [result(node) for node in found[: len(values)]]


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
    with recording():
        with Branch(condition, [stream] if isinstance(stream, Stream) else []) as branch:
            computed: Any = compute()
        answer: Any
        if isinstance(otherwise, tuple):
            answer = tuple(branch.merged(computed, otherwise))
        else:
            (answer,) = branch.merged([computed], [otherwise])
    return answer


def is_a_count(times: Real) -> Truth:
    return (times >= 0) & (times <= _MOST_TURNS) & (times % 1 == 0)


class _Turn(NamedTuple):
    """One turn of a loop, from the variables that stand for its state to their next values."""

    variables: list[Node]
    results: list[Node]
    requirements: list[Requirement]


def _record_turn(body: Body, types: Sequence[ArrayType], streams: Sequence[Stream]) -> _Turn:
    """The streams' states follow the body's own. The recording and the streams are left as they were."""
    variables = [apply(control.Carried(*each)) for each in types]
    own = len(variables) - len(streams)
    states = [stream.state for stream in streams]
    for stream, variable in zip(streams, variables[own:], strict=True):
        stream.state = result(variable)
    with requirements_set_aside() as requirements:
        results = [node_of(value) for value in body([result(variable) for variable in variables[:own]])]
    for stream, state in zip(streams, states, strict=True):
        results.append(node_of(stream.state))
        stream.state = state
    return _Turn(variables, results, requirements)


def _settled_turn(body: Body, first: Sequence[Node], streams: Sequence[Stream]) -> _Turn:
    """A turn may widen the state, as from the integer 0 to a vector. It is recorded again until the types settle."""
    types = [ArrayType(node.shape, node.dtype) for node in first]
    while True:
        turn = _record_turn(body, types, streams)
        wider = [
            ArrayType(old.shape or new.shape, np.result_type(old.dtype, new.dtype))
            for old, new in zip(types, turn.results, strict=True)
        ]
        if wider == types:
            return turn
        types = wider


def repeat_flat(times: Real, body: Body, state: Sequence[object], streams: Sequence[Stream]) -> list[np.ndarray]:
    """Record `state = body(state)`, so many times. The state is a flat list, and `body` may draw from the streams."""
    count = cast(node_of(times), REAL)
    if count.known is None:
        is_valid = node_of(is_a_count(result(count)))
        require(is_valid, NOT_A_COUNT)
        count = select(is_valid, count, 0.0)
    first = [node_of(value) for value in (*state, *(stream.state for stream in streams))]
    with recording() as current:
        turn = _settled_turn(body, first, streams)
        # The loop also carries whether each requirement has held in all turns so far.
        held = [apply(control.Carried((), BOOLEAN)) for _ in turn.requirements]
        still_held = [so_far & each.holds for so_far, each in zip(held, turn.requirements, strict=True)]
        last = control.repeat_nodes(
            count, turn.variables + held, first + [constant(True)] * len(held), turn.results + still_held
        )
        # A loop over constants is worked out now, as any other operation on them is.
        last = [node if node.unknowns else constant(evaluate([node], {})[0]) for node in last]
        for holds, requirement in zip(last[len(first) :], turn.requirements, strict=True):
            current.requirements.append(Requirement(holds, requirement.message))
    _move_on(streams, last[len(state) : len(first)])
    return [result(node) for node in last[: len(state)]]


def for_each_row(matrix: Array, body: Callable[[Array], Sequence[Real | Truth]], like: object) -> list[np.ndarray]:
    """Each result of `body`, stacked over the rows of a matrix. It is one loop in a kernel, if `like` is traced."""
    if not is_varying(like):
        return [np.array(stack) for stack in zip(*map(body, matrix), strict=True)]
    with recording(), requirements_set_aside():  # the loop visits probes, which no run's own code asked for
        stacks = control.for_each_row(constant(matrix), lambda row: [node_of(value) for value in body(result(row))])
    return [result(stack) for stack in stacks]
