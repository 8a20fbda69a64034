"""NumPy's functions on traced arrays, as short code on top of the primitives. Each file registers its own."""

from saddlesim.compiler.frontend.rules import (
    arranging,
    calling,
    creating,
    factorising,
    indexing,
    ordering,
    pointwise,
    products,
    reducing,
    ufuncs,
)

__all__ = [
    "arranging",
    "calling",
    "creating",
    "factorising",
    "indexing",
    "ordering",
    "pointwise",
    "products",
    "reducing",
    "ufuncs",
]
