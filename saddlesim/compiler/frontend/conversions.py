"""Converts what NumPy would take as an array, such as a list of stand-ins, to a node, a stand-in or plain values."""

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import numpy as np

from saddlesim.compiler.frontend.array import NOT_A_SIZE, StandIn, Traced
from saddlesim.compiler.frontend.recording import CURRENT
from saddlesim.compiler.frontend.storage import Storage
from saddlesim.compiler.graph import Node, constant
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import concatenate, reshape
from saddlesim.errors import InputError


def _items(value: object) -> list[object] | None:
    """The items of a list, a tuple or an array of objects; None for anything else."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        return value.tolist() if value.ndim else None
    return list(value) if isinstance(value, list | tuple) else None


def stand_ins(value: object) -> Iterator[StandIn]:
    """The stand-ins in a value, at any depth."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, StandIn):
            yield value
        else:
            pending += _items(value) or ()


def has_stand_ins(value: object) -> bool:
    return next(stand_ins(value), None) is not None


def is_varying(*values: object) -> bool:
    """Whether any of the values holds something that differs between runs or steps."""
    return any(not isinstance(found, Traced) or found.known is None for found in stand_ins(values))


def refuse_selection() -> NoReturn:
    raise InputError(
        "a mask picks another number of entries in each run, so what it picks can only be assigned back, combined "
        "with what the same mask picks, or reduced as by sum; use np.where(mask, values, 0) to keep the shape"
    )


def node_of(value: object) -> Node:
    """The node for anything that NumPy would take as an array."""
    if isinstance(value, Traced):
        return value.node
    if isinstance(value, Node):
        return value
    if isinstance(value, StandIn):
        refuse_selection()
    items = _items(value)
    if items is not None and has_stand_ins(items):
        nodes = [node_of(item) for item in items]
        if len({node.shape for node in nodes}) > 1:
            raise ValueError("the items of this array have different shapes")
        dtype = np.result_type(*(node.dtype for node in nodes))
        return reshape(concatenate([cast(node, dtype) for node in nodes]), (len(nodes), *nodes[0].shape))
    array = np.asarray(items or value)
    if (recording := CURRENT.get()) is not None:
        recording.check_fresh(array)
    return constant(array)


def stand_in(value: object) -> Traced:
    """The value itself if it is traced, and otherwise a traced copy."""
    if isinstance(value, Traced):
        return value
    node = node_of(value)
    if not isinstance(value, np.ndarray):
        return Traced.of(node)
    return Traced.of(node, value) if node.shape else Traced(Storage(node))


def traced(value: object) -> np.ndarray:
    """`stand_in`, for code that treats it as a NumPy array."""
    return stand_in(value).as_numpy()


def plain(value: Any) -> Any:
    """Any argument, with ordinary arrays for its stand-ins, which must be known."""
    if isinstance(value, Traced):
        array = np.empty_like(value.positions, value.dtype)
        array[...] = value.known_or(NOT_A_SIZE)
        return array[()] if value.is_scalar else array
    if isinstance(value, StandIn):
        refuse_selection()
    return type(value)(map(plain, value)) if type(value) in (list, tuple) else value


def plain_options(options: Mapping[str, object]) -> dict[str, object]:
    return {name: plain(value) for name, value in options.items()}
