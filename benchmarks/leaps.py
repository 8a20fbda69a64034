"""Leaps against exact runs: whether the quartiles of the times agree, and how much time leaps save.

The steps are small enough to leap and large enough for exact runs, which is where the limit holds least well.
The speed-up grows as 1 / eta from there.
"""

import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import saddlesim as ss
from saddlesim.arrays import Array, Random, Real
from saddlesim.running.workers import available_cores

LEAPS = (0.01, 0.03)
QUARTILES = (0.25, 0.5, 0.75)
STANDARD_ERRORS = 3.5  # so that chance alone fails one of 500 comparisons less than once in four benchmarks
RESAMPLES = 200


class Exponential(ss.ScaledNoise):
    """Noise with the skewness 2."""

    def standard(self, random: Random) -> Array:
        return -np.log(1 - random.random(self.d)) - 1


class Lopsided(ss.Landscape):
    """A saddle whose two ways out differ, and bend."""

    def value(self, x: Array) -> Real:
        return (x[0] - x[1] ** 2) ** 2 / 2 - 0.05 * x[1] ** 2 + 0.03 * x[1] ** 3 + 0.1 * x[1] ** 4


METHODS: dict[str, ss.Optimizer] = {
    "SGD": ss.SGD(3e-4),
    "momentum": ss.SGD(3e-5, momentum=0.9),
    "noisy SGD": ss.NoisySGD(3e-4, sigma=0.3),
    "RMSProp": ss.RMSProp(4e-5, beta=0.999),
    "full RMSProp": ss.FullRMSProp(4e-5, beta=0.999, init="exact"),
    "ideal RMSProp": ss.IdealRMSProp(4e-5),
    "large steps": ss.FullRMSProp(4e-5, beta=0.999, burn_in=1000, large_step=4e-3, large_step_every=5000),
    "Adam": ss.Adam(4e-5),
}

_UNEVEN = ss.Gaussian("0.1 if i == d else 1")
_SADDLE = {"noise": _UNEVEN, "stop": ss.SecondOrder(5e-3), "milestones": [ss.Distance(0.2, label="escape")]}
CASES: dict[str, dict[str, Any]] = {
    "staib": _SADDLE | {"landscape": ss.Staib()},
    "typed, rotated": _SADDLE | {"landscape": ss.Formula("x1^2 / 2 - x2^2 / 20 + x2^4 / 10"), "rotate": 30},
    "coded, bent": _SADDLE | {"landscape": Lopsided(), "stop": ss.ValueBelow(-0.003)},
    "noise in x": _SADDLE | {"landscape": ss.Staib(), "noise": ss.Sphere(["1 + x2", "0.1 + 0.3 * x2^2 + x2 / 20"])},
    "skewed": _SADDLE | {"landscape": ss.Staib(), "noise": Exponential([1, 0.1])},
    "d = 10": _SADDLE | {"landscape": ss.Staib(d=10), "stop": ss.ValueBelow(-0.005)},
}


class Agreement(NamedTuple):
    """For each time and quartile: the relative difference of leaps from exact runs, and its standard error."""

    leap: float
    differences: np.ndarray
    errors: np.ndarray
    speedup: float

    @property
    def holds(self) -> bool:
        return bool(np.all(np.abs(self.differences) <= self.leap + STANDARD_ERRORS * self.errors))


def _log_quartiles(result: ss.Result) -> tuple[np.ndarray, np.ndarray]:
    """Of each time, with their variances by the bootstrap."""
    assert (result.runs["status"] == "reached").all()
    times = np.log(result.runs.filter(regex="^steps").fillna(np.inf).to_numpy(float))
    resampled = times[np.random.default_rng(0).integers(len(times), size=(RESAMPLES, len(times)))]
    of_resamples = np.quantile(resampled, QUARTILES, axis=1, method="nearest")
    return np.quantile(times, QUARTILES, axis=0, method="nearest"), of_resamples.var(axis=1)


def _timed(runs: int, **keys: Any) -> tuple[ss.Result, float]:
    """The result, and the processor's time for it once its kernels are compiled."""
    keys |= {"runs": runs, "threads": 1, "progress": False}
    ss.simulate(max_steps=1, **keys)
    began = time.process_time()
    result = ss.simulate(max_steps=10**9, **keys)
    return result, time.process_time() - began


def compare(optimizer: ss.Optimizer, case: dict[str, Any], runs: int) -> list[Agreement]:
    """One `Agreement` for each of LEAPS. The two sides have different seeds, so that they are independent."""
    leaping = [_timed(runs, optimizer=optimizer, leap=leap, seed=1, **case) for leap in LEAPS]
    exact, exact_seconds = _timed(runs, optimizer=optimizer, **case)
    truth, variances = _log_quartiles(exact)
    found = []
    for leap, (result, seconds) in zip(LEAPS, leaping, strict=True):
        quartiles, own_variances = _log_quartiles(result)
        errors = np.sqrt(variances + own_variances)
        found.append(Agreement(leap, np.expm1(quartiles - truth), errors, exact_seconds / seconds))
    return found


def _runs(case: str, method: str) -> int:
    if case != "d = 10":
        return 2048
    has_full_matrix = method in ("full RMSProp", "ideal RMSProp", "large steps")
    return 128 if has_full_matrix else 1024


def _compared(pair: tuple[str, str]) -> tuple[list[Agreement] | str, float]:
    """The agreements, or the reason for a refusal; and the processor's time for all that."""
    (case, method), began = pair, time.process_time()
    found: list[Agreement] | str
    try:
        found = compare(METHODS[method], CASES[case], _runs(case, method))
    except ss.InputError as refusal:
        found = str(refusal).split("leap: ")[-1]
    return found, time.process_time() - began


def _described(found: Agreement) -> str:
    worst = np.unravel_index(np.argmax(np.abs(found.differences)), found.differences.shape)
    verdict = "" if found.holds else " DIFFERS"
    return f"{found.leap}: {found.differences[worst]:+6.1%} ± {found.errors[worst]:.1%} {found.speedup:5.1f}x{verdict}"


def leaps() -> None:
    print("For each leap: the largest difference of a quartile, its standard error, and the speed-up.")
    pairs, agreements, total = list(product(CASES, METHODS)), [], 0.0
    with ProcessPoolExecutor(available_cores()) as pool:
        for (case, method), (found, seconds) in zip(pairs, pool.map(_compared, pairs), strict=True):
            text = f"refused: {found[:60]}..." if isinstance(found, str) else "   ".join(map(_described, found))
            print(f"{case:15}{method:15}{text}", flush=True)
            agreements += [] if isinstance(found, str) else found
            total += seconds
    print(f"{total:.0f} s of processor time in all")
    for leap in LEAPS:
        chosen = [found for found in agreements if found.leap == leap]
        differences = np.concatenate([found.differences.ravel() for found in chosen])
        errors = np.concatenate([found.errors.ravel() for found in chosen])
        print(
            f"leap = {leap}: {sum(found.holds for found in chosen)} of {len(chosen)} agree. The differences average "
            f"{np.average(differences, weights=errors**-2):+.2%}, and their root mean square is "
            f"{np.sqrt(np.mean((differences / errors) ** 2)):.2f} standard errors (1 by chance alone)."
        )
