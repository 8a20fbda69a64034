"""What is gathered beside the graph while some code is traced."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from saddlesim.compiler.blame import current_line, is_inside_try, open_frames
from saddlesim.compiler.graph import INTEGER, REAL, Node
from saddlesim.compiler.operations.reductions import reduce
from saddlesim.errors import InputError

_STALE = np.int64(0x7FF8_5ADD_0000_0000)  # a NaN with a mark, which arithmetic passes on
_SIGN = np.int64(-(2**63))

# The message of a requirement that ends only the run that breaks it, as diverged. Any other stops the simulation.
NOT_FACTORISED = "a matrix cannot be factorised"


class Requirement(NamedTuple):
    """Something that NumPy would raise an error about, and that only a run can find out."""

    holds: Node
    message: str


@dataclass
class Recording:
    outer_frames: set[FrameType]  # of the calls that led to the tracing, which may catch whatever they like
    requirements: list[Requirement] = field(default_factory=list)
    _stale: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)  # each with its contents

    def mark_stale(self, array: np.ndarray) -> None:
        """Note that a plain array should hold traced values by now, so that any further use of it is caught."""
        contents = array.copy()
        array[...] = _STALE.view(REAL)
        self._stale.append((array, contents))

    def check_fresh(self, array: np.ndarray) -> None:
        if self._stale and array.dtype == REAL and np.any(array.view(INTEGER) & ~_SIGN == _STALE):
            raise InputError(
                "this uses an array that was changed in place under another name, and that NumPy's functions did "
                "not make inside the method; make it with np.array(...) first, or list it in initial_state"
            )

    def restore(self) -> None:
        for array, contents in reversed(self._stale):
            array[...] = contents


CURRENT: ContextVar[Recording | None] = ContextVar("recording", default=None)


@contextmanager
def recording() -> Iterator[Recording]:
    """The recording that is under way, or else a new one."""
    if (current := CURRENT.get()) is not None:
        yield current
        return
    new = Recording(outer_frames=open_frames())
    token = CURRENT.set(new)
    try:
        yield new
    finally:
        new.restore()
        CURRENT.reset(token)


@contextmanager
def requirements_set_aside() -> Iterator[list[Requirement]]:
    """What the code inside requires goes into this list, and not into the recording. It starts no recording."""
    aside: list[Requirement] = []
    if (current := CURRENT.get()) is None:
        yield aside
        return
    outer, current.requirements = current.requirements, aside
    try:
        yield aside
    finally:
        current.requirements = outer


class cached_with_requirements[T]:
    """A `cached_property` that makes its requirements again at each read.

    The first read may lie in a branch, whose requirements bind only the runs that take it.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._key, self.__doc__ = compute, f"_cached_{compute.__name__}", compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        cache = vars(instance)
        if self._key not in cache:
            with requirements_set_aside() as requirements:
                cache[self._key] = self._compute(instance), requirements
        value, requirements = cache[self._key]
        if (current := CURRENT.get()) is not None:
            made = set(map(id, current.requirements))  # `==` on nodes is entry-wise
            current.requirements.extend(each for each in requirements if id(each) not in made)
        return value


def require(holds: Node, message: str) -> None:
    """Refuse now if this is known to fail. If only a run can tell, that run will end with the message."""
    if not holds.size:
        return
    everywhere = reduce(np.minimum, holds)
    if everywhere.known is None:
        with recording() as current:
            current.requirements.append(Requirement(everywhere, f"{current_line()}: {message}"))
    elif not everywhere.known:
        raise InputError(message)


def diverge_unless(is_factorised: Node) -> None:
    """End a run as diverged where NumPy would raise LinAlgError."""
    tracing = CURRENT.get()
    if tracing is not None and is_inside_try(tracing.outer_frames):
        raise InputError(
            "a kernel cannot catch LinAlgError, and ends the run as diverged; "
            "take this out of the `try`, and use np.linalg.pinv or lstsq, or test the matrix under ss.when"
        )
    with recording() as current:
        current.requirements.append(Requirement(reduce(np.minimum, is_factorised), NOT_FACTORISED))
