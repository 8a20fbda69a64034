"""`when` and `repeat`: a branch and a loop for a component's methods, whose values may be nested."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from saddlesim.arrays import Real, Shape, Truth
from saddlesim.compiler import control_flow as flat
from saddlesim.compiler.frontend.array import StandIn
from saddlesim.compiler.frontend.conversions import is_varying, node_of, plain
from saddlesim.compiler.frontend.recording import CURRENT, requirements_set_aside
from saddlesim.compiler.values import as_array
from saddlesim.components.nesting import Path, leaves, with_leaves
from saddlesim.components.surroundings import refusing_side_effects, streams_around
from saddlesim.errors import InputError


def _copied[T](value: T) -> T:
    """With new arrays, as compiled code has, so that a write reaches the same entries on plain NumPy."""

    def copy_of(leaf: Any) -> object:
        return leaf.copy() if isinstance(leaf, np.ndarray | StandIn) else leaf

    found = leaves(value)
    return with_leaves(value, lambda path: copy_of(found[path]))


def _nested[T](example: T, values: Sequence[object]) -> T:
    """The values, in the nesting of an example."""
    by_path = dict(zip(leaves(example), values, strict=True))
    return with_leaves(example, by_path.__getitem__)


def _numbers_in(value: object, what: str) -> dict[Path, Any]:
    found = leaves(value)
    for leaf in found.values():
        if not isinstance(leaf, int | float | np.generic | np.ndarray | StandIn):
            raise InputError(f"{what} must be a number, an array, or those in tuples, lists or dicts, but has {leaf!r}")
    return found


def _like(example: object, example_name: str, value: object, name: str) -> list[object]:
    """The leaves of a value, in the order of an example's. Each pair has one shape, or one side is a single number."""
    expected, found = _numbers_in(example, example_name), _numbers_in(value, name)
    if expected.keys() != found.keys():
        raise InputError(f"{name} and {example_name} must have the same items, with the same nesting and keys")
    for path in expected:
        shape, expected_shape = node_of(found[path]).shape, node_of(expected[path]).shape
        if shape and expected_shape and shape != expected_shape:
            place = " at " + "".join(f"[{key!r}]" for key in path) if path else ""
            raise InputError(f"{name} has shape {shape}{place}, but {example_name} has shape {expected_shape}")
    return [found[path] for path in expected]


def _one_number(value: object, what: str) -> Any:
    number = as_array(value)
    if np.shape(number) != ():
        raise InputError(f"{what}, but has shape {np.shape(number)}")
    return number


def _branch[T](test: Truth, compute: Callable[[], T], otherwise: Callable[[T], Sequence[object]]) -> T:
    """`otherwise` maps what `compute` gave to the leaves for the runs that fail the test."""
    with flat.Branch(test, streams_around(compute)) as branch, refusing_side_effects(compute, "when"):
        value = compute()
    return _nested(value, branch.merged(list(_numbers_in(value, "a branch's result").values()), otherwise(value)))


def _shapes_of_untaken(side: Any) -> dict[Path, Shape]:
    """Of the side of a branch that is not taken. A function is tried, and its draws and its errors are undone."""
    if not callable(side):
        return {path: np.shape(leaf) for path, leaf in leaves(side).items()}
    shapes = {}
    streams = [(stream, stream.state) for stream in streams_around(side)]
    # The test may be there to guard against an error, such as an index out of range.
    with refusing_side_effects(side, "when"), requirements_set_aside(), np.errstate(all="ignore"), suppress(Exception):
        shapes = {path: np.shape(leaf) for path, leaf in leaves(side()).items()}
    for stream, state in streams:
        if stream.state is not state:
            stream.state = state.copy()  # a copy, so that a stop rule that draws is still noticed
    return shapes


def _known_branch(taken: Any, untaken: Any) -> Any:
    """For a test that is not traced. A single number takes the shape of the other side, as it does when compiled."""
    value = _copied(taken() if callable(taken) else taken)
    found = leaves(value)
    numbers = [path for path, leaf in found.items() if np.shape(leaf) == ()]
    shapes = _shapes_of_untaken(untaken) if numbers else {}
    for path in numbers:
        if shapes.get(path):
            found[path] = np.broadcast_to(found[path], shapes[path]).copy()
    return with_leaves(value, found.__getitem__)


def when[T](test: Truth, then: Callable[[], T], otherwise: Any) -> T:
    """`then()` in the runs where the test holds, and `otherwise` in the rest.

    It gives what `np.where` would, but `then` costs nothing in a step where no run needs it. A run's random
    stream moves on only for the draws of its own branch.

    Parameters
    ----------
    test : bool
        One truth value.
    then : function without arguments
        It returns numbers and arrays, which may be nested in tuples, lists, dicts and dataclasses.
        It may change nothing that was there before, such as an attribute of `self`.
    otherwise : value, or function without arguments
        It has the same nesting and shapes. A single number on either side is spread over the other's shape.

    Examples
    --------
    >>> import numpy as np
    >>> import saddlesim as ss
    >>> class LazyNewton(ss.Optimizer):
    ...     def initial_state(self, here):
    ...         return {"curvature": np.ones(self.d)}
    ...
    ...     def direction(self, g, here):
    ...         self.curvature = ss.when(here.t % 100 == 1, lambda: np.abs(np.diag(here.hessian)), self.curvature)
    ...         return g / (self.curvature + 0.1)
    >>> result = ss.simulate(ss.Staib(), LazyNewton(0.01), noise=ss.Gaussian(), max_steps=1000)
    """
    test = _one_number(test, "the test of when must be one truth value (np.where takes an array)")
    if not callable(then):
        raise InputError("when takes a function, so that it can skip the work; write `lambda: ...`")
    if not is_varying(test):
        return _known_branch(then, otherwise) if test else _known_branch(otherwise, then)

    def zeros_like(value: object) -> list[object]:
        return [np.zeros(node.shape, node.dtype) for node in map(node_of, leaves(value).values())]

    if callable(otherwise):
        otherwise = _branch(np.logical_not(test), otherwise, zeros_like)
    return _branch(test, then, lambda value: _like(value, "the result of `then`", otherwise, "`otherwise`"))


def repeat[T](times: int | Real, body: Callable[[T], T], state: T) -> T:
    """`state = body(state)`, so many times.

    Python's own `for` also works in a method, but each of its turns is compiled anew. This is compiled once.

    Parameters
    ----------
    times : int
        From 0 to a billion. It may be a parameter, or differ between runs and steps.
    body : function
        It maps the state to the next one, with the same nesting and shapes. It may draw random numbers, and change
        its argument in place. It may change nothing else that was there before, such as an attribute of `self`.
    state
        Numbers and arrays, which may be nested in tuples, lists, dicts and dataclasses. It is left as it is.

    Examples
    --------
    >>> import saddlesim as ss
    >>> class Proximal(ss.Optimizer):
    ...     def direction(self, g, here):
    ...         return ss.repeat(20, lambda g: here.g_at(here.x - self.eta * g), g)
    >>> result = ss.simulate(ss.Staib(), Proximal(0.01), noise=ss.Gaussian(), max_steps=1000)
    """
    times = _one_number(times, "the times to repeat must be one number")
    first = list(_numbers_in(state, "the state").values())
    if not is_varying(times):
        times = plain(times)
        if not flat.is_a_count(times):
            raise InputError(f"{flat.NOT_A_COUNT}, not {times}")

    def turn(values: Sequence[object]) -> list[object]:
        before = _nested(state, values)
        return _like(state, "the state", body(before), "the body's result")

    def recorded_turn(values: Sequence[object]) -> list[object]:
        with refusing_side_effects(body, "repeat"):
            return turn(values)

    if CURRENT.get() is not None:
        return _nested(state, flat.repeat_flat(times, recorded_turn, first, streams_around(body)))
    for _ in range(int(times)):
        first = turn(_copied(first))
    return _nested(state, _copied(first))
