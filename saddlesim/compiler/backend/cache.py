"""Compile source once, and keep it in the user's cache folder under a hash of all that goes in."""

import hashlib
import platform
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import ModuleType

lazy import llvmlite
lazy import numba

from saddlesim import lanes
from saddlesim.compiler.backend import cache_folder
from saddlesim.errors import InputError
lazy from saddlesim.compiler.backend.machine_code import checked_caching
lazy from saddlesim.lanes.processor import features

_LOADING = threading.Lock()


def can_compile() -> bool:
    """Whether Numba's compiler is switched on."""
    return not numba.config.DISABLE_JIT


@cache
def _toolchain() -> bytes:
    """What a kernel depends on besides its own text."""
    if not can_compile():
        raise InputError(
            "NUMBA_DISABLE_JIT is set, and runs need compiled kernels; unset it. "
            "To step through a component in a debugger, use ss.check, which runs it on plain NumPy"
        )
    versions = f"{sys.version} {numba.__version__} {llvmlite.__version__}"
    machine = f"{sys.platform} {platform.machine()} {features()}"
    sources = sorted(Path(lanes.__file__).parent.glob("*.py"))
    return f"{versions} {machine}".encode() + b"".join(map(Path.read_bytes, sources))


@cache
def load(source: str) -> ModuleType:
    """Run source as a module of its own, whose functions are compiled or else read from the cache."""
    if threading.current_thread() is not threading.main_thread():
        return _module_of(source)
    # Ctrl-C goes to the main thread. Inside LLVM it would have to wait, or be lost in a callback.
    compiler = ThreadPoolExecutor(1, thread_name_prefix="saddlesim-compiler")
    try:
        return compiler.submit(_module_of, source).result()
    finally:
        compiler.shutdown(wait=False)


def _module_of(source: str) -> ModuleType:
    with _LOADING:
        name = "saddlesim_" + hashlib.sha256(_toolchain() + source.encode()).hexdigest()[:24]
        if name in sys.modules:
            return sys.modules[name]
        # The copy on the disk is for people and tracebacks. What runs is the text in hand, which cannot be damaged.
        file_name = f"{name}.py"
        if cache_folder.read(file_name) != source.encode():
            cache_folder.write(file_name, source.encode())
        code = compile(source, Path(cache_folder.folder() or "", file_name), "exec")
        sys.modules[name] = module = ModuleType(name)
        try:
            with checked_caching(name):
                exec(code, vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        return module
