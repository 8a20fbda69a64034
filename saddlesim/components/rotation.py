"""The frame that the optimizer works in, when `rotate` has turned the landscape and the noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components.landscape import Batch, Landscape
from saddlesim.components.portable import orthonormal_columns
from saddlesim.errors import InputError


def _product(subscripts: str, left: Array, right: Array) -> Array:
    """left @ right. Plain arrays avoid BLAS, whose rounding depends on its build and its threads."""
    if isinstance(left, np.ndarray) and isinstance(right, np.ndarray):
        return np.einsum(subscripts, left, right)
    return left @ right


def random_rotation(d: int, seed: int) -> np.ndarray:
    """A uniformly random orthogonal matrix: the columns of a Gaussian one, made orthonormal."""
    return orthonormal_columns(np.random.default_rng(seed).standard_normal((d, d)))


def plane_rotation(d: int, degrees: float) -> np.ndarray:
    """A turn in the plane of the first and last axes."""
    if d < 2:
        raise InputError("needs d of 2 or more")
    angle = np.deg2rad(degrees)
    rotation = np.eye(d)
    rotation[np.ix_([0, -1], [0, -1])] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return rotation


@dataclass(frozen=True)
class Frame:
    """With no `rotation`, it is the landscape's own."""

    rotation: Array | None

    def turned(self, vector: Array) -> Array:
        """A vector of the landscape's own frame, in this one."""
        return vector if self.rotation is None else _product("ij,j->i", self.rotation, vector)

    def turned_back(self, vector: Array) -> Array:
        return vector if self.rotation is None else _product("i,ij->j", vector, self.rotation)

    def turned_matrix(self, matrix: Array) -> Array:
        """A symmetric matrix of the landscape's own frame, or its diagonal, as a matrix in this one."""
        if self.rotation is None:
            return np.diag(matrix) if matrix.ndim == 1 else matrix
        half_turned = self.rotation * matrix if matrix.ndim == 1 else _product("ij,jk->ik", self.rotation, matrix)
        return _product("ij,jk->ik", half_turned, self.rotation.T)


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
