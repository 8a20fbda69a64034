"""A Dask cluster as `Workers`.

All talk with the scheduler is in coroutines on the client's event loop. The main thread never waits for
the network while runs are under way, so it can always save them and heed Ctrl-C.
"""

import asyncio
import pickle
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from uuid import uuid4

import dask.config
from distributed import Client, KilledWorker
from distributed.deploy import Cluster

from saddlesim.engine.kernel import Kernels
from saddlesim.errors import InputError
from saddlesim.notes import note
from saddlesim.running import remote
from saddlesim.running.placeholders import Placeholders
from saddlesim.running.pool import Workers
from saddlesim.running.shipping import Shipper, pickled_call
from saddlesim.running.slices import Advanced, RunBatch

_CONNECTION_SECONDS = 10
_CLEANING_SECONDS = 2
_POLL_SECONDS = 0.5
_MOST_UNANSWERED_POLLS = 120
_SECONDS_BEFORE_A_NOTE = 3  # a worker that is restarted is back sooner
_SHORTEST_SLICE_SECONDS = 1.0  # each batch crosses the network twice
_LONGEST_SLICE_SECONDS = 10.0
_SLICES_A_SECOND = 100  # well within what one client and one scheduler can handle
_MOST_DEATHS = 8  # of workers that held one slice, before the slice is taken for the cause
_SECONDS_AFTER_DEATHS = 1  # workers often go together, as when their jobs reach a time limit


class ClusterError(OSError):
    """The cluster cannot go on with the work."""


@contextmanager
def open_cluster(scheduler: object) -> Iterator[Workers]:
    """A context that holds the workers of a Dask client, a cluster or a scheduler's address."""
    with ExitStack() as stack:
        if isinstance(scheduler, Client):
            client = scheduler  # the caller's own, so it stays open
        else:
            client = _connect(scheduler)
            stack.callback(_disconnect, client)
        if client.asynchronous:
            raise InputError("scheduler: this client is asynchronous; give its scheduler's address from another thread")
        if client.status != "running":
            raise InputError("scheduler: this client is closed, or has lost its scheduler; connect a new one")
        workers = _ClusterWorkers(client)
        stack.callback(workers.close)
        workers.start()
        yield workers


def _connect(scheduler: object) -> Client:
    if not isinstance(scheduler, str | Cluster) or not scheduler:
        raise InputError(f"scheduler: is {scheduler!r}, but must be a Dask client, a cluster or an address")
    try:
        return Client(scheduler, timeout=_CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"scheduler: cannot connect to {scheduler} ({error}); check its address") from None


def _disconnect(client: Client) -> None:
    with suppress(OSError):  # a scheduler that has gone must not hide the error that said so
        client.close(timeout=_CLEANING_SECONDS)


def _refusal(worker: str, answer: object) -> InputError:
    """The error for a worker that answered with another version, or with a failure to import ours."""
    if isinstance(answer, str):
        problem = f"has {answer}"
    else:
        problem = f"lacks saddlesim, or has another version of it ({answer})"
    return InputError(
        f"scheduler: {worker} {problem}, but this machine has {remote.version()}; "
        "install the same on every worker, and restart them"
    )


class _ClusterWorkers(Workers):
    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client
        self._address = client.scheduler.address
        self._shipper = Shipper(client)
        self._placeholders = Placeholders(client)
        self._threads = 0
        self._usable_threads = 0
        self._last_attended = 0.0
        self._empty_since: float | None = None
        self._has_noted_emptiness = False
        self._watcher: Future[None] = Future()
        self._slices: set[Future[Advanced]] = set()

    def start(self) -> None:
        """Count the workers, refuse any with another version, and begin to watch them."""
        self._on_loop(self._count_threads()).result()
        self._on_loop(self._check_versions()).result()
        self._watcher = self._on_loop(self._watch())

    def close(self) -> None:
        """Cancel what is under way, and leave nothing on the cluster."""
        if self._client.status == "closed":
            return
        self._watcher.cancel()
        for future in self._slices:
            future.cancel()
        if self._client.status == "running":
            withdrawal = self._on_loop(self._withdraw())
            with suppress(TimeoutError):
                withdrawal.exception(_CLEANING_SECONDS)  # waits, and raises nothing that would hide an earlier error

    def count(self) -> int:
        # Without workers there must still be a task, for an adaptive cluster to start one.
        return max(1, self._threads)

    def submit(self, kernels: Kernels, batch: RunBatch, pace: float) -> Future[Advanced]:
        future = self._on_loop(self._advance(kernels, batch, pace))
        self._slices.add(future)
        return future

    def attend(self, usable_threads: Callable[[], int]) -> None:
        now = time.monotonic()
        if now - self._last_attended < _POLL_SECONDS:
            return
        self._last_attended = now
        if self._client.status != "running":
            raise self._lost_scheduler()
        if self._watcher.done():
            self._watcher.result()
        self._slices = {future for future in self._slices if not future.done()}
        # A job that ends with its first slices needs no more workers.
        self._usable_threads = usable_threads() if self.processors else 0
        self._note_if_empty(now)

    def _note_if_empty(self, now: float) -> None:
        if self._threads > 0:
            self._empty_since = None
            self._has_noted_emptiness = False
        elif self._empty_since is None:
            self._empty_since = now
        elif now - self._empty_since >= _SECONDS_BEFORE_A_NOTE and not self._has_noted_emptiness:
            note(f"the scheduler at {self._address} has no workers; waiting for one to join")
            self._has_noted_emptiness = True

    def _lost_scheduler(self) -> ClusterError:
        return ClusterError(f"lost the connection to the Dask scheduler at {self._address}")

    def _on_loop[T](self, coroutine: Coroutine[None, None, T]) -> Future[T]:
        if self._client.status == "running":
            return asyncio.run_coroutine_threadsafe(coroutine, self._client.loop.asyncio_loop)
        # To raise here would drop a batch that has left its backlog, and the last checkpoint would lack its runs.
        coroutine.close()
        failed: Future[T] = Future()
        failed.set_exception(self._lost_scheduler())
        return failed

    async def _count_threads(self) -> None:
        # `scheduler_info` sends far more about each worker, and in some versions lists only the first five.
        request = asyncio.ensure_future(self._client.nthreads())
        try:
            # Polls are counted, not seconds, since it may be this process that was suspended.
            for _ in range(_MOST_UNANSWERED_POLLS):
                await asyncio.wait([request], timeout=_POLL_SECONDS)
                if request.done():
                    self._threads = sum(request.result().values())
                    return
        except OSError:
            raise self._lost_scheduler() from None
        finally:
            request.cancel()
        raise ClusterError(f"the Dask scheduler at {self._address} has stopped answering")

    async def _check_versions(self) -> None:
        """Refuse a worker by its address. One that does not answer now is checked by each task that it takes."""
        question = self._client.run(pickle.loads, pickled_call(remote.version), on_error="return")
        try:
            answers = await asyncio.wait_for(question, _CONNECTION_SECONDS)
        except OSError:
            return
        for address, answer in answers.items():
            if not isinstance(answer, OSError) and answer != remote.version():
                raise _refusal(f"the worker at {address}", answer)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self._count_threads()
            with self._in_our_words():
                await self._placeholders.show(self._threads, self._usable_threads)

    async def _withdraw(self) -> None:
        self._placeholders.withdraw()
        await self._shipper.withdraw()

    async def _advance(self, kernels: Kernels, batch: RunBatch, pace: float) -> Advanced:
        seconds = min(max(self._threads / _SLICES_A_SECOND, _SHORTEST_SLICE_SECONDS), _LONGEST_SLICE_SECONDS)
        with self._in_our_words():
            step = await self._shipper.sendable(kernels.step)
            burn_in = None if kernels.burn_in is None else await self._shipper.sendable(kernels.burn_in)
            leap = None if kernels.leap is None else await self._shipper.sendable(kernels.leap)
            task = pickle.dumps(remote.Task(step, burn_in, leap, kernels.leap_rows, batch, pace, seconds))
            answer = await self._answer_to(pickled_call(remote.perform, remote.version(), task))
        if isinstance(answer, Advanced):
            return answer
        await self._check_versions()
        raise _refusal("a worker", answer)

    async def _answer_to(self, call: bytes) -> object:
        """What a worker returns, or its failure to import. Dask gives up after a few deaths, which may be bad luck."""
        deaths = 0
        while deaths < _MOST_DEATHS:
            # Dask's advice against large tasks does not apply, since a batch is new each time.
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
                future = self._client.submit(pickle.loads, call, key=f"saddlesim-{uuid4().hex}")
            try:
                return await future
            except (ImportError, SyntaxError) as error:  # the second is from an older Python
                return error
            except KilledWorker as error:
                deaths += error.allowed_failures + 1
            finally:
                future.release()
            await asyncio.sleep(_SECONDS_AFTER_DEATHS)
        raise ClusterError(
            f"{deaths} Dask workers in a row died while they held the same runs, perhaps for lack of memory; "
            "their logs may say why"
        )

    @contextmanager
    def _in_our_words(self) -> Iterator[None]:
        """Turn whatever Dask or a worker raises into one message."""
        try:
            yield
        except InputError, ClusterError:
            raise
        except Exception as error:
            if self._client.status != "running":
                raise self._lost_scheduler() from None
            reason = " ".join(str(error).split()).rstrip(".")
            raise ClusterError(f"the Dask cluster failed at a task ({type(error).__name__}: {reason})") from error
