"""Who advances the batches: this machine's threads, or a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec

lazy from joblib import cpu_count

from saddlesim.engine.kernel import Kernels
from saddlesim.errors import InputError
from saddlesim.limits import MAX_THREADS
from saddlesim.running.pool import Workers
from saddlesim.running.slices import Advanced, RunBatch, advance
lazy from saddlesim.running.cluster import open_cluster

_SLICE_SECONDS = 0.1


def available_cores() -> int:
    """How many cores this process may use, given its affinity and its container's quota."""
    return cpu_count()


def open_workers(threads: int | None = None, scheduler: object = None) -> AbstractContextManager[Workers]:
    """A context that holds the workers, and cancels their unfinished work at its end.

    Parameters
    ----------
    threads
        How many of this machine's threads to use. The default is one for each core.
    scheduler
        A Dask client, a cluster or a scheduler's address, to use in place of this machine's threads.
    """
    if scheduler is None:
        return _open_threads(available_cores() if threads is None else threads)
    if threads is not None:
        raise InputError("give either threads or a scheduler; a cluster's workers have their own threads")
    if find_spec("distributed") is None:
        raise InputError("scheduler: this needs Dask; install saddlesim with its `dask` extra")
    return open_cluster(scheduler)


class _Threads(Workers):
    def __init__(self, executor: ThreadPoolExecutor, count: int) -> None:
        super().__init__()
        self._executor = executor
        self._count = count

    def count(self) -> int:
        return self._count

    def submit(self, kernels: Kernels, batch: RunBatch, pace: float) -> Future[Advanced]:
        return self._executor.submit(advance, kernels, batch, pace, _SLICE_SECONDS)

    def attend(self, usable_threads: Callable[[], int]) -> None:
        """Threads neither come nor go."""


@contextmanager
def _open_threads(count: int) -> Iterator[Workers]:
    if not (isinstance(count, int) and 1 <= count <= MAX_THREADS):
        raise InputError(f"threads: is {count!r}, but must be a whole number from 1 to {MAX_THREADS}")
    executor = ThreadPoolExecutor(count, thread_name_prefix="saddlesim")
    try:
        yield _Threads(executor, count)
    finally:
        # After Ctrl-C, a thread may be in the middle of a long compilation, which cannot be cancelled.
        executor.shutdown(wait=False, cancel_futures=True)
