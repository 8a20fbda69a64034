"""The baseline to beat: a scalar Numba loop for each run, with a Generator, fastmath and every thread.

The parts are inlined and d is a compile-time constant, so each loop is what one would write by hand.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit

from benchmarks.timing import Work
from saddlesim.running.workers import available_cores

part = njit(inline="always", fastmath=True, error_model="numpy")
ETA, BETA, EPS, TAU = 1e-3, 0.99, 1e-8, 1e-9


@part
def staib(x, g, d, t, random):
    for i in range(d):
        square = x[i] * x[i]
        fourth = square * square
        g[i] = x[i] * ((1.0 if i < d - 1 else -0.1) + 10 * fourth * fourth)


@part
def staib_value(x, d):
    total = 0.0
    for i in range(d):
        square = x[i] * x[i]
        total += square * ((0.5 if i < d - 1 else -0.05) + (square * square) ** 2)
    return total


@part
def gaussian(g, x, d, t, random):
    for i in range(d):
        g[i] += (1.0 if i < d - 1 else 0.1) * random.standard_normal()


@part
def rmsprop(x, g, state, d, t, random):
    for i in range(d):
        state[0, i] = BETA * state[0, i] + (1 - BETA) * g[i] * g[i]
        x[i] -= ETA * g[i] / (math.sqrt(state[0, i]) + EPS)


@part
def full_rmsprop(x, g, state, d, t, random):
    G = state[:d, :d]
    for i in range(d):
        for j in range(d):
            G[i, j] = BETA * G[i, j] + (1 - BETA) * g[i] * g[j]
    values, vectors = np.linalg.eigh(G)
    for k in range(d):
        along = 0.0
        for i in range(d):
            along += vectors[i, k] * g[i]
        along *= ETA / (math.sqrt(max(values[k], 0.0)) + EPS)
        for i in range(d):
            x[i] -= along * vectors[i, k]


@part
def second_order(x, g, notes, d, t):
    norm2 = 0.0
    for i in range(d):
        norm2 += g[i] * g[i]
    if norm2 > TAU * TAU:
        return False
    least = np.inf
    for i in range(d):
        least = min(least, (1.0 if i < d - 1 else -0.1) + 90 * x[i] ** 8)
    return least >= -math.sqrt(TAU)


def scalar(
    d: int,
    gradient: Callable = staib,
    noise: Callable = gaussian,
    update: Callable = rmsprop,
    stop: Callable = second_order,
    runs: int = 1024,
    start: float | np.ndarray = 0.0,
) -> Work:
    rows = max(d if update is full_rmsprop else 0, 4)

    @njit(nogil=True, fastmath=True, error_model="numpy")
    def loop(random, start, runs, steps):
        taken, notes = 0, np.zeros(4)
        x, g, state = np.empty(d), np.empty(d), np.empty((rows, d))
        for _ in range(runs):
            x[:], state[:] = start, 0.0
            for t in range(1, steps + 1):
                gradient(x, g, d, t, random)
                if stop(x, g, notes, d, t):
                    break
                noise(g, x, d, t, random)
                update(x, g, state, d, t, random)
                taken += 1
        return taken, x.sum() + notes.sum()

    def work(steps: int) -> float:
        threads, first = min(available_cores(), runs), np.full(d, start)
        generators = [np.random.Generator(np.random.SFC64(k)) for k in range(threads)]
        with ThreadPoolExecutor(threads) as pool:
            return sum(
                taken for taken, _ in pool.map(lambda random: loop(random, first, runs // threads, steps), generators)
            )

    return work
