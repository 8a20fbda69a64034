"""`Traced`: the stand-in for one run's array, which records what NumPy is asked to do with it.

It is a `Storage` and an ordinary NumPy array of positions in that. To slice, transpose or reshape it is to
do the same to the positions, so NumPy itself decides what is a view and what is a copy.
"""

import operator
import typing
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import prod
from typing import Any, Literal

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, DTypeLike

from saddlesim.arrays import Shape
from saddlesim.compiler.frontend.storage import Storage
from saddlesim.compiler.graph import DTYPES, Node, constant
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import broadcast, gather, positions_in, reshape
from saddlesim.errors import InputError

Order = Literal["K", "A", "C", "F"] | None

# What to do for each of NumPy's functions, for the methods of its ufuncs, and for indexing and calling as such.
# The package `rules` fills it.
RULES: dict[object, Callable[..., Any]] = {}

# The methods of an array that do as NumPy's function of the same name does.
_METHODS = {
    "all", "any", "argmax", "argmin", "argpartition", "argsort", "choose", "cumprod", "cumsum",
    "diagonal", "dot", "max", "mean", "min", "nonzero", "prod", "put", "ravel", "repeat", "round", "searchsorted",
    "squeeze", "std", "sum", "swapaxes", "take", "trace", "var",
}  # fmt: skip

NOT_A_SIZE = (
    "this value differs between runs, so it cannot set a size, a slice or a range, nor index a list or a plain "
    "array; use a mask such as np.arange(n) < k, index np.array(...) or an array on self with it, "
    "or work it out in prepare()"
)
_NOT_A_FLOAT = (
    "this value differs between runs, so it is no plain float; leave out float(), use NumPy's functions, "
    "not math's, and assign only into arrays that np.zeros or np.array makes inside the method"
)


class StandIn(NDArrayOperatorsMixin):
    """What is common to whole traced arrays and to selections from them: each hands NumPy's calls to a rule."""

    def __array_function__(self, function: Callable, _: object, args: tuple, options: dict[str, object]) -> Any:
        return RULES[operator.call](function, *args, **options)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: object, **options: object) -> Any:
        return RULES[operator.call](ufunc if method == "__call__" else getattr(ufunc, method), *args, **options)

    def as_numpy(self) -> np.ndarray:
        """Itself, typed as what it stands in for, so that rules are checked as the NumPy code that they are."""
        return typing.cast(np.ndarray, self)

    def clip(
        self, min: ArrayLike | None = None, max: ArrayLike | None = None, out: np.ndarray | None = None
    ) -> np.ndarray:
        return RULES[operator.call](np.clip, self, min, max, out=out)

    def __getattr__(self, name: str) -> Callable[..., np.ndarray]:
        if name in _METHODS:
            return partial(getattr(np, name), self)
        raise AttributeError(
            f"an array that is being compiled has no attribute {name!r}; use the functions that docs/numpy.md lists"
        )


class Traced(StandIn):
    """An array, or with `is_scalar` a single number, which `+=` replaces and does not change."""

    def __init__(self, storage: Storage, positions: np.ndarray | None = None, is_scalar: bool = False) -> None:
        self.storage, self.is_scalar = storage, is_scalar
        self._is_whole = positions is None
        if positions is not None:
            self.positions = positions

    @classmethod
    def of(cls, node: Node, layout: np.ndarray | None = None) -> Traced:
        """A new array with a node's values, whose axes lie in memory in the same order as those of `layout`."""
        if layout is None or layout.flags.c_contiguous:
            return cls(Storage(node), is_scalar=not node.shape)
        positions = np.empty_like(layout, int)
        positions[...] = positions_in(node.shape)
        return cls(Storage(node), positions)

    @cached_property
    def positions(self) -> np.ndarray:
        """For a single number it is one of NumPy's scalars, so that its `T` and `real` are single numbers too."""
        positions = positions_in(self.shape)
        return positions[()] if self.is_scalar else positions

    @cached_property
    def positions_node(self) -> Node:
        return constant(self.positions)

    @property
    def node(self) -> Node:
        """Its values as they are now."""
        contents = self.storage.contents()
        return contents if self._is_whole else gather(contents, self.positions_node)

    @property
    def known(self) -> np.ndarray | None:
        """Its values, if they are the same in every run and at every step."""
        return self.node.known

    def rearranged(self, arrange: Callable[[np.ndarray], ArrayLike]) -> np.ndarray:
        """What `arrange` would give on this array, for a function that only moves entries about."""
        return self.at_positions(arrange(self.positions))

    def at_positions(self, positions: ArrayLike) -> np.ndarray:
        """A view, if these positions are a view of its own, and otherwise a copy."""
        if not isinstance(positions, np.ndarray):
            return result(gather(self.storage.contents(), positions))
        if np.may_share_memory(positions, self.positions) and not self.is_scalar:
            return Traced(self.storage, positions).as_numpy()
        return as_array(gather(self.storage.contents(), positions), layout=positions)

    def check_writable(self) -> None:
        if self.is_scalar:
            raise TypeError("a single number cannot be assigned into")
        if not (self._is_whole or self.positions.flags.writeable):
            raise ValueError("assignment destination is read-only")

    def write(self, positions: Node, values: Node) -> None:
        """Assign to some positions of the storage, converting and broadcasting the value as NumPy does."""
        self.check_writable()
        while values.ndim > positions.ndim and values.shape[0] == 1:
            values = reshape(values, values.shape[1:])
        self.storage.write(positions, broadcast(cast(values, self.dtype), positions.shape))

    def __getitem__(self, key: object) -> np.ndarray:
        return RULES[operator.getitem](self, key)

    def __setitem__(self, key: object, value: object) -> None:
        RULES[operator.setitem](self, key, value)

    @property
    def shape(self) -> Shape:
        return self.storage.contents().shape if self._is_whole else self.positions.shape

    @property
    def dtype(self) -> np.dtype:
        return self.storage.contents().dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def T(self) -> np.ndarray:
        return self.rearranged(np.transpose)

    @property
    def mT(self) -> np.ndarray:
        return self.rearranged(np.matrix_transpose)

    @property
    def real(self) -> Traced:
        return self

    @property
    def imag(self) -> np.ndarray:
        zeros = constant(np.zeros(self.shape, self.dtype))
        return result(zeros) if self.is_scalar else as_array(zeros, layout=self.positions.copy("A"))

    def conjugate(self) -> Traced:
        return self

    conj = conjugate

    @property
    def flat(self) -> Traced:
        positions = self.positions.flatten()
        positions.flags.writeable = self.positions.flags.writeable
        return _Flat(self.storage, positions)

    @flat.setter
    def flat(self, value: ArrayLike) -> None:
        self.flat[:] = RULES[operator.call](np.resize, value, self.size)

    def reshape(self, *shape: Any, **options: Any) -> np.ndarray:
        return self.at_positions(self.positions.reshape(*shape, **options))

    def transpose(self, *axes: Any) -> np.ndarray:
        return self.at_positions(self.positions.transpose(*axes))

    def flatten(self, order: Order = "C") -> np.ndarray:
        return self.at_positions(self.positions.flatten(order))

    def copy(self, order: Order = "C") -> np.ndarray:
        return self.as_numpy() if self.is_scalar else self.at_positions(self.positions.copy(order))

    def view(self) -> np.ndarray:
        return self.at_positions(self.positions.view())

    def __copy__(self) -> np.ndarray:
        return self.copy("K")

    def __deepcopy__(self, _: object) -> np.ndarray:
        return self.copy("K")

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> np.ndarray:
        wanted = np.dtype(dtype)
        if wanted == self.dtype:
            return self.copy("K") if copy else self.as_numpy()
        if wanted not in DTYPES:
            if self.known is not None:
                return self.known.astype(wanted)
            raise InputError(f"kernels do not compute in {wanted}; use float, int or bool")
        converted = cast(self.node, wanted)
        return result(converted) if self.is_scalar else as_array(converted, layout=self.positions)

    def fill(self, value: ArrayLike) -> None:
        self[...] = value

    def sort(self, axis: int = -1, kind: object = None, *, stable: object = None) -> None:
        self[...] = np.sort(self, axis)

    def partition(self, kth: ArrayLike, axis: int = -1) -> None:
        self.sort(axis)

    def item(self, *index: int) -> np.ndarray:
        return self.at_positions(self.positions.item(*index))

    def tolist(self) -> object:
        if self.known is not None:
            return self.known.tolist()
        if self.ndim > 1:
            return [row.tolist() for row in self]
        return list(self) if self.shape else self.item()

    def __round__(self, digits: int | None = None) -> np.ndarray:
        if digits is not None:
            return np.round(self, digits)
        return np.rint(self.astype(float)).astype(int) if self.dtype.kind == "f" else self.astype(int)

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        if self.known is None:
            return f"<an array of shape {self.shape}, with a value for each run>"
        return repr(self.known)

    def __format__(self, specification: str) -> str:
        return repr(self) if self.known is None else format(self.known, specification)

    # A value that differs between runs never becomes a plain one.

    def known_or(self, refusal: str) -> np.ndarray:
        if self.known is None:
            raise InputError(refusal)
        return self.known

    def __bool__(self) -> bool:
        refusal = (
            "many runs advance at once, so `if`, `while`, `and`, `or`, `min` and `max` cannot test a value; "
            "use np.where, &, |, np.minimum or np.maximum, or test a parameter in prepare()"
        )
        return bool(self.known_or(refusal))

    def __float__(self) -> float:
        return float(self.known_or(_NOT_A_FLOAT))

    def __int__(self) -> int:
        refusal = "this value differs between runs, so it is no plain int; use astype(int), or work it out in prepare()"
        return int(self.known_or(refusal))

    def __index__(self) -> int:
        return operator.index(self.known_or(NOT_A_SIZE))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        """NumPy's own code may hold real stand-ins as objects, as `np.r_` does. It may not make numbers of them."""
        if self.known is not None:
            return np.array(self.known, dtype)
        if self.dtype.kind != "f":
            raise InputError(NOT_A_SIZE)
        if dtype is not None and np.dtype(dtype) != object:
            raise InputError(_NOT_A_FLOAT)
        entries = np.empty(self.size, object)
        for k, entry in enumerate(self.flat):
            entries[k] = entry
        return entries.reshape(self.shape)


class _Flat(Traced):
    """`array.flat`, which writes into the array, but whose slices are copies."""

    def __getitem__(self, key: object) -> np.ndarray:
        return super().__getitem__(key).copy()


def as_array(node: Node, layout: np.ndarray | None = None) -> np.ndarray:
    """A new traced array, even if it has no axes."""
    array = Traced.of(node, layout) if node.shape else Traced(Storage(node))
    return array.as_numpy()


def result(node: Node) -> np.ndarray:
    """What a function of NumPy returns: an array, or a single number, which is an ordinary one if it is known."""
    if node.known is not None and not node.shape:
        return node.known[()]
    return Traced.of(node).as_numpy()
