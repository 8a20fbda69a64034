"""What runs on a Dask worker, which must have the client's version of it."""

import hashlib
import pickle
import threading
from importlib.resources import files
from typing import NamedTuple

import llvmlite
import numba
import numpy as np
from distributed import get_client

import saddlesim
from saddlesim.engine.kernel import Kernel, Kernels
from saddlesim.engine.leaps.rows import LeapRows
from saddlesim.running.slices import Advanced, RunBatch, advance

# With `lanes`, these decide a slice's bits and the form in which it travels.
# Components and the rest of the compiler reach a worker only as a kernel's text, so they may differ.
_WORKERS_MODULES = (
    "compiler/backend/cache.py",
    "compiler/backend/machine_code.py",
    "compiler/backend/source.py",
    "compiler/passes/tape.py",
    "engine/blocks.py",
    "engine/cohort_driver.py",
    "engine/cohorts.py",
    "engine/driver.py",
    "engine/header.py",
    "engine/kernel.py",
    "engine/leaps/driver.py",
    "engine/leaps/rows.py",
    "running/remote.py",
    "running/slices.py",
)


def _digest_of_code() -> str:
    package = files(saddlesim)
    lanes = sorted(f"lanes/{file.name}" for file in (package / "lanes").iterdir() if file.name.endswith(".py"))
    text = "".join((package / name).read_text("utf-8") for name in (*_WORKERS_MODULES, *lanes))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


# Taken at import, since a worker goes on with its old code after the files have been updated.
_CODE = _digest_of_code()

_fetched: dict[str, np.ndarray] = {}
_FETCHING = threading.Lock()


def version() -> str:
    """All that a client and its workers must agree on."""
    libraries = f"Numba {numba.__version__}, llvmlite {llvmlite.__version__}"
    return f"saddlesim {saddlesim.__version__} (code {_CODE}, {libraries})"


class SentKernel(NamedTuple):
    """A kernel on its way. If its shared numbers are many, it names their Dask dataset in place of holding them."""

    kernel: Kernel
    dataset: str | None

    def received(self) -> Kernel:
        """The whole kernel. Each worker process fetches a dataset only once."""
        if self.dataset is None:
            return self.kernel
        with _FETCHING:
            if self.dataset not in _fetched:
                # The driver would copy a read-only array at every call.
                _fetched[self.dataset] = np.require(get_client().get_dataset(self.dataset), requirements=["A", "W"])
            return self.kernel.with_shared(_fetched[self.dataset])


class Task(NamedTuple):
    """The arguments of `advance`."""

    step: SentKernel
    burn_in: SentKernel | None
    leap: SentKernel | None
    leap_rows: LeapRows | None
    batch: RunBatch
    pace: float
    seconds: float


def perform(clients_version: str, pickled_task: bytes) -> Advanced | str:
    """Advance a batch. A worker with another version may not be able to read the task, and returns its version."""
    if clients_version != version():
        return version()
    task: Task = pickle.loads(pickled_task)
    burn_in, leap = (None if sent is None else sent.received() for sent in (task.burn_in, task.leap))
    kernels = Kernels(task.step.received(), burn_in, leap, task.leap_rows)
    return advance(kernels, task.batch, task.pace, task.seconds)


def forget(datasets: list[str]) -> None:
    """Free this worker's copies of some datasets."""
    for name in datasets:
        _fetched.pop(name, None)
