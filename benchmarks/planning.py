"""What a call costs apart from its steps: for each cell of a large sweep, and in all for a small one."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

import saddlesim as ss
from saddlesim.arrays import Array
from saddlesim.components.component import State
from saddlesim.components.iterate import Iterate

CELLS = 10_000
TARGET = 0.1  # milliseconds for each cell
ROUNDS = 3


class Signum(ss.Optimizer):
    """A user's method, which gets more checks than a built-in one."""

    beta: float = 0.9
    m: Array

    def initial_state(self, here: Iterate) -> State:
        return {"m": np.zeros(self.d)}

    def direction(self, g: Array, here: Iterate) -> Array:
        self.m = self.beta * self.m + (1 - self.beta) * g
        return np.sign(self.m)


def _one_step(**changes: object) -> Callable[[], ss.Result]:
    """A call that takes a single step in each cell, so that its time is all overhead."""
    keys: dict[str, object] = {
        "landscape": ss.Staib(),
        "optimizer": ss.RMSProp(1e-3),
        "noise": ss.Gaussian([1, 0.1]),
        "stop": ss.SecondOrder(1e-9),
        "runs": 1,
        "max_steps": 1,
        "threads": 1,
        "progress": False,
    }
    return partial(ss.simulate, **(keys | changes))  # type: ignore[arg-type]


def _values(count: int) -> np.ndarray:
    return np.geomspace(1e-4, 1e-2, count)


def _large_sweeps() -> dict[str, Callable[[], ss.Result]]:
    over_eta = {"eta": _values(CELLS)}
    crossed = {"eta": _values(CELLS // 100), "beta": 1 - _values(10), "eps": _values(10)}
    return {
        "RMSProp over eta": _one_step(optimizer=ss.RMSProp("eta"), sweep=over_eta),
        "eta x beta x eps": _one_step(optimizer=ss.RMSProp("eta", beta="beta", eps="eps"), sweep=crossed),
        "beta as a formula in eta": _one_step(optimizer=ss.RMSProp("eta", beta="1 - eta^(2/3)"), sweep=over_eta),
        "Adam with a schedule in t": _one_step(optimizer=ss.Adam("eta / sqrt(t)"), sweep=over_eta),
        "the noise's std": _one_step(noise=ss.Gaussian(["std", 0.1]), sweep={"std": _values(CELLS)}),
        "the landscape's curvature": _one_step(landscape=ss.Staib(curvature=[1, "-c"]), sweep={"c": _values(CELLS)}),
        "tau, with max_steps as a formula": _one_step(
            stop=ss.SecondOrder("tau"), max_steps="1 + tau", sweep={"tau": _values(CELLS)}
        ),
        "a user's optimizer": _one_step(optimizer=Signum("eta"), sweep=over_eta),
        "with a measure": _one_step(optimizer=ss.RMSProp("eta"), measures=ss.MeanSquaredGradient(), sweep=over_eta),
    }


def _milliseconds(call: Callable[[], ss.Result], rounds: int) -> float:
    """The processor's time for the best round, which leaves out the one that compiles."""
    times = []
    for _ in range(rounds):
        began = time.process_time()
        call()
        times.append(time.process_time() - began)
    return 1000 * min(times)


def planning() -> None:
    for cells in (1, 64):
        call = _one_step(optimizer=ss.RMSProp("eta"), sweep={"eta": _values(cells)})
        print(f"a warm call, cells = {cells}: {_milliseconds(call, 10 * ROUNDS):.1f} ms", flush=True)
    for case, call in _large_sweeps().items():
        each = _milliseconds(call, ROUNDS) / CELLS
        verdict = "" if each <= TARGET else ", MISSED"
        print(f"{CELLS:,} cells, {case}: {each:.3f} ms a cell (target {TARGET:g}{verdict})", flush=True)
