"""Derivatives of NumPy code, at traced and at ordinary points.

The function is traced once on a variable, and its graph is differentiated. The point then takes the
variable's place. Calls nest, and a nested one is left as the rules give it, without looking for corners.
"""

import inspect
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from saddlesim.arrays import Array, Real, Shape, Truth
from saddlesim.compiler.blame import is_users_module
from saddlesim.compiler.frontend.array import Traced, result
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.frontend.interception import tracing
from saddlesim.compiler.frontend.recording import (
    CURRENT,
    NOT_FACTORISED,
    Requirement,
    recording,
    requirements_set_aside,
)
from saddlesim.compiler.graph import REAL, Node, constant, substituted
from saddlesim.compiler.operations.control import for_each_row
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import select
from saddlesim.compiler.operations.leaves import has_variables, variable
from saddlesim.compiler.passes import corners
from saddlesim.compiler.passes.differentiation import may_hide_a_fault, pullback
from saddlesim.compiler.passes.evaluation import evaluate
from saddlesim.compiler.passes.rolling import rolled
from saddlesim.errors import InputError

Function = Callable[[Array], Real]


_Build = Callable[[Node, Node], Node]  # from a function's output and its argument, to what is wanted of it


class _Graph(NamedTuple):
    """What is wanted of a function, and what the function requires, in terms of a variable."""

    argument: Node
    wanted: Node
    requirements: list[Requirement]


def _users_namespaces(function: Function) -> list[dict[str, object]]:
    """The globals of the user's classes behind a method, or behind a function that a method has defined."""
    owner = getattr(function, "__self__", None)
    if inspect.isfunction(function):
        owner = inspect.getclosurevars(function).nonlocals.get("self")
    names = {base.__module__ for base in type(owner).__mro__}
    return [vars(sys.modules[name]) for name in names if is_users_module(name) and name in sys.modules]


def _graph(function: Function, shape: Shape, build: _Build) -> _Graph:
    argument = variable(shape)
    with tracing(_users_namespaces(function)), requirements_set_aside() as requirements:
        output = rolled(cast(node_of(function(result(argument))), REAL))
    return _Graph(argument, build(output, argument), requirements)


# Theory asks for a landscape's derivatives at hundreds of ordinary points, and a resolved landscape never changes.
_graph_of_a_method = lru_cache(maxsize=16)(_graph)


def _at(x: Array, function: Function, build: _Build) -> Any:
    """What `build` makes of the function, at x: an ordinary array if nothing in it is traced."""
    point = cast(node_of(x), REAL)
    may_reuse = inspect.ismethod(function) and CURRENT.get() is None
    graph = (_graph_of_a_method if may_reuse else _graph)(function, point.shape, build)

    def at_point(node: Node) -> Node:
        if point.known is not None and node.unknowns <= graph.argument.unknowns:
            return constant(evaluate([node], {graph.argument: point.known})[0])
        return substituted([node], {graph.argument: point})[0]

    for holds, message in graph.requirements:
        holds = at_point(holds)
        if holds.uniform is False and message != NOT_FACTORISED:  # a failed factorisation shows as NaN
            raise InputError(message)
        with recording() as current:
            current.requirements.append(Requirement(holds, message))
    found = at_point(graph.wanted)
    return Traced.of(found) if found.known is None else np.array(found.known)[()]


def is_nested(x: Array) -> bool:
    """Whether x is itself being differentiated by, or is a probe."""
    return isinstance(x, Traced) and has_variables(x.node)


def _by_the_rules(f: Node, argument: Node) -> Node:
    return pullback(f, argument, constant(1.0))


def _showing_faults(f: Node, argument: Node, found: Node) -> Node:
    return select(np.isfinite(f), found, np.nan) if may_hide_a_fault(f, argument) else found


def _of_a_smooth_function(f: Node, argument: Node) -> Node:
    return _showing_faults(f, argument, _by_the_rules(f, argument))


def _of_any_function(f: Node, argument: Node) -> Node:
    return _showing_faults(f, argument, corners.mended_gradient(f, _by_the_rules(f, argument), argument))


def gradient(function: Function, x: Array, smooth: bool = False) -> Array:
    """The gradient of a function to one number. It is not finite where the function is not.

    At a corner it is right if the function is differentiable there, and otherwise a mean of the sides.
    With `smooth`, the rules are trusted everywhere.
    """
    if is_nested(x):
        return _at(x, function, _by_the_rules)
    return _at(x, function, _of_a_smooth_function if smooth else _of_any_function)


def column_sums(function: Function, x: Array) -> Array:
    """Of the Jacobian of a function to a vector. If that is diagonal, they are its diagonal."""
    return _at(x, function, _by_the_rules)


def vector_jacobian(function: Function, x: Array, v: Array) -> Array:
    """v'J, where J is the Jacobian of a function to a vector."""
    return _at(x, function, lambda output, argument: pullback(output, argument, cast(node_of(v), REAL)))


def _all_rows(output: Node, argument: Node) -> Node:
    return for_each_row(constant(np.eye(output.size)), lambda unit: [pullback(output, argument, unit)])[0]


def jacobian(function: Function, x: Array) -> Array:
    """The Jacobian of a function to a vector, a row at a time."""
    return _at(x, function, _all_rows)


def on_corner(function: Function, x: Array) -> Truth:
    """Whether x is exactly at a corner of the function (see `passes.corners`). It is plain False if there are none."""
    return _at(x, function, corners.on_corner)


def with_loops(value: Real) -> Real:
    """The same number, with its long written-out sums rolled into loops, which compile faster."""
    return result(rolled(value.node)) if isinstance(value, Traced) else value
