"""The frame that the optimizer works in, when `rotate` has turned the landscape and the noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.landscape import Batch, Landscape
from saddlesim.errors import InputError


@dataclass(frozen=True)
class Frame:
    """With no `rotation`, it is the landscape's own."""

    rotation: Array | None

    def turned(self, vector: Array) -> Array:
        """A vector of the landscape's own frame, in this one."""
        return vector if self.rotation is None else self.rotation @ vector

    def turned_back(self, vector: Array) -> Array:
        return vector if self.rotation is None else vector @ self.rotation

    def turned_matrix(self, matrix: Array) -> Array:
        """A symmetric matrix of the landscape's own frame, or its diagonal, as a matrix in this one."""
        if self.rotation is None:
            return np.diag(matrix) if matrix.ndim == 1 else matrix
        return (self.rotation * matrix if matrix.ndim == 1 else self.rotation @ matrix) @ self.rotation.T


class TurnedLandscape:
    """A landscape as the optimizer sees it. Its parameters, the box among them, stay as they were given."""

    separable = False

    def __init__(self, landscape: Landscape, frame: Frame) -> None:
        self._landscape, self._frame = landscape, frame

    def value(self, x: Array) -> Real:
        return self._landscape.value(self._frame.turned_back(x))

    def gradient(self, x: Array) -> Array:
        return self._frame.turned(self._landscape.gradient(self._frame.turned_back(x)))

    def hessian_at(self, x: Array) -> Array:
        return self._frame.turned_matrix(self._landscape.hessian_at(self._frame.turned_back(x)))

    def hessian_times(self, x: Array, v: Array) -> Array:
        return self._frame.turned(self._landscape.hessian_times(*map(self._frame.turned_back, (x, v))))

    def batch_value(self, x: Array, batch: Batch) -> Real:
        return self._landscape.batch_value(self._frame.turned_back(x), batch)

    def batch_gradient(self, x: Array, batch: Batch) -> Array:
        return self._frame.turned(self._landscape.batch_gradient(self._frame.turned_back(x), batch))

    def covariance(self, x: Array) -> Array:
        return self._frame.turned_matrix(self._landscape.covariance(self._frame.turned_back(x)))

    def project(self, x: Array) -> Array:
        if self._landscape.box is None:
            return x
        return self._frame.turned(self._landscape.project(self._frame.turned_back(x)))

    @property
    def minimiser(self) -> Array | None:
        return None if self._landscape.minimiser is None else self._frame.turned(self._landscape.minimiser)

    @property
    def start(self) -> Array | None:
        return None if self._landscape.start is None else self._frame.turned(self._landscape.start)

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(self._landscape, name)
        if callable(attribute) and name not in ("draw", "f_star"):
            raise InputError(f"{name} works in the landscape's own frame, and `rotate` has turned here.x out of that")
        return attribute
