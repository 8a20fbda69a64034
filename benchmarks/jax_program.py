"""The fastest JAX program that we can write for a sweep of RMSProp over eta, on the paper's saddle.

Each run's noise is drawn once, a chunk of steps at a time, and broadcast over the cells. It needs only JAX and NumPy.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import ceil

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)

BETA, EPS, TAU = 0.99, 1e-8, 1e-9
CHUNK = 64


def rmsprop_sweep(
    d: int, etas: np.ndarray, runs: int, dtype: type, threads: int, branch: bool = True
) -> Callable[[int], int]:
    """A function that takes at least so many steps in every run, and returns the steps that it took in all.

    XLA hardly spreads steps so small over the cores, so each thread takes a share of the runs. With `branch`,
    the curvature is tested only in steps where some gradient is small. That is less usual, and nearly twice as fast.
    """
    curvature = jnp.asarray([1.0] * (d - 1) + [-0.1], dtype).reshape(d, 1, 1)
    std = jnp.asarray([1.0] * (d - 1) + [0.1], dtype).reshape(d, 1, 1)
    eta = jnp.asarray(etas, dtype).reshape(-1, 1)
    shape = (d, len(etas), runs // threads)

    def step(state, noise):
        x, v, taken = state
        gradient = x * (curvature + 10 * x**8)
        is_flat = (gradient * gradient).sum(axis=0) <= TAU**2

        def is_stationary():
            return is_flat & ((curvature + 90 * x**8).min(axis=0) >= -(TAU**0.5))

        goes_on = ~(jax.lax.cond(is_flat.any(), is_stationary, lambda: is_flat) if branch else is_stationary())
        g = gradient + noise
        v = BETA * v + (1 - BETA) * g * g
        return (x - (goes_on * eta) * g / (jnp.sqrt(v) + EPS), v, taken + goes_on), None

    @jax.jit
    def run(key, chunks):
        def chunk(number, state):
            noise = std * jax.random.normal(jax.random.fold_in(key, number), (CHUNK, d, 1, shape[2]), dtype)
            return jax.lax.scan(step, state, noise)[0]

        start = jnp.zeros(shape, dtype), jnp.zeros(shape, dtype), jnp.zeros(shape[1:], jnp.int32)
        x, _, taken = jax.lax.fori_loop(0, chunks, chunk, start)
        return x, taken.sum(dtype=jnp.int64)

    def work(steps: int) -> int:
        def share(seed: int) -> int:
            return int(run(jax.random.key(seed), ceil(steps / CHUNK))[1])

        with ThreadPoolExecutor(threads) as pool:
            return sum(pool.map(share, range(threads)))

    return work
