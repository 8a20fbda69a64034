"""What every call of a NumPy function goes through: finding its rule, `out=`, and the layout of its result."""

import inspect
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from saddlesim.compiler.frontend.array import RULES, Traced
from saddlesim.compiler.frontend.conversions import node_of, plain, stand_ins, traced
from saddlesim.compiler.frontend.recording import recording
from saddlesim.compiler.frontend.selection import Selection, call_on_selections
from saddlesim.compiler.graph import DTYPES, REAL
from saddlesim.errors import InputError

Rule = TypeVar("Rule", bound=Callable[..., Any])

_ALIASING: set[object] = set()  # the functions that may give a view of an argument, or write into one
_IN_PLACE_OPERATORS = (np.add, np.subtract, np.multiply, np.divide, np.power, np.floor_divide, np.remainder)
_INSTEAD = {
    "unique": "its length differs between runs; use np.sort and a mask",
    "argwhere": "its length differs between runs; use the mask itself",
    "extract": "its length differs between runs; use np.where(mask, values, 0)",
    "compress": "its length differs between runs; use np.where(mask, values, 0)",
}


def implements(*functions: object, aliasing: bool = False) -> Callable[[Rule], Rule]:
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
    instead = _INSTEAD.get(
        function.__name__,
        "write it with the functions that the manual lists under Extending, "
        "or call it in prepare() if it needs only parameters",
    )
    return InputError(f"{function.__name__} cannot be compiled; {instead}")


def _check_arguments(function: Callable, rule: Callable, leading: int, args: tuple, options: dict[str, Any]) -> None:
    signature = inspect.signature(rule)
    try:
        signature.bind(*args, **options)
    except TypeError as error:
        names = ", ".join(list(signature.parameters)[leading:])
        raise InputError(f"{function.__name__} {error}; it compiles with the arguments {names}") from None


def _by_rule(function: Callable, args: tuple, options: dict[str, Any]) -> Any:
    key, leading = _general_form(function)
    if key not in RULES:
        raise cannot_compile(function)
    try:
        return RULES[key](*leading, *args, **options)
    except TypeError:
        _check_arguments(function, RULES[key], len(leading), (*leading, *args), options)
        raise


def _as_traced(value: Any) -> Any:
    """Each array in a result as a traced one, so that it can be assigned into."""
    if isinstance(value, np.ndarray) and value.dtype in DTYPES:
        return traced(value)
    return type(value)(map(_as_traced, value)) if type(value) in (list, tuple) else value


def _layout_of(value: Any) -> Any:
    """An argument with an ordinary array for each traced one, laid out in the same way."""
    if isinstance(value, Traced):
        return value.positions.astype(bool) if value.dtype == bool else value.positions.view(value.dtype)
    return type(value)(map(_layout_of, value)) if type(value) in (list, tuple) else value


def _laid_out_as_by_numpy(found: Any, function: Callable, args: tuple, options: dict[str, Any]) -> Any:
    """A result from a transposed matrix is transposed in memory too, which decides if a later reshape is a view."""
    if not isinstance(found, Traced) or found.ndim < 2:
        return found
    layouts = [_layout_of(value) for value in args]
    with np.errstate(all="ignore"), suppress(ValueError, IndexError):  # the values are no real ones
        return Traced.of(found.node, function(*layouts, **{key: _layout_of(value) for key, value in options.items()}))
    return found


def _into(out: Any, found: Any, function: Callable, args: tuple, casting: Any) -> Any:
    """Store a result in `out`, and return what the call gives."""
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


def _single_out(function: Callable, args: tuple, options: dict[str, Any]) -> tuple[tuple, Any]:
    """Takes `out` from a call's options or, as ufuncs allow, from the end of its arguments."""
    if isinstance(function, np.ufunc) and function.nout == 1 and len(args) > function.nin:
        return args[:-1], args[-1]
    out = options.pop("out", None)
    return args, out[0] if isinstance(out, tuple) and len(out) == 1 else out


@implements(operator.call)
def call(function: Callable, /, *args: Any, **options: Any) -> Any:
    """Any function of NumPy, on any mixture of plain and traced arguments."""
    involved = list(stand_ins([*args, *options.values()]))
    if not involved:
        found = function(*args, **options)
        is_an_argument = any(found is value for value in (*args[1:], *options.values()))  # it was given as `out`
        return found if is_an_argument else _as_traced(found)
    is_aliasing = _general_form(function)[0] in _ALIASING
    args, out = _single_out(function, args, options)
    if not is_aliasing and any(isinstance(value, Selection) for value in involved):
        return call_on_selections(function, args, options, out)
    casting = options.pop("casting", "same_kind") if out is not None else None
    mask = options.pop("where", True) if isinstance(function, np.ufunc) else True
    if is_aliasing:
        found = _by_rule(function, args, options)
    elif any(isinstance(value, Traced) and value.known is None for value in involved):
        found = _laid_out_as_by_numpy(_by_rule(function, args, options), function, args, options)
    else:
        found = function(*plain(args), **{key: plain(value) for key, value in options.items()})
    if mask is not True:
        if out is None:
            raise InputError(f"with `where`, {function.__name__} leaves entries unset unless it is given `out`")
        found = np.where(traced(mask), found, out)
    return _as_traced(found) if out is None else _into(out, found, function, args, casting)
