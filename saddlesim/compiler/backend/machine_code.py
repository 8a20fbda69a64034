"""Keeps Numba's machine code in the cache folder, behind a digest.

Numba's own cache runs whatever it reads, so a flipped bit would crash or give wrong numbers.
It also turns a failed write into a failed compilation.
"""

import hashlib
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType

import numba.core.ccallback
import numba.core.dispatcher
from numba.core.base import BaseContext
from numba.core.caching import FunctionCache, NullCache, _cache_log
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from saddlesim.compiler.backend import cache_folder

_DIGEST_BYTES = hashlib.sha256().digest_size


class _CheckedCache(NullCache):
    """Numba's interface of a cache, for a function of one signature. Its file is a digest and then the code."""

    def __init__(self, function: FunctionType) -> None:
        self._name = f"{function.__module__}.{function.__name__}.nbc"

    def _digest(self, code: bytes) -> bytes:
        # With the name in it, one kernel's file cannot pass for another's.
        return hashlib.sha256(self._name.encode() + code).digest()

    def load_overload(self, signature: object, context: BaseContext) -> CompileResult | None:
        contents = cache_folder.read(self._name)
        digest, code = contents[:_DIGEST_BYTES], contents[_DIGEST_BYTES:]
        if digest != self._digest(code):
            return None
        context.refresh()
        _cache_log("[cache] data loaded from %r", self._name)
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: object, compiled: CompileResult) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        code = dumps(compiled._reduce())
        cache_folder.write(self._name, self._digest(code) + code)
        _cache_log("[cache] data saved to %r", self._name)


@contextmanager
def checked_caching(module_name: str) -> Iterator[None]:
    """Inside, the functions of this module that ask for `cache=True` get a checked cache in place of Numba's.

    Numba has no setting for the class of its cache, so this replaces it where `njit` and `cfunc` look it up.
    Only one thread may be inside at a time.
    """

    def cache_for(function: FunctionType) -> _CheckedCache | FunctionCache:
        return _CheckedCache(function) if function.__module__ == module_name else FunctionCache(function)

    numba.core.dispatcher.FunctionCache = numba.core.ccallback.FunctionCache = cache_for
    try:
        yield
    finally:
        numba.core.dispatcher.FunctionCache = numba.core.ccallback.FunctionCache = FunctionCache
