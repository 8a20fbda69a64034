"""The types that components are written in.

A method is NumPy code for one run, and is typed as such. While it is being compiled, it is given
stand-ins that behave as these do.
"""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

type Shape = tuple[int, ...]

type Array = NDArray[np.float64]
"""A vector or a matrix."""

type Real = float | Array
"""One number or an array of them. NumPy gives either for one number, as `np.where` does."""

type Truth = bool | np.bool_ | NDArray[np.bool_]
"""What a comparison gives."""


class Random(Protocol):
    """One of a run's random streams. Its methods are those of a NumPy `Generator`."""

    def standard_normal(self, size: int | Shape = ()) -> Array: ...

    def random(self, size: int | Shape = ()) -> Array: ...
