"""Finds the user's line, so that a message about a component can point at it."""

import ast
import linecache
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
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


@lru_cache(maxsize=16)
def _guarded_lines(source: str) -> list[range]:
    """Those from each `try` up to its first `except`."""
    try:
        tries = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Try) and node.handlers]
    except SyntaxError:  # the file has been edited since it was run
        return []
    return [range(node.lineno, node.handlers[0].lineno) for node in tries]


def _would_catch(frame: FrameType) -> bool:
    """Whether a frame is in the body of a `try` of its own. Code without a source is taken not to be."""
    code = frame.f_code
    guarded = _guarded_lines("".join(linecache.getlines(code.co_filename, frame.f_globals)))
    return any(frame.f_lineno in lines and lines.start > code.co_firstlineno for lines in guarded)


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
