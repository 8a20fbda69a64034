"""The types that components are written in.

A method is NumPy code for one run, and is typed as such. While it is being compiled, it is given
stand-ins that behave as these do.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Shape = tuple[int, ...]

type Array = NDArray[np.float64]
"""A vector or a matrix."""

type ArrayOrFormulas = ArrayLike | Sequence[object]
"""What a user may give for a vector or a matrix: one number or formula, a list that mixes them, or an array."""

type Integers = NDArray[np.int64]
"""Whole numbers, which may index an array."""

type Size = int | Shape | None
"""The shape of a random draw. None gives one number, or one for each entry of the draw's parameters."""

type Real = float | Array
"""One number or an array of them. NumPy gives either for one number, as `np.where` does."""

type Truth = bool | np.bool_ | NDArray[np.bool_]
"""What a comparison gives."""


class Random(Protocol):
    """One of a run's random streams. Its methods have the arguments and the laws of a NumPy `Generator`'s.

    Examples
    --------
    >>> def draw(self, t, random):
    ...     return random.integers(len(self.X), size=16)
    """

    def standard_normal(self, size: Size = None) -> Array:
        """Normal, with mean 0 and variance 1."""

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Array:
        """Normal, with mean `loc` and standard deviation `scale`."""

    def random(self, size: Size = None) -> Array:
        """Uniform on [0, 1)."""

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Array:
        """Uniform on [low, high)."""

    def integers(
        self, low: ArrayLike, high: ArrayLike | None = None, size: Size = None, *, endpoint: bool = False
    ) -> Integers:
        """Uniform on low, ..., high - 1, or on 0, ..., low - 1. With `endpoint`, the upper bound is included."""

    def choice(
        self, a: ArrayLike, size: Size = None, replace: bool = True, p: ArrayLike | None = None, axis: int = 0
    ) -> np.ndarray:
        """Entries of `a` along an axis, or of `np.arange(a)`: all equally likely, or with the probabilities `p`."""
