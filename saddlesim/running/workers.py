"""Who advances the batches: this machine's threads, or a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from saddlesim.errors import InputError
from saddlesim.limits import MAX_THREADS


@dataclass
class Workers:
    executor: Executor
    count: Callable[[], int]  # a cluster may grow or shrink
    seconds: float  # the length of one slice


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _threads(threads: int | None) -> Iterator[Workers]:
    count = available_cores() if threads is None else threads
    if not (isinstance(count, int) and 1 <= count <= MAX_THREADS):
        raise InputError(f"threads: is {count!r}, but must be a whole number from 1 to {MAX_THREADS}")
    executor = ThreadPoolExecutor(count, thread_name_prefix="saddlesim")
    try:
        yield Workers(executor, lambda: count, seconds=0.1)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(scheduler: Any) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("scheduler: this needs Dask; install saddlesim with its `dask` extra") from None
    with ExitStack() as stack:
        try:
            client = (
                scheduler
                if isinstance(scheduler, Client)
                else stack.enter_context(Client(scheduler, timeout=10, set_as_default=False))
            )
        except (OSError, ValueError) as error:
            raise InputError(f"scheduler: cannot connect to {scheduler} ({error}); check its address") from None
        executor = client.get_executor(pure=False)
        stack.callback(executor.shutdown, wait=False)
        yield Workers(executor, lambda: max(1, sum(client.nthreads().values())), seconds=1.0)


def workers(threads: int | None = None, scheduler: Any = None) -> Any:
    """A context that gives `Workers`. `scheduler` is a Dask client, a cluster or an address."""
    if scheduler is not None and threads is not None:
        raise InputError("give either threads or a scheduler; a cluster's workers have their own threads")
    return _threads(threads) if scheduler is None else _cluster(scheduler)
