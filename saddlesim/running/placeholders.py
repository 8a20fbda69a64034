"""Shows an adaptive Dask cluster that there is work for more threads.

Dask sizes a cluster by how long its tasks will take. It sees only the slices in flight, which take a second,
so it would never grow. The work to come is shown as placeholders: long tasks that no worker can take.
"""

from uuid import uuid4

import dask.config
from distributed import Client, Future

_NAME = "saddlesim_wanted"
_DURATION = {f"distributed.scheduler.default-task-durations.{_NAME}": "1000h"}
_GROWTH = 4  # a cluster grows by at most this factor at a time, so that a short job does not start a huge one


class Placeholders:
    """One placeholder for each missing thread. The methods run on the client's event loop."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._futures: list[Future] = []
        self._is_declared = False

    async def show(self, threads: int, usable_threads: int) -> None:
        """Ask for more threads than the cluster has, if the work could use them."""
        missing = max(0, min(usable_threads, _GROWTH * threads) - threads)
        if missing > 0 and not self._is_declared:
            await self._client.run_on_scheduler(dask.config.set, _DURATION)
            self._is_declared = True
        while len(self._futures) > missing:
            self._futures.pop().release()
        keys = [f"{_NAME}-{uuid4().hex}" for _ in range(missing - len(self._futures))]
        if keys:
            # No worker has this resource.
            self._futures += self._client.map(len, keys, key=keys, resources={_NAME: 1})

    def withdraw(self) -> None:
        """Ask for nothing, so that the cluster can shrink."""
        while self._futures:
            self._futures.pop().release()
