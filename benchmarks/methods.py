"""Methods with a second point, a loop or a matrix, against the same lines in JAX. Both are in float64.

JAX gets the faster of two layouts: with the runs along the first axis, or along the last.
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

import saddlesim as ss

jax.config.update("jax_enable_x64", True)

D, SHAPE, RUNS, ETA, STD = 12, (3, 4), 256, 1e-3, 0.1
_CURVATURE = np.linspace(-0.5, 2, D)
_POINTS = 20
_SECONDS, _ROUNDS = 0.4, 2

type _Loop = Callable[[int], object]  # takes so many steps in every run
type _Update = Callable[[Any, Any, Any, Any], tuple[Any, Any]]  # from t, x, a state and a standard draw


def _f(x: Any) -> Any:
    """Its Hessian is not diagonal."""
    return (_CURVATURE * x**2 / 2 + x**4 / 4).sum() + 0.1 * (x[1:] * x[:-1]).sum()


class _Chain(ss.Landscape):
    def value(self, x: np.ndarray) -> float:
        return _f(x)


class _PowerIteration(ss.Optimizer):
    """At every tenth step, it finds the sharpest direction."""

    def initial_state(self, here: ss.Iterate) -> dict[str, np.ndarray]:
        return {"v": np.ones(self.d)}

    def direction(self, g: np.ndarray, here: ss.Iterate) -> np.ndarray:
        def turn(v: np.ndarray) -> np.ndarray:
            return here.hessian_times(v / np.linalg.norm(v))

        self.v: np.ndarray = ss.when(here.t % 10 == 0, lambda: ss.repeat(20, turn, self.v), self.v)
        return g / np.linalg.norm(self.v)


_gradient, _hessian = jax.grad(_f), jax.hessian(_f)


def _adamw(t: Any, x: Any, state: Any, z: Any) -> tuple[Any, Any]:
    g = _gradient(x) + STD * z
    m, v = 0.9 * state[0] + 0.1 * g, 0.999 * state[1] + 0.001 * g * g
    return x - ETA * (m / (1 - 0.9**t) / (jnp.sqrt(v / (1 - 0.999**t)) + 1e-8) + 0.01 * x), (m, v)


def _sam(t: Any, x: Any, state: Any, z: Any) -> tuple[Any, Any]:
    g = _gradient(x) + STD * z
    return x - ETA * (_gradient(x + 0.05 / jnp.linalg.norm(g) * g) + STD * z), state


def _storm(t: Any, x: Any, state: Any, z: Any) -> tuple[Any, Any]:
    m = _gradient(x) + STD * z + 0.9 * (state[0] - _gradient(state[1]) - STD * z)
    return x - ETA * m, (m, x)


def _muon(t: Any, x: Any, state: Any, z: Any) -> tuple[Any, Any]:
    def times(a: Any, b: Any) -> Any:
        return (a[:, :, None] * b).sum(axis=1)  # XLA fuses this, and is slower with `@` on matrices so small

    def turn(_: int, X: Any) -> Any:
        gram = times(X, X.T)
        return 3.4445 * X + times(-4.7750 * gram + 2.0315 * times(gram, gram), X)

    g = _gradient(x) + STD * z
    m = 0.95 * state[0] + 0.05 * g
    u = 0.95 * m + 0.05 * g
    orthogonal = jax.lax.fori_loop(0, 5, turn, u.reshape(SHAPE) / jnp.linalg.norm(u))
    return x - ETA * (orthogonal.ravel() + 0.1 * x), (m, state[1])


def _saddle_free_newton(t: Any, x: Any, state: Any, z: Any) -> tuple[Any, Any]:
    w, V = jnp.linalg.eigh(_hessian(x))
    return x - ETA * V @ ((_gradient(x) + STD * z) @ V / (jnp.abs(w) + 0.1)), state


def _hessian_noise(t: Any, x: Any, state: Any, z: Any) -> tuple[Any, Any]:
    w, V = jnp.linalg.eigh(_hessian(x))
    return x - ETA * (_gradient(x) + STD * V @ (z @ V * jnp.sqrt(jnp.abs(w)))), state


def _power_iteration(t: Any, x: Any, state: Any, z: Any) -> tuple[Any, Any]:
    def turn(_: int, v: Any) -> Any:
        return jax.jvp(_gradient, (x,), (v / jnp.linalg.norm(v),))[1]

    v = jax.lax.cond(t % 10 == 0, lambda: jax.lax.fori_loop(0, 20, turn, state[1]), lambda: state[1])
    return x - ETA * (_gradient(x) + STD * z) / jnp.linalg.norm(v), (state[0], v)


class _Case(NamedTuple):
    optimizer: ss.Optimizer
    update: _Update
    noise: ss.Noise = ss.Gaussian(STD)
    is_traced: bool = False


_CASES = {
    "adamw": _Case(ss.AdamW(ETA), _adamw),
    "sam": _Case(ss.SAM(ETA), _sam),
    "storm": _Case(ss.STORM(ETA), _storm),
    "muon": _Case(ss.Muon(ETA, shape=SHAPE), _muon),
    "saddle_free_newton": _Case(ss.SaddleFreeNewton(ETA, damping=0.1), _saddle_free_newton),
    'cov = "hessian"': _Case(ss.SGD(ETA), _hessian_noise, ss.Gaussian(STD, cov="hessian")),
    "when, repeat and hessian_times": _Case(_PowerIteration(ETA), _power_iteration),
    "adamw with trace.keep": _Case(ss.AdamW(ETA), _adamw, is_traced=True),
}


def _ours(case: _Case) -> _Loop:
    trace = {"points": _POINTS, "scale": "linear", "paths": 0, "keep": ["lambda_min", "optimizer.v"]}
    keys: dict[str, Any] = {"noise": case.noise, "runs": RUNS, "threads": 1, "progress": False}
    if case.is_traced:
        keys["trace"] = trace
    return lambda steps: ss.simulate(_Chain(d=D), case.optimizer, max_steps=steps, **keys)


def _jax(case: _Case, axis: int) -> _Loop:
    shape = (RUNS, D) if axis == 0 else (D, RUNS)
    update = jax.vmap(case.update, (None, axis, axis, axis), axis)
    lambda_min = jax.vmap(lambda x: jnp.linalg.eigvalsh(_hessian(x))[0], axis)

    def step(t: Any, carried: tuple[Any, Any]) -> tuple[Any, Any]:
        z = jax.random.normal(jax.random.fold_in(jax.random.key(0), t), shape, jnp.float32)  # as saddlesim's are
        return update(t, *carried, z.astype(float))

    @jax.jit
    def loop(steps: int) -> object:
        def to_next_point(carried: Any, k: Any) -> tuple[Any, Any]:
            x, state = jax.lax.fori_loop(1 + k * steps // _POINTS, 1 + (k + 1) * steps // _POINTS, step, carried)
            return (x, state), (lambda_min(x), state[1]) if case.is_traced else None

        first = jnp.zeros(shape), (jnp.zeros(shape), jnp.ones(shape))
        return jax.lax.scan(to_next_point, first, jnp.arange(_POINTS))

    return lambda steps: jax.block_until_ready(loop(steps))


def _seconds(loop: _Loop, steps: int) -> float:
    began = time.process_time()
    loop(steps)
    return time.process_time() - began


def _nanoseconds(loop: _Loop) -> float:
    """The processor's time for one step of one run. All of a call counts, but for compiling."""
    steps = _POINTS
    loop(steps)
    while _seconds(loop, steps) < _SECONDS:
        steps *= 3
    return 1e9 * min(_seconds(loop, steps) for _ in range(_ROUNDS)) / (steps * RUNS)


def methods() -> None:
    for name, case in _CASES.items():
        ours, theirs = _nanoseconds(_ours(case)), min(_nanoseconds(_jax(case, axis)) for axis in (0, 1))
        print(f"{name}, d = {D}: {theirs / ours:.1f}x JAX; {ours:.0f} ns a step against {theirs:.0f}", flush=True)
