"""Finds the user's line, so that a message about a component can point at it."""

import dis
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

from saddlesim.errors import InputError

_LIBRARIES = {"saddlesim", "numpy", "scipy", "pandas", "numba", "llvmlite", "sympy", "mpmath", *sys.stdlib_module_names}


def is_users_module(name: str | None) -> bool:
    return str(name).partition(".")[0] not in _LIBRARIES


def is_users(frame: FrameType) -> bool:
    return is_users_module(frame.f_globals.get("__name__"))


def _first_users_line(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    for frame, line_number in frames:
        if is_users(frame):
            (entry,) = traceback.StackSummary.extract(iter([(frame, line_number)]))
            return f"{entry.filename}, line {entry.lineno}, in {entry.name}: `{entry.line}`"
    return None


def current_line() -> str | None:
    """The innermost line of the user's that is being run."""
    return _first_users_line(traceback.walk_stack(sys._getframe()))


def _would_catch(frame: FrameType) -> bool:
    """Whether a frame is in the body of a `try` that has an `except`. A `with` has a handler too."""
    code = dis.Bytecode(frame.f_code)
    for entry in code.exception_entries:  # type: ignore[attr-defined]
        if entry.start <= frame.f_lasti < entry.end:
            handler = [step.opname for step in code if step.offset > entry.target]
            is_bare = handler[0] == "POP_TOP"
            return is_bare or "CHECK_EXC_MATCH" in handler
    return False


def open_frames() -> set[FrameType]:
    """Those of the calls that are under way."""
    return {frame for frame, _ in traceback.walk_stack(sys._getframe())}


def is_inside_try(ignored: set[FrameType]) -> bool:
    """Whether any frame of the user's but these would catch an exception now."""
    return any(_would_catch(frame) for frame in open_frames() - ignored if is_users(frame))


@contextmanager
def blamed() -> Iterator[None]:
    """Turns an exception from a user's code into one short message that starts with their line."""
    try:
        yield
    except Exception as error:
        line = _first_users_line(reversed(list(traceback.walk_tb(error.__traceback__))))
        if line is None:
            raise
        # NumPy wraps what goes wrong as it converts an entry.
        cause = error.__cause__ if isinstance(error.__cause__, InputError) else error
        message = str(cause) if isinstance(cause, InputError) else f"{type(cause).__name__}: {cause}"
        if "Traced" in message and not isinstance(cause, InputError):
            message += (
                "; this call does not take the stand-ins of a compiled method, so write it with NumPy's functions"
            )
        raise InputError(f"{line}: {message}") from None
