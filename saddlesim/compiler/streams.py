"""A run's random streams, on traced arrays and on ordinary ones."""

import operator
from math import prod
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from saddlesim.arrays import Array, Integers, Shape, Size, Truth
from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import is_varying, node_of, plain
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.graph import INTEGER, REAL
from saddlesim.compiler.operations.draws import DistinctIndices, Draw, IntegersBelow, Normals, Uniforms
from saddlesim.compiler.operations.elementwise import SAME_BITS, Map, cast
from saddlesim.compiler.values import call
from saddlesim.errors import InputError

_SLACK_IN_PROBABILITIES = 2.0**-26  # as NumPy allows


def as_integers(bits: Array) -> np.ndarray:
    """The integers that have the same bits as these floats."""
    return call(Map(SAME_BITS, INTEGER), bits)[0]


def _shape_of(size: Size, *parameters: np.ndarray) -> Shape:
    """The shape of a draw: `size`, or else that of its parameters together."""
    together = np.broadcast_shapes(*(np.shape(parameter) for parameter in parameters))
    if size is None:
        return together
    shape = np.broadcast_shapes(plain(size))
    if np.broadcast_shapes(shape, together) != shape:
        raise InputError(f"parameters of shape {together} do not fit a draw of size {shape}")
    return shape


def _require(holds: Truth, message: str) -> None:
    require(node_of(holds), message)


class Stream:
    """A run's random stream, with the methods of a NumPy Generator. `state` is the four words of an SFC64.

    `arrays.Random` describes the methods.
    """

    def __init__(self, state: np.ndarray) -> None:
        self.state = state

    def _draw(self, draw: Draw, shape: Shape, *parameters: np.ndarray) -> np.ndarray:
        self.state, numbers = call(draw, self.state, *parameters)
        return numbers[: prod(shape)].reshape(shape)[()]

    def _array(self, values: ArrayLike, dtype: np.dtype | None = None) -> np.ndarray:
        """An argument as an array, which is traced if the stream is."""
        node = node_of(values) if dtype is None else cast(node_of(values), dtype)
        return result(node) if is_varying(self.state, values) else np.array(node.known)

    def standard_normal(self, size: Size = None) -> Array:
        shape = _shape_of(size)
        return self._draw(Normals(prod(shape) + prod(shape) % 2), shape)

    def random(self, size: Size = None) -> Array:
        shape = _shape_of(size)
        return self._draw(Uniforms(prod(shape)), shape)

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Array:
        mean, deviation = self._array(loc, REAL), self._array(scale, REAL)
        _require(~(deviation < 0), "normal needs scale >= 0")
        return mean + deviation * self.standard_normal(_shape_of(size, mean, deviation))

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Array:
        first = self._array(low, REAL)
        width = self._array(high, REAL) - first
        _require((width >= 0) & (width < np.inf), "uniform needs low <= high, and both finite")
        return first + width * self.random(_shape_of(size, width))

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Size = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Integers:
        if np.dtype(dtype) != INTEGER:
            raise InputError(f"integers gives int64, not {np.dtype(dtype)}; convert the result with astype")
        bounds = [self._array(bound) for bound in ((0, low) if high is None else (low, high))]
        for bound in bounds:
            if bound.dtype == REAL:  # as is a parameter, or an integer that is too large
                _require(np.abs(bound) < 2.0**63, "integers needs bounds that fit in int64")
        first, end = (bound.astype(INTEGER) for bound in bounds)
        _require(first <= end if endpoint else first < end, f"integers needs low {'<=' if endpoint else '<'} high")
        with np.errstate(over="ignore"):
            span = end - first + int(endpoint)
        _require(span > 0, "integers draws from fewer than 2^63 values")
        shape = _shape_of(size, span)
        spans = np.broadcast_to(np.maximum(span, 1), shape).ravel()  # a run with a fault still finishes its step
        return first + self._draw(IntegersBelow(prod(shape)), shape, spans)

    def choice(
        self,
        a: ArrayLike,
        size: Size = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> np.ndarray:
        """The order is random whatever `shuffle` says, which NumPy allows."""
        options, shape = self._array(a), _shape_of(size)
        if not options.ndim and options.dtype != INTEGER:
            raise InputError("choice takes an array, or an int; for a parameter that is a float, use integers")
        if not options.ndim and replace and p is None:
            return self.integers(options, size=shape)
        length = options.shape[axis] if options.ndim else operator.index(plain(options))
        if length < 1:
            raise InputError("choice has nothing to choose from")
        if prod(shape) > length and not replace:
            raise InputError(f"choice cannot take {prod(shape)} of {length} entries without replacement")
        if p is not None:
            chosen = self._weighted(self._probabilities(p, length), prod(shape), replace).reshape(shape)[()]
        elif replace:
            chosen = self.integers(length, size=shape)
        else:
            chosen = self._distinct(length, prod(shape)).reshape(shape)[()]
        return np.take(options, chosen, axis=axis) if options.ndim else chosen

    def _probabilities(self, p: ArrayLike, length: int) -> Array:
        weights = self._array(p, REAL)
        if weights.shape != (length,):
            raise InputError(f"choice needs p of shape ({length},), not {weights.shape}")
        sums_to_one = np.abs(np.sum(weights) - 1) <= _SLACK_IN_PROBABILITIES
        _require(np.all(weights >= 0) & sums_to_one, "choice needs probabilities p that are >= 0 and sum to 1")
        return weights

    def _weighted(self, weights: Array, count: int, replace: bool) -> Integers:
        """Indices with these probabilities."""
        if not replace:
            # Each entry rings after an exponential time at its own rate, and the first to ring are taken.
            _require(np.count_nonzero(weights) >= count, f"choice needs at least {count} entries of p above 0")
            waits = -np.log1p(-self.random(len(weights)))
            return np.argsort(np.where(weights > 0, waits / np.where(weights > 0, weights, 1), np.inf))[:count]
        # A binary search for how many of the cumulative sums each draw has passed, so it reads only a few of them.
        sums = np.cumsum(weights)
        levels, last = self.random(count) * sums[-1], len(weights) - 1
        passed = self._array(np.zeros(count, INTEGER))
        for bit in reversed(range(last.bit_length())):
            further = np.minimum(passed + 2**bit, last)
            passed = np.where(sums[further - 1] <= levels, further, passed)
        return passed

    def _distinct(self, length: int, count: int) -> Integers:
        """Distinct indices in a random order, at a cost that does not grow with `length`."""
        ranks = self.integers(length - np.arange(count))
        return call(DistinctIndices(), ranks)[0]

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"a stream has no {name}; make it from standard_normal, normal, random, uniform, integers and choice"
        )
