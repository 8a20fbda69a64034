"""Makes the arrays that traced code creates for itself traced too.

In `out = np.zeros(4); out[0] = g[3]` no stand-in takes part until it is too late, and the same holds for
`np.sum([x[0], x[1]])`. So while code is traced, the user's `np.zeros` and `np.sum` are wrappers. Every
library, and every other thread, still gets NumPy's own functions.
"""

import dis
import importlib
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType, ModuleType

import numpy as np

from saddlesim.compiler.blame import is_users
from saddlesim.compiler.frontend.recording import CURRENT, Recording, recording
from saddlesim.compiler.frontend.rules import special
from saddlesim.compiler.frontend.rules.arranging import joined_by
from saddlesim.compiler.frontend.rules.calling import call

# These are also wrapped under the names that `from numpy import zeros` gives them.
_CREATORS = (np.zeros, np.ones, np.empty, np.full, np.eye, np.identity, np.arange, np.linspace, np.array, np.asarray)
_MODULES = ("numpy", "numpy.linalg", "scipy.special")
_JOINERS = ("r_", "c_")
_ONE_AT_A_TIME = threading.RLock()
_SUBSTITUTES: ContextVar[Mapping[Callable, Callable] | None] = ContextVar("substitutes", default=None)


def _substitute_for[T](value: T) -> T | Callable:
    for function, substitute in (_SUBSTITUTES.get() or {}).items():
        if value is function:
            return substitute
    return value


@dataclass(frozen=True)
class _Wrapper:
    function: Callable[..., object]

    def __call__(self, *args: object, **options: object) -> object:
        if CURRENT.get() is None:  # it has been kept, and is now called by ordinary code
            return _substitute_for(self.function)(*args, **options)
        return call(self.function, *args, **options)

    def __getattr__(self, name: str) -> object:
        attribute = getattr(self.function, name)
        return _Wrapper(attribute) if callable(attribute) else attribute  # such as np.maximum.reduce


@dataclass(frozen=True)
class _Joiner:
    """`np.r_` or `np.c_`, which are indexed and not called."""

    join: Callable[[tuple], np.ndarray]

    def __getitem__(self, key: object) -> np.ndarray:
        parts = key if isinstance(key, tuple) else (key,)
        return self.join(parts) if CURRENT.get() is None else joined_by(self.join, parts)


@lru_cache(maxsize=1024)
def _attributes_read(code: CodeType) -> dict[int, str]:
    """The name that each instruction reads from an object or a module, by the instruction's offset."""
    reads = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    return {step.offset: step.argval for step in dis.get_instructions(code) if step.opname in reads}


def _is_spelled_by_the_user(frame: FrameType, name: str) -> bool:
    """Compiled code that the user calls has no frame of its own, and would crash on anything but a real array."""
    return is_users(frame) and _attributes_read(frame.f_code).get(frame.f_lasti) == name


class _InterceptedModule(ModuleType):
    """The class of `numpy` while code is traced. Python documents this way to customise a module's attributes."""

    def __getattribute__(self, name: str) -> object:
        attribute = super().__getattribute__(name)
        if CURRENT.get() is None:
            return _substitute_for(attribute)
        if not _is_spelled_by_the_user(sys._getframe(1), name):
            return attribute
        if name in _JOINERS:
            return _Joiner(attribute.__getitem__)
        is_function = callable(attribute) and not isinstance(attribute, type)
        return _Wrapper(attribute) if is_function else attribute

    def __reduce__(self) -> tuple[Callable[[str], ModuleType], tuple[str]]:
        return importlib.import_module, (self.__name__,)


@contextmanager
def _intercepting(functions: Collection[object], namespaces: Iterable[dict[str, object]]) -> Iterator[None]:
    """Intercept NumPy's attributes, and these functions under whatever names the namespaces have for them."""
    with _ONE_AT_A_TIME, ExitStack() as undo:
        for module in filter(None, map(sys.modules.get, _MODULES)):
            undo.callback(setattr, module, "__class__", type(module))
            module.__class__ = _InterceptedModule
        for namespace in namespaces:
            for name, value in list(namespace.items()):
                if any(value is function for function in functions) and callable(value):
                    undo.callback(namespace.__setitem__, name, value)
                    namespace[name] = _Wrapper(value)
        yield


@contextmanager
def tracing(namespaces: Iterable[dict[str, object]] = ()) -> Iterator[Recording]:
    """The context in which to call a user's code on traced arrays. `namespaces` are the globals of that code.

    Inside a recording that is already under way, it changes nothing.
    """
    if (current := CURRENT.get()) is not None:
        yield current
        return
    with _intercepting([*_CREATORS, *special.registered()], namespaces), recording() as current:
        yield current


@contextmanager
def substituting(substitutes: Mapping[Callable, Callable], namespaces: Iterable[dict[str, object]]) -> Iterator[None]:
    """Inside, this thread's code gets a substitute for some of NumPy's functions, except while it is traced."""
    with _intercepting(substitutes, namespaces), _SUBSTITUTES.set(substitutes):
        yield
