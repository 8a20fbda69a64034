"""What a mask picks from an array, where the mask differs between runs.

Its length would differ too, so it keeps the whole array and the mask. That serves for what people do with
one: `g[mask] *= 2`, `out[mask] = g[mask] / v[mask]` and `g[mask].sum()`.
"""

import operator
from collections.abc import Callable
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from saddlesim.compiler.frontend.array import StandIn, as_array
from saddlesim.compiler.frontend.conversions import node_of, refuse_selection, traced
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.graph import INTEGER, Node


class Selection(StandIn):
    """`values[mask]`, for a mask of the same shape. `is_flat` is false if the mask picked whole rows or columns."""

    def __init__(self, values: np.ndarray, mask: Node, is_flat: bool = True) -> None:
        self.values, self.mask, self.is_flat = values, mask, is_flat

    def with_values(self, values: ArrayLike) -> Selection:
        return Selection(as_array(node_of(values)), self.mask, self.is_flat)

    def entries_of(self, value: object) -> np.ndarray:
        """An operand beside this selection, as an array of the whole shape or as one number."""
        if isinstance(value, Selection) and value.mask is self.mask:
            return value.values
        if isinstance(value, Selection) or node_of(value).shape:
            refuse_selection()
        return traced(value)

    @property
    def dtype(self) -> np.dtype:
        return self.values.dtype

    @property
    def size(self) -> np.ndarray:
        return np.sum(traced(self.mask))

    def astype(self, dtype: DTypeLike) -> Selection:
        return self.with_values(self.values.astype(dtype))

    def copy(self) -> Selection:
        return self.with_values(self.values)

    def __getitem__(self, index: object) -> np.ndarray:
        if not (isinstance(index, int | np.integer) and self.is_flat):
            refuse_selection()
        mask = traced(self.mask).ravel()
        is_wanted = mask & (np.cumsum(mask) == (index + 1 if index >= 0 else self.size + index + 1))
        require(node_of(is_wanted.any()), f"the mask picks too few entries for the index {operator.index(index)}")
        return self.values.ravel()[np.argmax(is_wanted)]

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        refuse_selection()

    __len__ = __iter__ = __bool__ = __float__ = __array__ = __setitem__ = _refuse
    shape = property(_refuse)


class Coordinates(Selection):
    """One array of what `np.nonzero` gives. As an index, it stands for the mask."""

    def __init__(self, mask: Node, axis: int) -> None:
        super().__init__(traced(np.indices(mask.shape)[axis]), mask)

    def counts_along(self, axis: int) -> bool:
        """Whether it holds the coordinates along this axis, which it no longer does after a `+=`."""
        return node_of(self.values) is node_of(np.indices(self.mask.shape)[axis])


_Reduction = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of the values and the mask


def _extreme(function: Callable) -> _Reduction:
    def reduced(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
        require(node_of(mask.any()), f"the mask picks nothing, so there is no {function.__name__}")
        return function(np.where(mask, values, values.ravel()[np.argmax(mask)]))

    return reduced


def _on_zeros(function: Callable) -> _Reduction:
    return lambda values, mask: function(np.where(mask, values, values.dtype.type(0)).ravel())


def _by_where(function: Callable) -> _Reduction:
    return lambda values, mask: function(values, where=mask)


_REDUCTIONS: dict[object, _Reduction] = {
    **{function: _by_where(function) for function in (np.sum, np.prod, np.mean, np.var, np.std, np.any, np.all)},
    **{function: _extreme(function) for function in (np.max, np.min, np.amax, np.amin)},
    **{function: _on_zeros(function) for function in (np.linalg.norm, np.count_nonzero)},
}
_ENTRY_WISE: tuple[object, ...] = (np.where, np.clip, np.round)
_INNER_PRODUCTS: tuple[object, ...] = (np.dot, np.inner, np.vdot, np.vecdot, np.matmul)


def _acts_on_each_entry(function: Callable) -> bool:
    if isinstance(function, np.ufunc):
        return function.nout == 1 and function.signature is None
    return function in _ENTRY_WISE


def call_on_selections(
    function: Callable, args: tuple, options: dict[str, object], out: object
) -> np.ndarray | Selection:
    """One of NumPy's functions, with a selection among its arguments."""
    selections = [value for value in args if isinstance(value, Selection)]
    if not selections or options:
        refuse_selection()
    first = selections[0]
    if out is None and function in _REDUCTIONS and len(args) == 1:
        return _REDUCTIONS[function](first.values, traced(first.mask))
    if out is None and function in _INNER_PRODUCTS and len(selections) == 2 and first.is_flat:
        products = args[0] * args[1]
        return np.sum(products).astype(products.dtype)
    if not _acts_on_each_entry(function):
        refuse_selection()
    operands = [None if value is None else first.entries_of(value) for value in args]
    if function is np.power and first.entries_of(args[1]).dtype == INTEGER and isinstance(args[1], Selection):
        # A negative exponent that is not picked is no fault.
        operands[1] = np.where(traced(first.mask), args[1].values, 0)
    if out is None:
        return first.with_values(function(*operands))
    if not isinstance(out, Selection):
        refuse_selection()
    function(*operands, out=first.entries_of(out))
    return out
