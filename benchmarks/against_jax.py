"""The headline: a sweep of 64 cells of 64 runs, beside the best JAX program that we can write."""

import jax.numpy as jnp
import numpy as np

import saddlesim as ss
from benchmarks.jax_program import rmsprop_sweep
from benchmarks.rmsprop import divider_ceiling
from benchmarks.timing import product, rates, report
from saddlesim.running.workers import available_cores

ETAS, RUNS = np.geomspace(1e-4, 1e-2, 64), 64
PRECISIONS = {"float64": (jnp.float64, 4), "float32": (jnp.float32, 2)}  # each with its target


def jax() -> None:
    for d in (2, 10, 100):
        contenders = {"saddlesim": product(ss.Staib(d=d), ss.RMSProp("eta"), sweep={"eta": ETAS}, runs=RUNS)}
        targets = {}
        for precision, (dtype, target) in PRECISIONS.items():
            for name, branch in ((f"JAX in {precision}", True), (f"JAX in {precision} without a branch", False)):
                contenders[name] = rmsprop_sweep(d, ETAS, RUNS, dtype, available_cores(), branch)
                targets[name] = target
        contenders["the divider's ceiling"] = divider_ceiling(per_step=d)
        found = rates(contenders)
        for name in list(found)[1:]:
            report(f"a sweep, d = {d}", {"saddlesim": found["saddlesim"], name: found[name]}, targets.get(name))
