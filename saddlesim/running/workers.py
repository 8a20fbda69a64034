"""Who advances the batches: this machine's threads, or a Dask cluster."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field

from saddlesim.errors import InputError
from saddlesim.limits import MAX_THREADS

_THREAD_SLICE_SECONDS = 0.1
_CLUSTER_SLICE_SECONDS = 1.0  # longer, since each batch crosses the network twice
_CONNECTION_SECONDS = 10


@dataclass
class Workers:
    """A pool of threads, here or on a cluster."""

    executor: Executor
    count: Callable[[], int]  # a cluster may grow or shrink
    seconds: float  # the length of one slice
    processors: set[str] = field(default_factory=set)  # of the machines that have returned work so far


def available_cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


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
        return _threads(available_cores() if threads is None else threads)
    if threads is not None:
        raise InputError("give either threads or a scheduler; a cluster's workers have their own threads")
    return _cluster(scheduler)


@contextmanager
def _threads(count: int) -> Iterator[Workers]:
    if not (isinstance(count, int) and 1 <= count <= MAX_THREADS):
        raise InputError(f"threads: is {count!r}, but must be a whole number from 1 to {MAX_THREADS}")
    executor = ThreadPoolExecutor(count, thread_name_prefix="saddlesim")
    try:
        yield Workers(executor, lambda: count, _THREAD_SLICE_SECONDS)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(scheduler: object) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("scheduler: this needs Dask; install saddlesim with its `dask` extra") from None
    with ExitStack() as stack:
        if isinstance(scheduler, Client):
            client = scheduler  # the caller's own, so it stays open
        else:
            try:
                client = stack.enter_context(Client(scheduler, timeout=_CONNECTION_SECONDS, set_as_default=False))
            except (OSError, ValueError) as error:
                raise InputError(f"scheduler: cannot connect to {scheduler} ({error}); check its address") from None
        executor = client.get_executor(pure=False)
        stack.callback(executor.shutdown, wait=False)
        yield Workers(executor, lambda: max(1, sum(client.nthreads().values())), _CLUSTER_SLICE_SECONDS)
