"""Products of square matrices, each of which may be given by its diagonal if the rest is zero."""

import numpy as np

from saddlesim.arrays import Array


def dense(matrix: Array) -> Array:
    return np.diag(matrix) if matrix.ndim == 1 else matrix


def diagonal(matrix: Array) -> Array:
    return matrix if matrix.ndim == 1 else np.diag(matrix)


def times(matrix: Array, vector: Array) -> Array:
    return matrix * vector if matrix.ndim == 1 else matrix @ vector


def product(left: Array, right: Array) -> Array:
    if right.ndim == 1:
        return left * right
    return left[:, None] * right if left.ndim == 1 else left @ right


def sandwich(outer: Array, inner: Array) -> Array:
    """outer inner outer'."""
    return product(product(outer, inner), outer.T)


def diagonal_of_sandwich(outer: Array, inner: Array) -> Array:
    if outer.ndim == 1:
        return outer**2 * diagonal(inner)
    return np.sum(product(outer, inner) * outer, axis=1)
