"""How often each kind of 95% interval holds the truth, and how wide it is.

A large pool of real runs stands for the population, and the product's estimate on the whole pool is the
truth. A trial draws a few runs from the pool, with replacement, and asks the product for its interval.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

import saddlesim as ss
from saddlesim.analysis.claims import judge
from saddlesim.analysis.curves import Answers
from saddlesim.analysis.samples import select
from saddlesim.scenario.queries import Claim, Query
from saddlesim.storage.tables import Tables

POOL_RUNS = 6000
TRIALS = 400
TARGET = 0.93

type Pool = Callable[[], Tables]
type Interval = Callable[[Tables], Sequence[float]]  # it gives the value, and the two ends


def _on_staib(optimizers: list[ss.Optimizer], **keys: object) -> Tables:
    noise = ss.Gaussian([1, 0.1])
    return ss.simulate(ss.Staib(), optimizers, noise=noise, runs=POOL_RUNS, progress=False, **keys).tables


def _on_bowl(eta: str, **keys: object) -> Tables:
    bowl, noise = ss.Quadratic(curvature=[1.0]), ss.Gaussian(1)
    return ss.simulate(bowl, ss.SGD(eta), noise=noise, runs=POOL_RUNS, progress=False, **keys).tables


@cache
def times() -> Tables:
    """Escapes from a saddle, all long before the budget."""
    methods = [ss.SGD("eta"), ss.RMSProp("eta")]
    return _on_staib(methods, stop=ss.ValueBelow(-0.005), sweep={"eta": [0.005, 0.01, 0.02]})


@cache
def few_arrivals() -> Tables:
    """The same escapes, under budgets that cut most of them short."""
    return _on_staib([ss.SGD(0.01)], stop=ss.ValueBelow(-0.005), max_steps="T", sweep={"T": [1850, 2200, 2600, 3600]})


@cache
def flat_times() -> Tables:
    """Escapes that do not depend on k."""
    methods = [ss.SGD("0.02 + 0 * k"), ss.RMSProp("0.02 + 0 * k")]
    return _on_staib(methods, stop=ss.ValueBelow(-0.005), sweep={"k": list(range(1, 7))})


@cache
def settled() -> Tables:
    """Escape times and settled losses, which trade off as eta varies."""
    keys = {"milestones": [ss.ValueBelow(-0.005, label="escape")], "measures": ["tail_f"], "max_steps": "150 / eta"}
    return _on_staib([ss.SGD("eta")], sweep={"eta": [0.01, 0.02, 0.04]}, **keys)


@cache
def valleys() -> Tables:
    """Last losses in one dimension, as skewed as a chi-squared with one degree of freedom. Each T has a best eta."""
    sweep = {"T": [30, 100, 300], "eta": np.geomspace(0.005, 0.32, 7).tolist()}
    return _on_bowl("eta", start=3, max_steps="T", sweep=sweep)


@cache
def plateaus() -> Tables:
    """Settled last losses that do not depend on k, or that rise by `bend` a step to each side of k = 6."""
    sweep = {"bend": [0, 0.1], "k": list(range(1, 13))}
    return _on_bowl("0.1 * (1 + bend * abs(k - 6))", start=0, max_steps=50, sweep=sweep)


def summary(column: str) -> Interval:
    return lambda tables: ss.Result(tables).summary().iloc[0][[column, f"{column}_low", f"{column}_high"]].tolist()


def claim(**keys: object) -> Interval:
    request = Claim.read({"text": "", "predicted": 0, "between": [0, 1], **keys})

    def interval(tables: Tables) -> Sequence[float]:
        (finding,) = judge(tables, request)
        return finding.measured, finding.low, finding.high

    return interval


def speedup(**keys: object) -> Interval:
    return lambda tables: ss.Result(tables).compare("rmsprop", "sgd", **keys).filter(like="speedup").iloc[0].tolist()


def best(column: str, **keys: object) -> Interval:
    return lambda tables: ss.Result(tables).best(**keys).iloc[0][[column, f"{column}_low", f"{column}_high"]].tolist()


def ridge_point(**keys: object) -> Interval:
    def interval(tables: Tables) -> Sequence[float]:
        (curve,) = Answers(tables, Query.read(keys)).curves(np.arange(len(tables.cells)))
        return [part[0] for part in curve.best_place]

    return interval


def survival_at(step: int) -> Interval:
    def interval(tables: Tables) -> Sequence[float]:
        passed = ss.Result(tables).survival().query(f"step <= {step}")
        return passed.iloc[-1][["share", "low", "high"]].tolist()

    return interval


class Case(NamedTuple):
    """One kind of interval on one kind of data. Unless `paired`, each cell draws its own runs, the harder case."""

    pool: Pool
    where: str
    interval: Interval
    paired: bool = True


SGD = "optimizer == 'sgd'"
ONE = f"{SGD} and eta == 0.01"
LOSS = "tail_f - f_star"
MEAN = {"statistic": "mean"}
AT_EQUAL_LOSS = {"y": "steps_escape", "over": "eta", "equal": LOSS, "at": 7e-3}
OF_TWO_STEPS = {"kind": "ratio", "where": "eta > 0.1", "against": "eta < 0.1"}
TWO_STEPS = "T == 300 and (0.03 < eta < 0.05 or eta > 0.3)"

CASES = {
    "Share reached": Case(few_arrivals, "T == 2600", summary("reached")),
    "Survival band, at one step": Case(times, ONE, survival_at(4000)),
    "Median time": Case(times, ONE, summary("median")),
    "Upper quartile of times": Case(times, ONE, summary("q75")),
    "Restricted mean, all arrive": Case(times, ONE, summary("restricted_mean")),
    "Restricted mean, budget 3,600": Case(few_arrivals, "T == 3600", summary("restricted_mean")),
    "Restricted mean, budget 2,600": Case(few_arrivals, "T == 2600", summary("restricted_mean")),
    "Restricted mean, budget 2,200": Case(few_arrivals, "T == 2200", summary("restricted_mean")),
    "Restricted mean, budget 1,850": Case(few_arrivals, "T == 1850", summary("restricted_mean")),
    "Mean settled loss": Case(settled, "eta == 0.01", claim(y=LOSS, **MEAN)),
    "Mean last loss": Case(plateaus, "bend == 0 and k == 1", claim(**MEAN)),
    "Slope of median times": Case(times, SGD, claim(kind="slope", x="eta")),
    "Slope of mean times": Case(times, SGD, claim(kind="slope", x="eta", **MEAN)),
    "Slope of mean last losses": Case(valleys, "T == 300 and eta > 0.07", claim(kind="slope", x="eta", **MEAN)),
    "Slope against a measured x": Case(
        valleys, "T == 300 and eta > 0.03", claim(kind="slope", x="f", y="eta", over="eta")
    ),
    "Speed-up of medians": Case(times, "eta == 0.01", speedup()),
    "Speed-up of means": Case(times, "eta == 0.01", speedup(**MEAN)),
    "Ratio of median last losses": Case(valleys, TWO_STEPS, claim(**OF_TWO_STEPS)),
    "Ratio of mean last losses": Case(valleys, TWO_STEPS, claim(**OF_TWO_STEPS, **MEAN)),
    "Median time at equal loss": Case(settled, "eta > 0", claim(**AT_EQUAL_LOSS)),
    "Mean time at equal loss": Case(settled, "eta > 0", claim(**AT_EQUAL_LOSS, **MEAN)),
    "Least median time, clear": Case(times, SGD, claim(over="eta")),
    "Least median time, flat": Case(flat_times, SGD, claim(over="k"), paired=False),
    "Least median loss, valley": Case(valleys, "T == 100", claim(over="eta")),
    "Least mean loss, valley": Case(valleys, "T == 100", claim(over="eta", **MEAN)),
    "Least mean loss, shallow": Case(plateaus, "bend > 0", claim(over="k", **MEAN), paired=False),
    "Least mean loss, flat": Case(plateaus, "bend == 0", claim(over="k", **MEAN), paired=False),
    "Least median loss, flat": Case(plateaus, "bend == 0", claim(over="k"), paired=False),
    "Least mean loss, two variables": Case(plateaus, "k < 7", best("mean", over=["bend", "k"], **MEAN), paired=False),
    "Best setting, shallow": Case(plateaus, "bend > 0", best("k", over="k", **MEAN), paired=False),
    "Ridge point, valley": Case(valleys, "T == 100", ridge_point(over="eta")),
    "Ridge point, shallow": Case(plateaus, "bend > 0", ridge_point(over="k", **MEAN), paired=False),
    "Slope of a ridge": Case(valleys, "T > 0", claim(kind="ridge", x="T", over="eta", **MEAN)),
    "Slope of least losses": Case(valleys, "T > 0", claim(kind="slope", x="T", over="eta", **MEAN)),
    "Tuned ratio, both flat": Case(
        flat_times, "k > 0", claim(kind="ratio", where=SGD, against=f"not {SGD}", over="k"), paired=False
    ),
    "Tuned speed-up, one side flat": Case(flat_times, f"{SGD} or k == 1", speedup(over="k"), paired=False),
}


def _trial(pool: Tables, runs: int, paired: bool, random: np.random.Generator) -> Tables:
    assert pool.rows is not None
    cells = len(pool.cells)
    indices = random.integers(POOL_RUNS, size=(1 if paired else cells, runs))
    rows = POOL_RUNS * np.arange(cells)[:, np.newaxis] + indices
    return Tables(pool.manifest, pool.cells.assign(runs=runs), pool.rows.take(rows.ravel()))


def measure(case: Case, runs: int, trials: int) -> tuple[float, float]:
    """The share of trials whose interval holds the truth, and the median width as a share of the truth."""
    pool = case.pool()
    chosen = select(pool, [case.where], undecided=True)
    pool = pool.only(np.isin(np.arange(len(pool.cells)), chosen))
    truth, _, _ = case.interval(pool)
    assert np.isfinite(truth)
    random = np.random.default_rng(0)
    _, low, high = np.array([case.interval(_trial(pool, runs, case.paired, random)) for _ in range(trials)], float).T
    return float(np.mean((low <= truth) & (truth <= high))), float(np.median(high - low) / abs(truth))


def coverage(runs: int = 32) -> None:
    """Print the table of `docs/statistics.md`. Intervals are at their worst with few runs."""
    print("| Interval | Covers | Width |\n|---|---:|---:|")
    for name, case in CASES.items():
        covered, width = measure(case, runs, TRIALS)
        print(f"| {name} | {covered:.1%}{'' if covered >= TARGET else ' (MISSED)'} | {width:.2f} |", flush=True)
