"""One cell: RMSProp on the paper's saddle, 1,024 runs, with the stop rule on."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit

import saddlesim as ss
from benchmarks.batched import numpy_rmsprop, optax_rmsprop
from benchmarks.scalar import ETA, full_rmsprop, scalar
from benchmarks.timing import Work, product, rates, report
from saddlesim.lanes.processor import register_lanes
from saddlesim.running.workers import available_cores


def diagonal() -> None:
    for d, target in ((2, 7), (10, 5), (100, 4)):
        found = rates(
            {
                "saddlesim": product(ss.Staib(d=d), ss.RMSProp(ETA)),
                "scalar Numba": scalar(d),
                "optax": optax_rmsprop(d),
                "NumPy": numpy_rmsprop(d),
                "NumPy, one thread": numpy_rmsprop(d, threads=1),
            }
        )
        report(f"diagonal, d = {d}", found, target)
        report(f"diagonal, d = {d}", {name: found[name] for name in ("saddlesim", "optax")}, 15)


def full() -> None:
    for d, target in ((2, 100), (10, 25), (32, 20)):
        found = rates(
            {"saddlesim": product(ss.Staib(d=d), ss.FullRMSProp(ETA)), "eigh": scalar(d, update=full_rmsprop, runs=16)},
            2,
        )
        report(f"full matrix, d = {d}", found, target)


def divider_ceiling(per_step: int) -> Work:
    """The steps that the processor's divider would allow, if each took so many divisions and as many roots."""
    size = 64 * register_lanes()

    @njit(nogil=True, error_model="numpy")
    def divide_and_root(values, steps):
        for _ in range(steps):
            for i in range(len(values)):
                values[i] = (values[i] + 1.0) / (math.sqrt(values[i]) + 2.0)

    def work(steps: int) -> float:
        cores = available_cores()
        with ThreadPoolExecutor(cores) as pool:
            list(pool.map(lambda _: divide_and_root(np.ones(size), steps), range(cores)))
        return cores * size * steps / per_step

    return work
