"""Keeps BLAS to one thread, since its last bits depend on how many it has."""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


@lru_cache(maxsize=1)
def _libraries(modules_loaded: int) -> ThreadpoolController:
    """Finding them takes milliseconds, so it is done again only after an import, which may have brought another."""
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """The context in which components derive their arrays, and rows get their `lambda_min`."""
    return _libraries(len(sys.modules)).limit(limits=1, user_api="blas")
