"""Declare a component's parameters, each with a default, a description and a range.

A parameter is declared once, as a class attribute. From that it is read, checked, listed and swept.
A user may give a formula for it, and inside a method it is always a plain number or array::

    class Damped(ss.Optimizer):
        beta = ss.parameters.rate(0.9, "the decay", "[0, 1)")

The functions share these arguments:

default
    The value, or a formula for it, if the user gives none. With None the parameter is optional, and is
    None inside a method unless it was given. With `REQUIRED` the user must give it.
doc
    A line for `saddlesim list` and for messages.
within
    The interval that each number must lie in, such as "[0, 1)". The default allows any finite number.
"""

from collections.abc import Sequence
from types import EllipsisType
from typing import Any, overload

from saddlesim.arrays import Array
from saddlesim.components import readers
from saddlesim.components.declaration import (
    ANY,
    DECAY,
    NOT_NEGATIVE,
    POSITIVE,
    REQUIRED,
    ByConvention,
    Given,
    Parameter,
    Variables,
)
from saddlesim.components.readers import is_list, require_dense, symmetric

__all__ = [
    "ANY",
    "DECAY",
    "NOT_NEGATIVE",
    "POSITIVE",
    "REQUIRED",
    "ByConvention",
    "Given",
    "Parameter",
    "Variables",
    "array",
    "bounds",
    "choice",
    "count",
    "flag",
    "is_list",
    "matrix",
    "number",
    "number_or_word",
    "rate",
    "require_dense",
    "shapes",
    "size",
    "symmetric",
    "vector",
    "vector_of_x",
    "vector_or_matrix",
    "verbatim",
]  # fmt: skip

type Scalar = float | str | ByConvention | EllipsisType
"""A default of one number: the number, a formula, one for each convention, or `REQUIRED`."""

type Entries = Scalar | Sequence[object] | Array
"""A default of many numbers. One number, or one formula in the coordinate i, stands for them all."""


@overload
def number(default: Scalar, doc: str = "", within: str = ANY) -> Parameter[float]: ...
@overload
def number(default: None, doc: str = "", within: str = ANY) -> Parameter[float | None]: ...
def number(default: Scalar | None, doc: str = "", within: str = ANY) -> Parameter[float | None]:
    """A number that stays the same during a run.

    Examples
    --------
    >>> eps = number(1e-8, "keeps the divisor away from zero", "[0, inf)")
    """
    return Parameter(default, doc, readers.number, within)


@overload
def rate(default: Scalar, doc: str = "", within: str = ANY) -> Parameter[float]: ...
@overload
def rate(default: None, doc: str = "", within: str = ANY) -> Parameter[float | None]: ...
def rate(default: Scalar | None, doc: str = "", within: str = ANY) -> Parameter[float | None]:
    """An optimizer's number that may be a formula in the step t, as in "0.1 / sqrt(t)".

    Examples
    --------
    >>> beta = rate(0.9, "the decay", "[0, 1)")
    """
    return Parameter(default, doc, readers.rate, within)


@overload
def count(default: Scalar, doc: str = "", within: str = ANY) -> Parameter[float]: ...
@overload
def count(default: None, doc: str = "", within: str = ANY) -> Parameter[float | None]: ...
def count(default: Scalar | None, doc: str = "", within: str = ANY) -> Parameter[float | None]:
    """A whole number, held as a float, so that a sweep changes it without compiling again.

    Examples
    --------
    >>> period = count(100, "the steps between restarts", "[1, inf)")
    """
    return Parameter(default, doc, readers.count, within)


def size(default: Scalar | None, doc: str = "", within: str = ANY) -> Parameter[int]:
    """A whole number that may set a shape, or be used in `if` and `for`. Each value compiles anew.

    Examples
    --------
    >>> rank = size(2, "the columns of U", "[1, inf)")
    """
    return Parameter(default, doc, readers.size, within)


def flag(default: bool | str | ByConvention | EllipsisType, doc: str = "") -> Parameter[bool]:
    """True or false. A method may test it with `if`, and each value compiles anew.

    Examples
    --------
    >>> nesterov = flag(False, "look one step ahead")
    """
    return Parameter(default, doc, readers.flag)


def choice(default: str | EllipsisType, doc: str = "", *, words: tuple[str, ...]) -> Parameter[str]:
    """One of some lower-case `words`. A method may test it with `if`, and each value compiles anew.

    Examples
    --------
    >>> norm = choice("l2", "how to measure g", words=("l2", "max"))
    """
    return Parameter(default, doc, readers.choice, words=words)


def number_or_word(
    default: Scalar | None, doc: str = "", within: str = ANY, *, words: tuple[str, ...]
) -> Parameter[float | str]:
    """A number, or one of some lower-case `words`. Tell them apart in `prepare`.

    Examples
    --------
    >>> init = number_or_word("zero", "v at the start", "[0, inf)", words=("zero", "exact"))
    """
    return Parameter(default, doc, readers.number, within, words)


@overload
def vector(default: Entries, doc: str = "", within: str = ANY) -> Parameter[Array]: ...
@overload
def vector(default: None, doc: str = "", within: str = ANY) -> Parameter[Array | None]: ...
def vector(default: Entries | None, doc: str = "", within: str = ANY) -> Parameter[Array | None]:
    """A vector of length d: a list, one number, or one formula in the coordinate i = 1..d.

    Examples
    --------
    >>> curvature = vector("-0.1 if i == d else 1", "the diagonal of the Hessian")
    """
    return Parameter(default, doc, readers.vector, within)


def vector_of_x(default: Entries, doc: str = "", within: str = ANY) -> Parameter[Array]:
    """A noise's vector, whose formulas may use the position, as in "abs(x[i])".

    One formula in x that does not depend on i gives one number, which stands for every coordinate.

    Examples
    --------
    >>> std = vector_of_x(1.0, "the deviation of each coordinate", "[0, inf)")
    """
    return Parameter(default, doc, readers.vector_of_x, within)


@overload
def matrix(default: Entries, doc: str = "", within: str = ANY) -> Parameter[Array]: ...
@overload
def matrix(default: None, doc: str = "", within: str = ANY) -> Parameter[Array | None]: ...
def matrix(default: Entries | None, doc: str = "", within: str = ANY) -> Parameter[Array | None]:
    """A d x d matrix, given as a list of rows.

    Examples
    --------
    >>> cov = matrix(None, "the covariance")
    """
    return Parameter(default, doc, readers.matrix, within)


@overload
def vector_or_matrix(default: Entries, doc: str = "", within: str = ANY) -> Parameter[Array]: ...
@overload
def vector_or_matrix(default: None, doc: str = "", within: str = ANY) -> Parameter[Array | None]: ...
def vector_or_matrix(default: Entries | None, doc: str = "", within: str = ANY) -> Parameter[Array | None]:
    """A matrix if it is given as rows, and otherwise a vector. `np.ndim` tells which.

    Examples
    --------
    >>> preconditioner = vector_or_matrix(1.0, "A, or its diagonal")
    """
    return Parameter(default, doc, readers.vector_or_matrix, within)


def array(default: Entries, doc: str = "", within: str = ANY) -> Parameter[Array]:
    """A vector or a square matrix whose size need not be d.

    Examples
    --------
    >>> target = array([3, 2, 1], "M, or its eigenvalues")
    """
    return Parameter(default, doc, readers.array, within)


@overload
def bounds(default: Entries, doc: str = "", within: str = ANY) -> Parameter[Array]: ...
@overload
def bounds(default: None, doc: str = "", within: str = ANY) -> Parameter[Array | None]: ...
def bounds(default: Entries | None, doc: str = "", within: str = ANY) -> Parameter[Array | None]:
    """[low, high], or such a pair for each coordinate. A method sees two rows: the lows and the highs.

    Examples
    --------
    >>> box = bounds([-1, 1], "steps are projected onto it")
    """
    return Parameter(default, doc, readers.bounds, within)


def shapes(default: Entries | None, doc: str = "") -> Parameter[tuple[tuple[int, int], ...] | None]:
    """[rows, columns], or a list of those, for matrices with d entries in all. A method sees a tuple of pairs.

    Examples
    --------
    >>> shape = shapes([1, "d"], "the matrices that x holds")
    """
    return Parameter(default, doc, readers.shapes, "[1, inf)")


def verbatim(default: Given, doc: str = "") -> Parameter[Any]:
    """Any value, which is never read as a formula, such as a path or a data set.

    Examples
    --------
    >>> data = verbatim(REQUIRED, "a CSV file")
    """
    return Parameter(default, doc, readers.verbatim, formula=False)
