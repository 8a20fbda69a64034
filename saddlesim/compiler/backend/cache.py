"""Compile source once, and keep it in the user's cache folder under a hash of all that goes in."""

import hashlib
import importlib.util
import os
import sys
import threading
from functools import cache
from pathlib import Path
from types import ModuleType

import platformdirs

from saddlesim import lanes
from saddlesim.errors import InputError
from saddlesim.files import replacing

_LOADING = threading.Lock()


def folder() -> Path:
    return Path(os.environ.get("SADDLESIM_CACHE") or platformdirs.user_cache_path("saddlesim"))


def can_compile() -> bool:
    import numba

    return not numba.config.DISABLE_JIT


@cache
def _toolchain() -> bytes:
    """What a kernel depends on besides its own text. Numba would notice no edit in `lanes`."""
    import numba

    from saddlesim.lanes.processor import features

    if not can_compile():
        raise InputError(
            "NUMBA_DISABLE_JIT is set, and runs need compiled kernels; unset it. "
            "To step through a component in a debugger, use ss.check, which runs it on plain NumPy"
        )
    sources = sorted(Path(lanes.__file__).parent.glob("*.py"))
    return f"{sys.version} {numba.__version__} {features()}".encode() + b"".join(map(Path.read_bytes, sources))


@cache
def load(source: str) -> ModuleType:
    """Import source as a module of its own, so that each kernel has its own index in Numba's cache."""
    with _LOADING:
        name = "saddlesim_" + hashlib.sha256(_toolchain() + source.encode()).hexdigest()[:24]
        if name not in sys.modules:
            path = folder() / f"{name}.py"
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as draft:
                    draft.write_text(source, encoding="utf-8")
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec and spec.loader
            sys.modules[name] = module = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]
