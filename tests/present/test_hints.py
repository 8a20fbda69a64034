import numpy as np
import pytest
from support import saddle

import saddlesim as ss
from saddlesim.limits import MAX_DENSE_D
from saddlesim.present.hints import hints

AT_START = "f or its derivatives could not be computed at the start"
ON_CORNER = "ended on a corner of f, where the Hessian could not be computed"


def root(**keys):
    """Gradient descent on a function that has no value where x1 < 0, and that pushes runs there."""
    return ss.simulate(ss.Formula("sqrt(x1) + x2^2"), ss.SGD(0.1), runs=16, max_steps=1000, threads=1, **keys)


def test_runs_that_arrive_need_no_hint():
    assert hints(saddle().tables) == []


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"max_steps": 5}, "every run is censored; raise max_steps"),
        ({"stop": ss.SecondOrder(0.1)}, "every run takes 0 steps"),
        ({"noise": None, "max_steps": 5}, "every run sits on a saddle"),
    ],
)
def test_a_cell_whose_runs_all_end_alike_gets_one_hint(keys, said):
    result = saddle(**keys)
    (hint,) = hints(result.tables)
    assert hint.startswith(f"In the cell staib, rmsprop, {said}") and hint in " ".join(repr(result).split())


def test_a_hint_names_the_first_cell_and_counts_the_others():
    result = saddle(ss.RMSProp("eta"), sweep={"eta": [0.01, 1e-7, 2e-7, 3e-7]}, max_steps=3000)
    (hint,) = hints(result.tables)
    assert hint.startswith("In the cell staib, rmsprop, eta = 1e-07 and 2 more, every run is censored")


@pytest.mark.parametrize("start", [[-1, 1], [0, 1]], ids=["outside the domain", "at the root of 0"])
def test_diverging_before_any_step_is_blamed_on_the_start(start):
    result = root(start=start)
    assert (result.runs["status"] == "diverged").all() and (result.runs["steps"] == 0).all()
    (hint,) = hints(result.tables)
    assert AT_START in hint and "eta" not in hint and "step" not in hint


def test_diverging_later_is_blamed_on_eta():
    result = root(start=[1, 1])
    assert (result.runs["steps"] > 0).all()
    (hint,) = hints(result.tables)
    assert hint.endswith("every run diverged; try a smaller eta.")


def test_random_starts_can_diverge_for_both_reasons():
    result = root(start={"random": "ball", "radius": 1})
    assert 0 < (result.runs["steps"] == 0).mean() < 1
    (hint,) = hints(result.tables)
    assert f"For some, {AT_START}" in hint and "for the others, try a smaller eta" in hint


def test_runs_that_end_on_a_corner_are_pointed_out():
    result = ss.simulate(
        ss.Formula("x1^1.5 + x2^2"), ss.SGD(0), start=["a", 0], sweep={"a": [1, 0]}, runs=2, max_steps=3, threads=1
    )
    assert (result.runs["status"] == "completed").all()
    assert result.runs["lambda_min"].isna().tolist() == [False, False, True, True]
    (hint,) = hints(result.tables)
    assert f"a = 0, runs {ON_CORNER}" in hint and "slope of the steepest side" in hint


def test_a_hessian_that_is_too_large_to_form_is_not_a_corner():
    result = ss.simulate(ss.Formula("sum(x^2)", d=MAX_DENSE_D + 1), ss.SGD(0.1), runs=1, max_steps=1, threads=1)
    assert result.runs["lambda_min"].isna().all() and hints(result.tables) == []


def descent(start, stop, max_steps=5000):
    """Without noise. The minima of this landscape have f = -0.0126."""
    return saddle(ss.SGD(0.1), noise=None, start=start, stop=stop, max_steps=max_steps, runs=2)


@pytest.mark.parametrize(
    ("run", "said"),
    [
        (lambda: descent([0.5, 0], ss.ValueBelow(-0.005), 400), "all but stopped at a saddle"),
        (lambda: descent([0.5, 0.1], ss.ValueBelow(-1)), "not above f_star"),
        (lambda: descent([0.5, 0.1], ss.Distance(5)), "come to rest"),
        (lambda: saddle(ss.RMSProp(0), max_steps=50), "because eta is 0"),
    ],
)
def test_more_steps_are_not_advised_where_they_cannot_help(run, said):
    (hint,) = hints(run().tables)
    assert said in hint and "max_steps" not in hint


class Kicked(ss.Optimizer):
    def direction(self, g, here):
        return g + np.where(here.t == 1000, here.random.standard_normal(self.d), 0.0)


class Shaken(ss.Landscape):
    sampled = True

    def value(self, x):
        return x[0] ** 2 / 2 - x[1] ** 2 / 2

    def draw(self, t, random):
        return np.where(t == 1000, random.standard_normal(2), 0.0)

    def batch_value(self, x, batch):
        return self.value(x) + batch @ x


@pytest.mark.parametrize(
    ("landscape", "optimizer"),
    [(ss.Staib(), Kicked(0.1)), (ss.Staib(), ss.PerturbedGD(0.1, threshold=1e-30)), (Shaken(), ss.SGD(0.1))],
)
def test_runs_with_noise_of_their_own_are_not_said_to_lack_it(landscape, optimizer):
    result = ss.simulate(landscape, optimizer, start=[0.5, 0], stop=ss.ValueBelow(-0.005), max_steps=400, runs=2)
    assert result.runs["grad_norm"].between(1e-30, 1e-10).all()
    (hint,) = hints(result.tables)
    assert "without noise" not in hint and "raise max_steps" in hint


def test_more_steps_are_advised_for_a_descent_that_is_under_way():
    (hint,) = hints(descent([0.5, 1e-3], ss.ValueBelow(-0.005), 100).tables)
    assert hint.endswith("raise max_steps and run again to continue them.")
    assert (descent([0.5, 1e-3], ss.ValueBelow(-0.005)).runs["status"] == "reached").all()


def test_a_step_that_hops_over_the_goal_is_called_too_large():
    result = ss.simulate(
        ss.Quadratic([1]), ss.SGD("eta"), sweep={"eta": [0.5, 2]}, start=1, stop=ss.FirstOrder(0.01), max_steps=99
    )
    (hint,) = hints(result.tables)
    assert "eta = 2, every run is censored, though a smaller eta arrives" in hint


def test_noise_that_misses_the_way_out_is_pointed_out():
    (hint,) = hints(saddle(noise=ss.Gaussian([1, 0]), max_steps=500).tables)
    assert "a coordinate is still exactly 0" in hint


def test_the_octopus_waits_for_ever_in_some_runs_or_in_all():
    changes = {"d": [7], "runs": 256, "max_steps": 5000, "where": "optimizer == 'gradient descent'", "claim": []}
    (hint,) = hints(ss.run("octopus", set=changes).tables)
    assert "some runs sit on a saddle" in hint


def test_a_measure_that_the_stop_rule_cuts_short_is_explained():
    result = saddle(measures="tail_f")
    (hint,) = hints(result.tables)
    assert "tail_f is the mean of f over the last tenth" in hint and "Make that rule a milestone" in hint
    (reason,) = result.compare("rmsprop", "rmsprop", "tail_f - f_star")["reason"]
    assert reason in hint
    assert "reason" not in result.compare("rmsprop", "rmsprop")


def test_a_measure_is_explained_if_it_applies_to_no_cell():
    (hint,) = hints(saddle(ss.SGD(0.01), measures="estimation_error").tables)
    assert "`saddlesim list estimation_error` says what it needs" in hint
    assert hints(saddle([ss.SGD(0.01), ss.RMSProp(0.003)], measures="estimation_error").tables) == []


def test_more_steps_are_not_advised_on_a_corner_without_noise():
    result = ss.simulate(ss.Formula("x2^2 + abs(x1)"), ss.SGD(0.01), start=0, stop=ss.SecondOrder(1e-3), max_steps=9)
    said = " ".join(hints(result.tables))
    assert "on a corner that it may never leave" in said and "max_steps" not in said


def test_a_hessian_that_is_skipped_on_large_data_is_no_corner():
    features = np.random.default_rng(0).normal(size=(300_000, 20))
    landscape = ss.SoftmaxRegression(data=(features, features[:, 0] > 0), batch=8)
    result = ss.simulate(landscape, ss.SGD(0.01), runs=2, max_steps=5)
    assert result.runs["lambda_min"].isna().all() and not hints(result.tables)
