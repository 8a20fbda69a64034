"""`np.linalg` in a kernel, against JAX's batched functions in float64, by the processor's time for each matrix.

Both sides run the same compiled loop, which changes every matrix a little and adds up all the results.
"""

import time
from collections.abc import Callable, Sequence
from types import ModuleType

import numpy as np

from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.frontend.recording import recording
from saddlesim.compiler.graph import apply
from saddlesim.compiler.program import Allocator, Program
from saddlesim.engine.header import HEADER, LIMIT
from saddlesim.engine.parameters import read
from saddlesim.engine.widths import kernel_within_memory, width_for

_Function = Callable[[ModuleType, np.ndarray], Sequence[np.ndarray]]  # from a `linalg` module and one matrix
_Loop = Callable[[int], object]  # takes so many steps

_FUNCTIONS: dict[str, _Function] = {
    "eigh": lambda la, a: la.eigh(a),
    "eigvalsh": lambda la, a: [la.eigvalsh(a)],
    "svd": lambda la, a: la.svd(a),
    "svdvals": lambda la, a: [la.svdvals(a)],
    "solve": lambda la, a: [la.solve(a, a[0] + 1)],
    "inv": lambda la, a: [la.inv(a)],
    "cholesky": lambda la, a: [la.cholesky(a)],
    "qr": lambda la, a: la.qr(a),
    "det": lambda la, a: [la.det(a)],
    "slogdet": lambda la, a: la.slogdet(a),
}
_SYMMETRIC = ("eigh", "eigvalsh", "cholesky")
_TARGETS = {2: 5, 3: 5, 5: 5, 10: 5, 32: 1, 64: 1}  # by size
_DRIFT = 1 + 1e-9
_SECONDS, _ROUNDS = 0.05, 3


def _ours(function: _Function, matrices: np.ndarray) -> _Loop:
    allocator = Allocator(rows=HEADER)
    matrix = allocator.reserve(matrices.shape[1:])
    stores = {matrix: apply(matrix) * _DRIFT}
    with recording():
        for answer in map(node_of, function(np.linalg, read(matrix))):
            total = allocator.reserve(answer.shape)
            stores[total] = apply(total) + answer
    program = Program(allocator, after_exit=stores)
    kernel = kernel_within_memory(program, width_for(program, len(matrices)))

    def loop(steps: int) -> None:
        columns = np.zeros((len(matrices), allocator.rows))
        columns[:, LIMIT], columns[:, matrix.rows] = steps, matrices.reshape(len(matrices), -1)
        kernel.drive(columns, np.empty((len(columns), 0, 1)), budget=2**62)

    return loop


def _jax(function: _Function, matrices: np.ndarray) -> _Loop:
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    batched = jax.vmap(lambda a: list(function(jnp.linalg, a)))

    def step(_: int, state: tuple) -> tuple:
        a, totals = state
        return a * _DRIFT, jax.tree.map(jnp.add, totals, batched(a))

    first = jnp.asarray(matrices), [jnp.zeros(each.shape) for each in jax.eval_shape(batched, matrices)]
    loop = jax.jit(lambda steps, state: jax.lax.fori_loop(0, steps, step, state))
    return lambda steps: jax.block_until_ready(loop(steps, first))


def _seconds(loop: _Loop, steps: int) -> float:
    began = time.process_time()
    loop(steps)
    return time.process_time() - began


def _seconds_a_step(*loops: _Loop) -> np.ndarray:
    """The best of a few rounds, taken in turns."""
    counts = []
    for loop in loops:
        steps = 8
        loop(1)
        while _seconds(loop, steps) < _SECONDS:
            steps *= 3
        counts.append(steps)
    rounds = [[_seconds(loop, n) / n for loop, n in zip(loops, counts, strict=True)] for _ in range(_ROUNDS)]
    return np.min(rounds, axis=0)


def linalg(names: Sequence[str] = tuple(_FUNCTIONS)) -> None:
    for name in names:
        for d, target in _TARGETS.items():
            matrices = np.random.default_rng(0).normal(size=(1024 if d <= 10 else 32, d, d))
            if name in _SYMMETRIC:
                matrices = matrices @ matrices.mT + np.eye(d)
            loops = (contender(_FUNCTIONS[name], matrices) for contender in (_ours, _jax))
            ours, theirs = 1e6 * _seconds_a_step(*loops) / len(matrices)
            verdict = f"target {target}{'' if theirs / ours >= target else ', MISSED'}"
            print(
                f"{name}, {d} by {d}: {theirs / ours:.1f}x JAX ({verdict}); {ours:.3g} us against {theirs:.3g}",
                flush=True,
            )
