"""Derivatives of NumPy code, at traced and at ordinary points.

The function is traced once on a variable, and its graph is differentiated. The point then takes the
variable's place. Calls nest, and a nested one is left as the rules give it, without looking for corners.
"""

from collections.abc import Callable

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.compiler.frontend.array import Traced, result
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.frontend.interception import tracing
from saddlesim.compiler.frontend.recording import Requirement, recording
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


class _Graph:
    """A function as a graph, and the point at which it is wanted."""

    def __init__(self, function: Function, x: Array) -> None:
        self.point = cast(node_of(x), REAL)
        self.argument = variable(self.point.shape)
        with tracing() as current:
            first = len(current.requirements)
            self.output = rolled(cast(node_of(function(result(self.argument))), REAL))
            self._requirements = current.requirements[first:]
            del current.requirements[first:]

    def _at_point(self, node: Node) -> Node:
        if self.point.known is not None and node.unknowns <= self.argument.unknowns:
            return constant(evaluate([node], {self.argument: self.point.known})[0])
        return substituted([node], {self.argument: self.point})[0]

    def answer(self, node: Node) -> np.ndarray:
        """A node of this graph, at the point: an ordinary array if nothing in it is traced."""
        for holds, message in self._requirements:
            holds = self._at_point(holds)
            if holds.uniform is False:
                raise InputError(message)
            with recording() as current:
                current.requirements.append(Requirement(holds, message))
        found = self._at_point(node)
        return result(found) if found.known is None else np.array(found.known)[()]


def is_nested(x: Array) -> bool:
    """Whether x is itself being differentiated by, or is a probe."""
    return isinstance(x, Traced) and has_variables(x.node)


def gradient(function: Function, x: Array, smooth: bool = False) -> Array:
    """The gradient of a function to one number. It is not finite where the function is not.

    At a corner it is right if the function is differentiable there, and otherwise a mean of the sides.
    With `smooth`, the rules are trusted everywhere.
    """
    graph = _Graph(function, x)
    f, argument = graph.output, graph.argument
    found = pullback(f, argument, constant(1.0))
    if not is_nested(x):
        found = found if smooth else corners.mended_gradient(f, found, argument)
        found = select(np.isfinite(f), found, np.nan) if may_hide_a_fault(f, argument) else found
    return graph.answer(found)


def vector_jacobian(function: Function, x: Array, v: Real) -> Array:
    """v'J, where J is the Jacobian of a function to a vector."""
    graph = _Graph(function, x)
    return graph.answer(pullback(graph.output, graph.argument, cast(node_of(v), REAL)))


def jacobian(function: Function, x: Array) -> Array:
    """The Jacobian of a function to a vector, a row at a time."""
    graph = _Graph(function, x)
    units = constant(np.eye(graph.output.size))
    return graph.answer(for_each_row(units, lambda unit: [pullback(graph.output, graph.argument, unit)])[0])


def on_corner(function: Function, x: Array) -> Truth:
    """Whether x is exactly at a corner of the function (see `passes.corners`). It is plain False if there are none."""
    graph = _Graph(function, x)
    return graph.answer(corners.on_corner(graph.output, graph.argument))


def with_loops(value: Real) -> Real:
    """The same number, with its long written-out sums rolled into loops, which compile faster."""
    return result(rolled(value.node)) if isinstance(value, Traced) else value
