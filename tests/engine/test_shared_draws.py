"""A run's bits are the same whether or not its draws were shared with other cells."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same_result, saddle

import saddlesim as ss
from saddlesim.engine import cohorts


class Walk(ss.Optimizer):
    """It draws more normals than the noise does, so its own stream is the one on the tape."""

    def direction(self, g, here):
        return g + here.random.standard_normal((3, self.d)).sum(axis=0) / 100


ETAS = {"eta": np.geomspace(0.002, 0.03, 11)}
CASES = {
    "runs that end at different times": {},
    "budgets that differ": {"max_steps": "7 / eta", "measures": "tail_f"},
    "counts of runs that differ": {"runs": "round(1 / eta^0.7)"},
    "traces and milestones": {"trace": {"runs": 30}, "milestones": ss.ValueBelow(-0.005), "max_steps": "9 / eta"},
    "an odd d": {"landscape": ss.Staib(d=7), "noise": ss.Gaussian(), "stop": ss.ValueBelow(-0.005)},
    "a d so large that trace windows fill": {
        "landscape": ss.Staib(d=700),
        "noise": ss.Gaussian(),
        "stop": None,
        "runs": 12,
        "max_steps": 150,
        "trace": {"scale": "linear", "paths": 1},
    },
    "runs that diverge": {"optimizer": ss.SGD("12 * eta"), "noise": ss.Gaussian(), "stop": None},
    "burn-ins that differ": {"optimizer": ss.RMSProp("eta", burn_in="0.1 / eta"), "start": {"radius": 0.01}},
    "the optimizer's stream": {"optimizer": Walk("eta")},
    "minibatches": {"landscape": ss.PhaseRetrieval(d=3), "noise": [], "optimizer": ss.Adam("eta / 10")},
}


@pytest.fixture
def rounds(monkeypatch):
    """The height of every cohort that has been driven."""
    heights, arranged = [], cohorts.arranged

    def noting(*arguments):
        found = arranged(*arguments)
        heights.extend(found.heights)
        return found

    monkeypatch.setattr(cohorts, "arranged", noting)
    return heights


def sweep(case, **more):
    return saddle(**{"optimizer": ss.RMSProp("eta"), "sweep": ETAS, "runs": 45, "max_steps": 2000} | CASES[case] | more)


@pytest.mark.parametrize("case", CASES)
def test_shared_draws_give_the_same_bits(case, rounds, monkeypatch):
    monkeypatch.setattr("saddlesim.running.backlog._FLOATS_IN_A_BATCH", 2**23)  # several blocks, even of 32 long runs
    shared = sweep(case)
    assert max(rounds) > 1
    rounds.clear()
    monkeypatch.setattr("saddlesim.running.work._LOWEST_USEFUL_COHORT", np.inf)
    assert_same_result(shared, sweep(case))
    assert not rounds


def test_a_run_goes_on_from_a_state_that_a_cohort_left(tmp_path, rounds):
    case = "runs that end at different times"
    sweep(case, max_steps="3 / eta", out=tmp_path)
    assert max(rounds) > 1
    assert_same_result(sweep(case, out=tmp_path, threads=1), sweep(case))


def test_draws_that_only_some_steps_make_are_not_shared(rounds):
    saddle(ss.PerturbedGD("eta", threshold=0.2, t_thresh=5), noise=[], sweep=ETAS, max_steps=100)
    saddle(ss.SGD("eta"), noise=ss.Sparse(), sweep=ETAS, max_steps=100)
    assert not rounds


def test_stacks_stay_whole_over_many_slices(rounds, monkeypatch):
    monkeypatch.setattr("saddlesim.running.workers._SLICE_SECONDS", 1e-3)
    saddle(ss.RMSProp("eta"), sweep=ETAS, runs=192, stop=None, max_steps=20_000, threads=3)
    assert len(rounds) > 100
    third_quarter = np.array_split(rounds, 4)[2]  # at the very end too few runs are left to fill cohorts
    assert np.average(third_quarter, weights=third_quarter) > 7  # of 11


@given(st.lists(st.integers(0, 40), min_size=1, max_size=400), st.sampled_from([4, 16]), st.integers(1, 9))
def test_every_run_is_seated_once_above_runs_with_its_stream(keys, width, most_blocks):
    keys = sorted(keys[:-20]) + keys[-20:]
    # Some streams agree in their first word alone.
    streams = np.column_stack([np.array(keys) // 2, keys, keys, keys])
    seats, heights = cohorts.arranged(np.arange(len(keys)), streams, width, most_blocks)
    assert sorted(seats[seats != cohorts.IDLE]) == list(range(len(keys)))
    assert len(seats) == heights.sum() == -(-len(keys) // width)
    assert heights.max() <= most_blocks
    for cohort in np.split(seats, np.cumsum(heights)[:-1]):
        assert (streams[cohort] == streams[cohort[0]]).all()


def test_a_whole_sweep_is_seated_in_the_tallest_cohorts():
    streams = np.repeat(np.arange(32), 20)[:, None]
    assert cohorts.arranged(np.arange(640), streams, 16, 64).heights.tolist() == [20, 20]
