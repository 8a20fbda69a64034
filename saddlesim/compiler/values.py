"""What components do with a value that may be traced or ordinary."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from saddlesim.compiler.frontend.array import StandIn, Traced, result
from saddlesim.compiler.frontend.conversions import has_stand_ins, is_varying, node_of
from saddlesim.compiler.graph import Operation, apply, parts


def call(operation: Operation, *operands: object) -> Sequence[np.ndarray]:
    """The results of one operation: recorded if any operand is traced, and otherwise computed by NumPy."""
    if not is_varying(*operands):
        return operation.evaluate(*(np.asarray(operand) for operand in operands))
    return [result(part) for part in parts(apply(operation, *map(node_of, operands)))]


def as_array(value: object) -> Any:
    """One array or number, for what a method returned: it may be a list, or an array that holds stand-ins."""
    if is_varying(value):
        return Traced.of(node_of(value))
    if isinstance(value, list | tuple | StandIn) or has_stand_ins(value):
        return np.array(node_of(value).known)[()]
    return value


def own_copy[T](value: T, like: object) -> T:
    """A copy that its reader may change. It is traced if `like` is, so that it can take traced values."""
    copy: Any = result(node_of(value)) if is_varying(like) else np.array(value)[()]
    return copy
