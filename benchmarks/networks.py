"""Networks on minibatches of a user's own data, against JAX; and softmax regression on dense data, against BLAS."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import NamedTuple

import numpy as np

import saddlesim as ss

_SAMPLES, _ETA, _ROUNDS = 2000, 1e-3, 3
_PRODUCTS, _PRODUCTS_IN_ANY_STEP = 5e8, 1000  # they set the steps, so that a call takes a fraction of a second

type _Work = Callable[[int], float]  # from the steps of each run, to the median final loss


class _Shape(NamedTuple):
    """With one output it is a regression, and with no hidden units a linear model."""

    inputs: int
    hidden: int
    outputs: int
    batch: int
    runs: int

    @property
    def d(self) -> int:
        return (self.inputs + self.outputs) * self.hidden

    def __str__(self) -> str:
        layers = "-".join(str(units) for units in self[:3] if units)
        return f"{layers}, batch {self.batch}, {self.runs} runs"


_NETWORKS = [
    _Shape(10, 16, 1, batch=16, runs=64),
    _Shape(2, 8, 2, batch=4, runs=256),
    _Shape(10, 16, 1, batch=128, runs=64),
    _Shape(30, 32, 5, batch=32, runs=32),
    _Shape(100, 64, 10, batch=32, runs=16),
    _Shape(784, 32, 10, batch=64, runs=8),
    _Shape(30, 32, 5, batch=32, runs=1),
]
_LINEAR_MODELS = [
    _Shape(20, 0, 3, batch=16, runs=16),
    _Shape(100, 0, 2, batch=100, runs=16),
    _Shape(784, 0, 10, batch=100, runs=4),
    _Shape(300, 0, 100, batch=256, runs=4),
]


def _data(shape: _Shape) -> tuple[np.ndarray, np.ndarray]:
    """Features, and a number or a class for each example."""
    X = np.random.default_rng(0).normal(size=(_SAMPLES, shape.inputs))
    y = np.sin(X[:, 0]) * X[:, 1]
    return X, y if shape.outputs == 1 else np.argsort(np.argsort(y)) * shape.outputs // _SAMPLES


def _start(shape: _Shape) -> np.ndarray:
    return np.random.default_rng(1).normal(size=shape.d) / np.sqrt(max(shape.inputs, 100))


def _layers(shape: _Shape, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first = shape.inputs * shape.hidden
    return x[:first].reshape(shape.inputs, shape.hidden), x[first:].reshape(shape.hidden, shape.outputs)


def _loss(xp: ModuleType, layers: tuple[np.ndarray, np.ndarray], X: np.ndarray, y: np.ndarray) -> np.ndarray:
    scores = xp.tanh(X @ layers[0]) @ layers[1]
    if scores.shape[1] == 1:
        return xp.mean((scores[:, 0] - y) ** 2)
    scores = scores - xp.max(scores, axis=1, keepdims=True)
    is_right = y[:, None] == xp.arange(scores.shape[1])
    return xp.mean(xp.log(xp.sum(xp.exp(scores), axis=1)) - xp.sum(is_right * scores, axis=1))


def _simulated(landscape: ss.Landscape, optimizer: ss.Optimizer, runs: int) -> _Work:
    keys = {"runs": runs, "threads": 1, "progress": False}
    return lambda steps: ss.simulate(landscape, optimizer, max_steps=steps, **keys).runs["f"].median()


def _users_network(shape: _Shape) -> _Work:
    class Network(ss.Landscape):
        sampled = True

        def prepare(self) -> None:
            self.X, self.y = _data(shape)

        def value(self, x: np.ndarray) -> np.ndarray:
            return _loss(np, _layers(shape, x), self.X, self.y)

        def draw(self, t: float, random: np.random.Generator) -> np.ndarray:
            return random.integers(_SAMPLES, size=shape.batch)

        def batch_value(self, x: np.ndarray, rows: np.ndarray) -> np.ndarray:
            return _loss(np, _layers(shape, x), self.X[rows], self.y[rows])

    return _simulated(Network(start=_start(shape)), ss.RMSProp(_ETA), shape.runs)


def _jax_network(shape: _Shape, together: bool) -> _Work:
    """Each layer is an array of its own, and all batches are drawn ahead. The runs go together or in turn."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    start = _layers(shape, _start(shape))

    def one_run(steps: int, X: jax.Array, y: jax.Array, key: jax.Array) -> jax.Array:
        def step(state: tuple, rows: jax.Array) -> tuple[tuple, None]:
            layers, v = state
            g = jax.grad(partial(_loss, jnp))(layers, X[rows], y[rows])
            v = jax.tree.map(lambda v, g: 0.99 * v + 0.01 * g * g, v, g)
            return (jax.tree.map(lambda W, g, v: W - _ETA * g / (jnp.sqrt(v) + 1e-8), layers, g, v), v), None

        batches = jax.random.randint(key, (steps, shape.batch), 0, _SAMPLES, jnp.int32)
        (layers, _), _ = jax.lax.scan(step, (start, jax.tree.map(jnp.zeros_like, start)), batches)
        return _loss(jnp, layers, X, y)

    @partial(jax.jit, static_argnums=0)
    def all_runs(steps: int, X: jax.Array, y: jax.Array) -> jax.Array:
        run, keys = partial(one_run, steps, X, y), jax.random.split(jax.random.key(0), shape.runs)
        return jax.vmap(run)(keys) if together else jax.lax.map(run, keys)

    data = [jnp.asarray(array) for array in _data(shape)]
    return lambda steps: float(np.median(all_runs(steps, *data)))


def _blas_softmax(shape: _Shape) -> _Work:
    """SGD in NumPy, with the runs in one stack."""
    X, y = _data(shape)
    X, Y = np.column_stack([X, np.ones(_SAMPLES)]), np.eye(shape.outputs)[y]

    def probabilities(scores: np.ndarray) -> np.ndarray:
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)

    def work(steps: int) -> float:
        random, W = np.random.default_rng(0), np.zeros((shape.runs, shape.inputs + 1, shape.outputs))
        for _ in range(steps):
            rows = random.integers(_SAMPLES, size=(shape.runs, shape.batch))
            features = X[rows]
            W -= features.mT @ ((probabilities(features @ W) - Y[rows]) * (_ETA / shape.batch))
        return np.median(-np.sum(Y * np.log(probabilities(X @ W)), axis=(1, 2)) / _SAMPLES)

    return work


def _timed(work: _Work, steps: int) -> float:
    began = time.process_time()
    loss = work(steps)
    assert np.isfinite(loss), "a run that diverges ends early"
    return time.process_time() - began


def _compare(shape: _Shape, ours: _Work, rivals: dict[str, _Work], target: float) -> None:
    """One line. The time of a step leaves out what a call costs anyway, as JAX's leaves out its compilation."""
    products = shape.batch * (shape.d or shape.inputs * shape.outputs)
    steps = int(_PRODUCTS / (shape.runs * (products + _PRODUCTS_IN_ANY_STEP)))
    for work in rivals.values():
        work(steps)
    seconds, name = min((_timed(work, steps), name) for name, work in rivals.items())
    ours(1)
    longer = int(steps * max(2, 4 * _timed(ours, 1) / seconds))  # so that the set-up's scatter matters little
    rounds = [(_timed(ours, 1), _timed(ours, longer), _timed(rivals[name], steps)) for _ in range(_ROUNDS)]
    set_up, whole, theirs = map(min, zip(*rounds, strict=True))
    our_step, their_step = (whole - set_up) / (longer * shape.runs), theirs / (steps * shape.runs)
    ratio = their_step / our_step
    print(
        f"{shape}: {ratio:.2f}x {name} (target {target:g}{'' if ratio >= target else ', MISSED'}); "
        f"{1e6 * our_step:.3g} µs a step against {1e6 * their_step:.3g}, and {set_up:.2f} s for each call",
        flush=True,
    )


def _cost_of_every() -> None:
    """The runs end at all sorts of steps, so those that follow them would not be in step by themselves."""
    landscape = ss.MLP(_data(_Shape(10, 0, 2, 0, 0)), hidden=16)
    keys = {"start": {"radius": 1}, "stop": ss.Distance(3), "runs": 64, "threads": 1, "progress": False}

    def work(milestones: list[ss.Stop], steps: int) -> float:
        return ss.simulate(landscape, ss.Adam(_ETA), milestone=milestones, max_steps=steps, **keys).runs["f"].median()

    def seconds(*milestones: ss.Stop) -> float:
        run = partial(work, list(milestones))
        set_up, whole = (min(_timed(run, steps) for _ in range(_ROUNDS)) for steps in (1, 10**4))
        return whole - set_up

    ratio = seconds(ss.ValueBelow(0, every=100)) / seconds()
    print(f"a milestone on all {_SAMPLES:,} examples, every = 100: {ratio:.2f}x the time without it", flush=True)


@contextmanager
def _on_one_core() -> Iterator[None]:
    """JAX has no setting for its threads, but counts the cores that it may use."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def networks() -> None:
    with _on_one_core():
        for shape in _NETWORKS:
            rivals = {
                "JAX's vmap": _jax_network(shape, together=True),
                "JAX's map": _jax_network(shape, together=False),
            }
            _compare(shape, _users_network(shape), rivals, target=2)
        for shape in _LINEAR_MODELS:
            ours = _simulated(ss.SoftmaxRegression(_data(shape), batch=shape.batch), ss.SGD(_ETA), shape.runs)
            _compare(shape, ours, {"BLAS": _blas_softmax(shape)}, target=1)
        _cost_of_every()
