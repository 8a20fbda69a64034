"""What every call of a NumPy function goes through: finding its rule, `out=`, and the layout of its result."""

import inspect
import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np

from saddlesim.compiler.frontend.array import NOT_A_SIZE, RULES, Traced, as_array
from saddlesim.compiler.frontend.conversions import node_of, plain, plain_options, stand_in, stand_ins, traced
from saddlesim.compiler.frontend.recording import recording
from saddlesim.compiler.frontend.selection import Selection, call_on_selections
from saddlesim.compiler.frontend.storage import BorrowedStorage
from saddlesim.compiler.graph import DTYPES, REAL
from saddlesim.errors import InputError

_Casting = Literal["no", "equiv", "safe", "same_kind", "unsafe"]

_ALIASING: set[object] = set()  # the functions that may give a view of an argument, or write into one
_IN_PLACE_OPERATORS = (np.add, np.subtract, np.multiply, np.divide, np.power, np.floor_divide, np.remainder)
_CALLING_BACK = (np.apply_along_axis, np.piecewise)  # these call the user's own functions
_WITH_ZEROS: dict[object, Callable] = {np.empty: np.zeros}
_INSTEAD = {
    "unique": "its length differs between runs; use np.sort and a mask",
    "argwhere": "its length differs between runs; use the mask itself",
    "trim_zeros": "its length differs between runs; use a mask",
    "place": "it needs a length that differs between runs; use np.where(mask, values, array)",
    "extract": "its length differs between runs; use np.where(mask, values, 0)",
    "eig": "its results may be complex; use np.linalg.eigh if the matrix is symmetric",
    "eigvals": "its results may be complex; use np.linalg.eigvalsh if the matrix is symmetric",
    "compress": "its length differs between runs; use np.where(mask, values, 0)",
}
_SIZED_BY_ARGUMENTS = {"zeros", "ones", "empty", "eye", "identity", "arange", "indices", "tri"}


def implements[Rule: Callable[..., object]](*functions: object, aliasing: bool = False) -> Callable[[Rule], Rule]:
    """Registers a rule. It takes the function's own arguments but for `out`, and any of its arrays may be plain."""

    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(functions, rule))
        _ALIASING.update(functions if aliasing else ())
        return rule

    return register


def _general_form(function: Callable) -> tuple[object, tuple[np.ufunc, ...]]:
    """The key of a function's rule, and the arguments that precede its own: `np.add.at` is `np.ufunc.at(np.add)`."""
    if isinstance(function, np.ufunc) and function not in RULES:
        return np.ufunc.__call__, (function,)
    owner = getattr(function, "__self__", None)
    if isinstance(owner, np.ufunc):
        return getattr(np.ufunc, function.__name__), (owner,)
    return function, ()


def cannot_compile(function: Callable) -> InputError:
    name = function.__name__
    in_prepare = "call it in prepare() if it needs only parameters"
    if name in _SIZED_BY_ARGUMENTS:
        return InputError(NOT_A_SIZE)
    if name in np.fft.__all__:
        return InputError(
            f"np.fft.{name} cannot be compiled, since kernels have no Fourier transforms and no complex numbers; "
            f"multiply by matrices of cosines and sines, or {in_prepare}"
        )
    instead = _INSTEAD.get(name, f"write it with the functions that docs/numpy.md lists, or {in_prepare}")
    return InputError(f"{name} cannot be compiled; {instead}")


def _with_first_by_position(function: Callable, options: dict[str, object]) -> tuple:
    """Takes the first argument from the options, as in `np.flip(m=x)`, since a shared rule cannot know its name."""
    with suppress(ValueError):  # some compiled functions have no signature
        first = next(iter(inspect.signature(function).parameters))
        if first in options:
            return (options.pop(first),)
    return ()


def _check_arguments(function: Callable, rule: Callable, leading: int, args: tuple, options: dict[str, object]) -> None:
    signature = inspect.signature(rule)
    try:
        signature.bind(*args, **options)
    except TypeError as error:
        names = ", ".join(list(signature.parameters)[leading:])
        raise InputError(f"{function.__name__} {error}; it compiles with the arguments {names}") from None


def _by_rule(function: Callable, args: tuple, options: dict[str, object]) -> object:
    key, leading = _general_form(function)
    if key not in RULES:
        raise cannot_compile(function)
    try:
        return RULES[key](*leading, *args, **options)
    except TypeError:
        _check_arguments(function, RULES[key], len(leading), (*leading, *args), options)
        raise


def _same_kind(sequence: list | tuple, items: Iterable[object]) -> object:
    """The items in a list or a tuple like this one, which may be a named tuple."""
    return getattr(sequence, "_make", type(sequence))(items)


def _as_traced(value: object, lenders: Sequence[np.ndarray] = ()) -> object:
    """Each array in a result as a traced one, so that it can be assigned into, unless it is a view of a lender."""
    if type(value) is np.ndarray and value.dtype in DTYPES:
        array = stand_in(value)
        if any(np.may_share_memory(value, lender) for lender in lenders):
            array.storage = BorrowedStorage(array.storage.contents())
        return array
    if isinstance(value, list | tuple):
        return _same_kind(value, (_as_traced(item, lenders) for item in value))
    return value


def _on_plain_arguments(function: Callable, args: tuple, options: dict[str, object]) -> object:
    arrays = [value for value in (*args, *options.values()) if isinstance(value, np.ndarray)]
    with recording() as current:
        for array in arrays:
            current.check_fresh(array)
    # Zeros in place of whatever the memory holds make the graph the same at every trace.
    creator: Callable = _WITH_ZEROS.get(function, function)
    found = creator(*args, **options)
    is_out = any(found is value for value in (*args[1:], *options.values()))
    return found if is_out else _as_traced(found, lenders=arrays)


def _layout_of(value: object) -> object:
    """An argument with an ordinary array for each traced one, laid out in the same way."""
    if isinstance(value, Traced):
        if value.known is not None:
            return plain(value)
        return np.ones_like(value.positions, value.dtype)
    if type(value) is list or type(value) is tuple:
        return type(value)(map(_layout_of, value))
    return value


def _is_matrix(value: object) -> bool:
    return isinstance(value, Traced) and value.ndim > 1


def laid_out_as_by_numpy(found: object, function: Callable, args: tuple, options: dict[str, object]) -> object:
    """A result from a transposed matrix is transposed in memory too, which decides if a later reshape is a view."""
    results = found if isinstance(found, tuple) else (found,)
    if function in _CALLING_BACK or not any(map(_is_matrix, results)):
        return found
    with np.errstate(all="ignore"), suppress(ValueError, IndexError, TypeError):  # the values are no real ones
        layouts = function(*map(_layout_of, args), **{key: _layout_of(value) for key, value in options.items()})
        if isinstance(found, tuple):
            pairs = zip(found, layouts, strict=True)
            return _same_kind(found, (as_array(node_of(a), layout) if _is_matrix(a) else a for a, layout in pairs))
        return as_array(node_of(found), layouts)
    return found


def _into(out: object, found: object, function: Callable, args: tuple, casting: _Casting) -> object:
    """Store a result in `out`, and return what the call gives."""
    if not isinstance(out, Traced | np.ndarray):
        raise InputError(f"{function.__name__} compiles with one array as `out`; assign its results instead")
    if isinstance(out, Traced) and out.is_scalar:
        return found  # `total += term`, which only rebinds the name
    node = node_of(found)
    if not np.can_cast(node.dtype, out.dtype, casting):
        raise TypeError(f"cannot cast the result of {function.__name__} from {node.dtype} to {out.dtype}")
    if isinstance(out, Traced) or out.dtype == object:
        out[...] = found
        return out
    # For `array += traced`, Python binds the name to what is returned. Any other name for the array goes stale.
    if function in _IN_PLACE_OPERATORS and out is args[0] and out.dtype == REAL and out.shape == node.shape:
        with recording() as current:
            current.mark_stale(out)
        return found
    raise InputError(
        f"this writes into a plain array of {out.dtype}; make that inside the method, with np.zeros or np.array, "
        "as float, int or bool"
    )


def _single_out(function: Callable, args: tuple, options: dict[str, object]) -> tuple[tuple, object]:
    """Takes `out` from a call's options or, as ufuncs allow, from the end of its arguments."""
    if isinstance(function, np.ufunc) and function.nout == 1 and len(args) > function.nin:
        return args[:-1], args[-1]
    out = options.pop("out", None)
    if isinstance(out, tuple) and len(out) == 1:
        return args, out[0]
    return args, out


@implements(operator.call)
def call(function: Callable, /, *args: Any, **options: Any) -> object:
    """Any function of NumPy, on any mixture of plain and traced arguments."""
    involved = list(stand_ins([*args, *options.values()]))
    if not involved:
        return _on_plain_arguments(function, args, options)
    args = args or _with_first_by_position(function, options)
    is_aliasing = _general_form(function)[0] in _ALIASING
    args, out = _single_out(function, args, options)
    if not is_aliasing and any(isinstance(value, Selection) for value in involved):
        return call_on_selections(function, args, options, out)
    casting: _Casting = "same_kind"
    if out is not None:
        casting = options.pop("casting", casting)
    mask = options.pop("where", True) if isinstance(function, np.ufunc) else True
    if is_aliasing:
        found = _by_rule(function, args, options)
    elif any(isinstance(value, Traced) and value.known is None for value in involved):
        found = laid_out_as_by_numpy(_by_rule(function, args, options), function, args, options)
    else:
        found = function(*plain(args), **plain_options(options))
    if mask is not True:
        if out is None:
            raise InputError(f"with `where`, {function.__name__} leaves entries unset unless it is given `out`")
        found = np.where(traced(mask), traced(found), traced(out))
    return _as_traced(found) if out is None else _into(out, found, function, args, casting)
