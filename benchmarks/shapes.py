"""The same step in awkward shapes: odd dimensions, few and many runs, small cells, uneven lengths."""

import numpy as np

import saddlesim as ss
from benchmarks.scalar import ETA, scalar
from benchmarks.timing import Work, product, rates, report


def _rmsprop(d: int = 2, **keys: object) -> Work:
    return product(ss.Staib(d=d), ss.RMSProp(ETA), **keys)


def dimensions() -> None:
    for d in (1, 3, 7, 33, 1000):
        report(f"d = {d}", rates({"saddlesim": _rmsprop(d, runs=256), "scalar Numba": scalar(d, runs=256)}), 2)


def runs() -> None:
    for count, d, target in ((1, 2, 0.5), (1, 100, 0.5), (16, 2, None), (32, 2, 2), (100_000, 2, 2)):
        found = rates(
            {"saddlesim": _rmsprop(d, runs=count), "scalar Numba": scalar(d, runs=count)}, 2 if count > 1000 else 1
        )
        report(f"{count:,} runs, d = {d}", found, target)


def sweeps() -> None:
    def uneven(steps: int) -> float:
        keys = {"sweep": {"share": np.geomspace(0.01, 1, 64)}, "runs": 16, "max_steps": f"1 + share * {steps}"}
        keys |= {"noise": ss.Gaussian([1, 0.1]), "stop": ss.SecondOrder(1e-9), "progress": False}
        return ss.simulate(ss.Staib(), ss.RMSProp(ETA), **keys).runs["steps"].sum()

    def lingering(landscape: ss.Landscape, tau: float) -> Work:
        return product(landscape, ss.RMSProp(1e-12), stop=ss.SecondOrder(tau))

    dense = ss.Quadratic(hessian=np.diag([1.0] * 9 + [-0.5]) + 0.01)
    found = rates(
        {
            "plain": _rmsprop(),
            "1,000 cells of 4 runs": product(
                ss.Staib(), ss.RMSProp("eta"), sweep={"eta": np.geomspace(1e-4, 1e-2, 1000)}, runs=4
            ),
            "lengths that differ a hundredfold": uneven,
            "lingering at the saddle": lingering(ss.Staib(), 1e-3),
            "traced": _rmsprop(trace=True),
            "decaying into subnormal numbers": product(
                ss.Staib(curvature=[1, -0.1]), ss.RMSProp(ETA, eps=1), noise=ss.Gaussian([0, 0.1]), start=[1e-305, 0]
            ),
            "plain, dense d = 10": lingering(dense, 0),
            "lingering, dense d = 10": lingering(dense, 1e-3),
        },
        seconds=3,
    )
    for case, rate in found.items():
        if not case.startswith("plain"):
            plain = "plain, dense d = 10" if "dense" in case else "plain"
            report(case, {"saddlesim": rate, "plain": found[plain]}, 0.9 if "cells" in case else 0.7)


def threads() -> None:
    for count in (64, 1024):
        report(f"{count:,} runs", rates({f"threads = {n}": _rmsprop(runs=count, threads=n) for n in (2, 1)}, 2), 1.8)
