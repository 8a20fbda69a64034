"""Baselines that advance all runs as one array: NumPy on every thread, and optax under jit and scan."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from benchmarks.scalar import BETA, EPS, ETA, TAU
from benchmarks.timing import Work
from saddlesim.running.workers import available_cores


def _problem(d: int) -> tuple[np.ndarray, np.ndarray]:
    return np.r_[np.ones(d - 1), -0.1][:, None], np.r_[np.ones(d - 1), 0.1][:, None]


def numpy_rmsprop(d: int, runs: int = 1024, threads: int | None = None) -> Work:
    curvature, std = _problem(d)
    threads = threads or available_cores()

    def share(steps: int, seed: int) -> int:
        random, n = np.random.Generator(np.random.SFC64(seed)), runs // threads
        x, v, g, z = np.zeros((4, d, n))
        going, taken = np.ones(n, bool), 0
        for _ in range(steps):
            np.multiply(x, x, out=g)
            g *= g
            g *= g
            g *= 10
            g += curvature
            g *= x
            if (flat := np.einsum("ij,ij->j", g, g) <= TAU**2).any():
                going &= ~(flat & ((curvature + 90 * x**8).min(axis=0) >= -(TAU**0.5)))
            random.standard_normal(out=z)
            z *= std
            g += z
            np.multiply(g, g, out=z)
            z -= v
            z *= 1 - BETA
            v += z
            np.sqrt(v, out=z)
            z += EPS
            g /= z
            g *= ETA * going
            x -= g
            taken += np.count_nonzero(going)
        return taken

    def work(steps: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            return sum(pool.map(partial(share, steps), range(threads)))

    return work


def _jax():
    import jax
    import optax

    jax.config.update("jax_enable_x64", True)
    return jax, jax.numpy, optax


def optax_rmsprop(d: int, runs: int = 1024) -> Work:
    jax, jnp, optax = _jax()
    curvature, std = _problem(d)
    method = optax.rmsprop(ETA, decay=BETA, eps=EPS, eps_in_sqrt=False)

    def step(carry, key):
        x, state, taken = carry
        g = x * (curvature + 10 * x**8)
        going = ((g * g).sum(axis=0) > TAU**2) | ((curvature + 90 * x**8).min(axis=0) < -(TAU**0.5))
        update, state = method.update(g + std * jax.random.normal(key, x.shape), state)
        return (x + going * update, state, taken + going), None

    @partial(jax.jit, static_argnums=0)
    def run(steps):
        x = jnp.zeros((d, runs))
        (x, _, taken), _ = jax.lax.scan(
            step, (x, method.init(x), jnp.zeros(runs, int)), jax.random.split(jax.random.key(0), steps)
        )
        return taken.sum(), x

    return lambda steps: int(jax.block_until_ready(run(steps))[0])


def optax_softmax(features: np.ndarray, labels: np.ndarray, runs: int) -> Work:
    """The MNIST scenario's step: batches of 100, and RMSProp with eta = 0.001 / sqrt(t)."""
    jax, jnp, optax = _jax()
    X, y = jnp.asarray(features), jnp.asarray(labels.astype(int))
    method = optax.rmsprop(lambda t: 1e-3 / jnp.sqrt(t + 1.0), decay=BETA, eps=EPS, eps_in_sqrt=False)

    @partial(jax.jit, static_argnums=0)
    def run(steps, key, X, y):
        def step(carry, key):
            W, state = carry
            chosen = jax.random.randint(key, (100,), 0, len(y))
            g = jax.grad(lambda W: optax.softmax_cross_entropy_with_integer_labels(X[chosen] @ W, y[chosen]).mean())(W)
            update, state = method.update(g, state)
            return (W + update, state), None

        W = jnp.zeros((X.shape[1], 10))
        return jax.lax.scan(step, (W, method.init(W)), jax.random.split(key, steps))[0][0]

    def work(steps: int) -> float:
        with ThreadPoolExecutor(available_cores()) as pool:
            list(pool.map(lambda k: jax.block_until_ready(run(steps, jax.random.key(k), X, y)), range(runs)))
        return runs * steps

    return work
