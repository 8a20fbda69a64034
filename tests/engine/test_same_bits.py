"""A run's row depends on its cell, the seed and its index, and on nothing else."""

import multiprocessing
import platform
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import assert_same_rows, saddle

import saddlesim as ss

CASES = {
    "diagonal": (
        lambda eta: ss.RMSProp(eta, beta="1 - eta^(2/3) / sqrt(t)"),
        {"measures": "tail_f", "start": {"radius": 0.01}},
    ),
    "full": (
        lambda eta: ss.FullRMSProp(eta, burn_in="0.02 / eta"),
        {
            "landscape": ss.Formula("sum(x^4) + x1^2 + x2^2 - x3^2 + x1*x3", d=3),
            "noise": ss.Gaussian([1, 1e-3, 0.1]),
            "rotate": "random",
            "stop": ss.SecondOrder(0.003),
        },
    ),
    "kicks": (lambda eta: ss.PerturbedGD(eta, threshold=0.2, t_thresh=5), {"stop": ss.Distance(0.1)}),
}


@pytest.mark.parametrize("case", CASES)
def test_threads_run_counts_neighbours_and_tracing(case):
    method, keys = CASES[case]
    keys = {**keys, "max_steps": 1500, "runs": 70}
    rows = saddle(method(0.004), **keys).runs
    assert set(rows["status"]) == {"reached", "censored"}
    assert_same_rows(saddle(method(0.004), **keys | {"threads": 1}).runs, rows)
    assert_same_rows(saddle(method(0.004), **keys | {"threads": 3, "trace": {"runs": 20}}).runs, rows)
    for runs in (1, 7):
        assert_same_rows(saddle(method(0.004), **keys | {"runs": runs}).runs, rows[:runs])
    swept = saddle(method("eta"), **keys, sweep={"eta": [0.02, 0.004, 0.001]}).runs
    assert_same_rows(swept[swept["eta"] == 0.004].drop(columns=["eta", "cell"]), rows.drop(columns="cell"))


def test_an_array_that_varies_between_cells_gives_the_same_bits():
    swept = saddle(noise=ss.Gaussian([1, "s"]), sweep={"s": [0.3, 0.1]}).runs
    assert_same_rows(swept[32:].drop(columns=["s", "cell"]), saddle().runs.drop(columns="cell"))


def test_the_seed_matters():
    assert not set(saddle(seed=1).runs["f"]) & set(saddle().runs["f"])


def test_diverging_runs_leave_the_others_alone():
    def quartic(etas):
        return ss.simulate(
            ss.Formula("x1^4"), ss.SGD("eta"), sweep={"eta": etas}, start=10, noise=ss.Gaussian(), runs=5, max_steps=500
        ).runs

    rows = quartic([1e-3, 1.0, 1e-4])
    assert (rows["status"] == "diverged").tolist() == [False] * 5 + [True] * 5 + [False] * 5
    assert rows["steps"][5:10].max() < 10
    assert_same_rows(rows[rows["eta"] < 1], quartic([1e-3, 1e-4]))


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="only x86 is slow on them")
def test_subnormal_numbers_become_zero_in_runs_and_nowhere_else():
    def after(steps):
        return ss.simulate(ss.Quadratic([1]), ss.SGD(0.5), start=1, runs=1, max_steps=steps).runs["x"][0][0]

    assert after(1022) == 2.0**-1022
    assert after(1030) == 0 < 0.5**1030


def steps_of_a_small_run():
    return saddle().runs["steps"].tolist()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_threads_and_then_a_forked_pool():
    expected = steps_of_a_small_run()
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert [future.result(120) for future in [pool.submit(steps_of_a_small_run) for _ in range(2)]] == [
            expected
        ] * 2
