"""A run's random streams, on traced arrays and on ordinary ones."""

from math import prod
from typing import NoReturn

import numpy as np

from saddlesim.arrays import Array, Shape
from saddlesim.compiler.frontend.conversions import plain
from saddlesim.compiler.graph import INTEGER
from saddlesim.compiler.operations.draws import Draw, Normals, Uniforms
from saddlesim.compiler.operations.elementwise import SAME_BITS, Map
from saddlesim.compiler.values import call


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
