"""Ctrl-C and SIGTERM, which a batch system sends at its time limit.

Python raises KeyboardInterrupt at whatever line is running, where a callback may swallow it or a half-made change
may be saved. So while there is work to save, a signal waits until `check` is called. At other times the
command line just exits, which is safe since every file appears whole or not at all.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# A signal often comes twice, from a wrapper that forwards it or from an impatient user.
_SECONDS_TO_SAVE = 5.0

_Handler = Callable[[int, FrameType | None], None]


class _Request:
    """The latest request to stop."""

    pending: int | None = None  # the signal's number. It stays after it is raised, since that may be swallowed.
    time: float = -inf

    def is_recent(self) -> bool:
        return time.monotonic() - self.time < _SECONDS_TO_SAVE


_request = _Request()


def exit_status(number: int) -> int:
    """What a shell reports for a command that this signal ended: 130 for Ctrl-C, and 143 for SIGTERM."""
    return 128 + number


def exit_on_signals() -> None:
    """From now on a signal ends the process at once, unless it is `postponed`. This is for the command line."""
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as it is for a shell's background job
            signal.signal(number, _exit)


def check() -> None:
    """Raise a postponed signal: KeyboardInterrupt for Ctrl-C, and SystemExit for SIGTERM."""
    if _request.pending is None or not _in_main_thread():
        return
    if _request.pending == signal.SIGINT:
        raise KeyboardInterrupt
    raise SystemExit(exit_status(_request.pending))


@contextmanager
def postponed() -> Iterator[None]:
    """Inside, a signal waits for the next `check`, or for the end. A program's own handlers are left alone."""
    try:
        with _handled_by(_postpone, in_place_of=(signal.SIG_DFL, signal.default_int_handler, _exit)):
            yield
        check()
    finally:
        if _in_main_thread():
            _request.pending = None


@contextmanager
def allowed() -> Iterator[None]:
    """Inside `postponed`, let a signal be raised at once, for a wait that may be long and is safe to abandon."""
    with _handled_by(_raise, in_place_of=(_postpone,)):
        check()
        yield


@contextmanager
def _handled_by(handler: _Handler, in_place_of: tuple[object, ...]) -> Iterator[None]:
    previous = {}
    try:
        for number in _SIGNALS:
            if _in_main_thread() and signal.getsignal(number) in in_place_of:
                previous[number] = signal.signal(number, handler)
        yield
    finally:
        for number, old_handler in previous.items():
            signal.signal(number, old_handler)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _exit(number: int, frame: FrameType | None) -> None:
    if not _request.is_recent():  # otherwise the work is being saved and put away, and the process is about to end
        os._exit(exit_status(number))


def _postpone(number: int, frame: FrameType | None) -> None:
    if _request.pending is None:
        _request.pending, _request.time = number, time.monotonic()
    elif not _request.is_recent():  # something is stuck, such as a write to a network disk
        check()


def _raise(number: int, frame: FrameType | None) -> None:
    _postpone(number, frame)
    check()
