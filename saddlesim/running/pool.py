"""What the scheduler asks of whoever advances the batches."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future

from saddlesim.engine.kernel import Kernels
from saddlesim.running.slices import Advanced, RunBatch


class Workers(ABC):
    """A pool of threads, here or on a cluster. `open_workers` makes one.

    Attributes
    ----------
    processors
        The description of each kind of processor that has returned work so far.
    """

    def __init__(self) -> None:
        self.processors: set[str] = set()

    @abstractmethod
    def count(self) -> int:
        """How many threads to share the work among, which is at least one. A cluster may grow or shrink."""

    @abstractmethod
    def submit(self, kernels: Kernels, batch: RunBatch, pace: float) -> Future[Advanced]:
        """Have a batch advanced for one slice of time."""

    @abstractmethod
    def attend(self, usable_threads: Callable[[], int]) -> None:
        """Look after the pool, and raise an error if it cannot go on. This is called often while there is work.

        Parameters
        ----------
        usable_threads
            Counts the threads that the unfinished runs could keep busy.
        """
