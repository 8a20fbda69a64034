"""How calls and kernels travel to Dask workers."""

import asyncio
import hashlib
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from uuid import uuid4

import numpy as np
from distributed import Client

from saddlesim.engine.kernel import Kernel
from saddlesim.running import remote
from saddlesim.running.remote import SentKernel

_MOST_BYTES_IN_A_TASK = 2**16  # of shared numbers; more are worth a trip of their own


@dataclass
class _Call:
    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self.function, self.arguments


def pickled_call(function: Callable[..., object], *arguments: object) -> bytes:
    """Bytes for which `pickle.loads` returns `function(*arguments)`.

    Dask is given only `pickle.loads` and these bytes. So its scheduler needs no saddlesim,
    and a worker that lacks it answers with an ordinary ImportError.
    """
    return pickle.dumps(_Call(function, arguments))


class Shipper:
    """Leaves kernels' large arrays with the scheduler as datasets, from where each worker fetches them once.

    Scattered data would be lost with its workers, and Dask keeps dropping the spare copies of a task's input.
    The methods run on the client's event loop.
    """

    def __init__(self, client: Client) -> None:
        self._client = client
        self._prefix = f"saddlesim-{uuid4().hex}"  # another client may have the same data, and finish sooner
        self._datasets: list[str] = []
        # By `id`, since a kernel holds arrays. It is kept as well, so that its `id` is not used again.
        self._sent: dict[int, tuple[Kernel, SentKernel]] = {}
        self._publishing = asyncio.Lock()

    async def sendable(self, kernel: Kernel) -> SentKernel:
        """The kernel in a form that is small enough to go with every slice."""
        shared = kernel.source.shared
        if shared.nbytes <= _MOST_BYTES_IN_A_TASK:
            return SentKernel(kernel, None)
        async with self._publishing:
            if id(kernel) not in self._sent:
                name = f"{self._prefix}-{hashlib.sha256(shared.data).hexdigest()[:24]}"
                if name not in self._datasets:
                    self._datasets.append(name)
                    await self._client.publish_dataset(shared, name=name)
                self._sent[id(kernel)] = kernel, SentKernel(kernel.with_shared(np.empty(0)), name)
        return self._sent[id(kernel)][1]

    async def withdraw(self) -> None:
        """Free the datasets on the scheduler and on the workers."""
        for name in self._datasets:
            await self._client.unpublish_dataset(name)
        if self._datasets:
            await self._client.run(pickle.loads, pickled_call(remote.forget, self._datasets), on_error="ignore")
