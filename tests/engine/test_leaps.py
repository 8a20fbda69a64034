"""Leaps give the times of exact runs, and keep the product's promises about bits."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import saddlesim as ss
from benchmarks.leaps import CASES, METHODS, Exponential, compare
from saddlesim.running import slices

SADDLE = {
    "landscape": ss.Staib(),
    "optimizer": ss.SGD(1e-7),
    "noise": ss.Gaussian([1, 0.1]),
    "stop": ss.SecondOrder(5e-3),
    "milestones": [ss.Distance(0.2, label="escape")],
    "leap": 0.01,
    "runs": 12,
    "max_steps": 10**10,
    "threads": 1,
}


def saddle(**keys):
    return ss.simulate(**SADDLE | keys)


def rows(result):
    table = result.runs.filter(["run", "status", "steps", "steps_escape"]).reset_index(drop=True)
    return table.join(pd.DataFrame(np.stack(result.runs["x"])).rename(columns=lambda k: f"x{k + 1}"))


@pytest.mark.parametrize(("method", "case"), [("SGD", "staib"), ("Adam", "noise in x"), ("momentum", "typed, rotated")])
def test_quartiles_agree_with_exact_runs(method, case):
    for found in compare(METHODS[method], CASES[case], runs=768):
        assert found.holds, found
        assert found.errors.max() < 0.03


def test_a_valley_that_no_exact_run_could_cross_takes_the_time_of_its_closed_form():
    tau = 1e-4
    method = ss.RMSProp(tau**2.5, beta="1 - eta^(2/3)", init="exact")
    keys = {"stop": ss.SecondOrder(tau), "milestones": [], "max_steps": 10**18}
    result = saddle(landscape=ss.LongValley(tau), optimizer=method, **keys)
    steps = result.runs["steps"]
    crossing = integrate.quad(lambda s: np.sqrt(0.01 + s * s) / s, tau, 3 * tau)[0] / (3 * tau**4.5)
    assert steps.to_numpy() == pytest.approx(crossing, rel=1e-3)
    (found,) = ss.explain(ss.LongValley(tau), method, noise=SADDLE["noise"], stop=keys["stop"]).values()
    assert found.predictions["steps"].steps == pytest.approx(crossing, rel=1e-3)
    assert (steps % 2 == 1).any()  # no float of this size is odd


def test_a_rule_that_only_a_rare_swing_meets_is_not_leapt_over():
    """The stiff coordinate relaxes some thousand times before it is four deviations out."""
    eta, deviations = 1e-8, 4
    stop = ss.Distance(deviations * np.sqrt(eta / 2), direction=[1])
    keys = {"noise": ss.Gaussian(), "milestones": [], "max_steps": 10**14, "runs": 200, "leap": 0.03}
    steps = saddle(landscape=ss.Formula("x1^2 / 2"), optimizer=ss.SGD(eta), stop=stop, **keys).runs["steps"]
    mean = integrate.quad(lambda y: (stats.norm.cdf(y) - 0.5) / stats.norm.pdf(y), 0, deviations)[0] / eta
    assert steps.mean() == pytest.approx(mean, rel=0.25)


def test_a_ridge_on_a_flat_plain_is_not_leapt_over():
    ridge = ss.Formula("0.002 * exp(-((abs(x1) - 0.1) / 0.01)^2)")
    eta, keys = 1e-3, {"noise": ss.Gaussian(), "stop": ss.Distance(0.2), "milestones": [], "runs": 1500}
    steps = saddle(landscape=ridge, optimizer=ss.SGD(eta), leap=0.03, **keys).runs["steps"]
    y = np.linspace(0, 0.2, 2001)
    density = np.exp(-2 * 0.002 * np.exp(-(((y - 0.1) / 0.01) ** 2)) / eta)
    mean = np.trapezoid(integrate.cumulative_trapezoid(density, y, initial=0) / density, y) * 2 / eta**2
    assert steps.mean() == pytest.approx(mean, rel=0.08)


def test_x_at_the_budget_has_the_law_of_the_steps():
    eta, steps = 1e-7, 12_345_678
    x = rows(saddle(start=[1e-3, 0], max_steps=steps, runs=4000))
    assert (x["steps"] == steps).all()
    for name, start, rate, std in (("x1", 1e-3, eta, 1), ("x2", 0, -0.1 * eta, 0.1)):
        variance = (eta * std) ** 2 * -np.expm1(-2 * rate * steps) / (2 * rate)
        assert stats.kstest(x[name], stats.norm(start * np.exp(-rate * steps), variance**0.5).cdf).pvalue > 1e-3


def test_a_schedule_and_large_steps_move_x_as_far_as_they_should():
    steps, period = 10**17 + 3, 10**15 - 1
    method = ss.SGD("1e-9 / sqrt(t)", large_step=0.01, large_step_every=period)
    result = ss.simulate(ss.Formula("-x1"), method, leap=0.01, max_steps=steps, runs=1, threads=1)
    assert result.runs["steps"].item() == steps
    assert rows(result)["x1"].item() == pytest.approx(2e-9 * steps**0.5 + 0.01 * (steps // period), rel=1e-3)


def test_no_pulse_of_a_schedule_is_leapt_over():
    """Each of the five adds about a fifth of the distance."""
    eta = (
        "1e-9 + (0.005 if 500000 < t < 500200 else 0) + (1 if t in [50000] else 0) + (abs(t - 70000) < 0.5)"
        " + 0.005 * (sin(t / 100000) > 0.9999999) + 0.005 * exp(-((t - 300100) / 100)^2)"
    )
    leaping, exact = (
        rows(ss.simulate(ss.Formula("-x1"), ss.SGD(eta), leap=leap, max_steps=10**6, runs=1, threads=1))["x1"].item()
        for leap in (0.01, 0)
    )
    assert leaping == pytest.approx(exact, rel=0.01)
    assert leaping != exact  # so it did leap


def test_a_run_that_has_come_to_rest_goes_on_leaping():
    result = ss.simulate(ss.Formula("x1^4 - x1"), ss.SGD(1e-4), leap=0.01, max_steps=10**18, runs=1, threads=1)
    assert rows(result)["x1"].item() == pytest.approx(0.25 ** (1 / 3), rel=1e-9)


def test_a_wall_stops_a_leap():
    landscape = ss.Formula("-x1", box=[-1, 1])
    trace = {"scale": "linear", "points": 40}
    result = ss.simulate(landscape, ss.SGD(1e-6), leap=0.03, max_steps=1_100_000, runs=1, trace=trace, threads=1)
    path = result.paths()
    assert path["x1"].to_numpy() == pytest.approx(np.minimum(1e-6 * path["step"], 1), abs=1e-9)


def test_bits_depend_on_neither_the_trace_nor_the_other_runs_nor_the_slices(monkeypatch):
    plain = rows(saddle())
    pd.testing.assert_frame_equal(rows(saddle(trace={"points": 300})), plain)
    pd.testing.assert_frame_equal(rows(saddle(runs=1)), plain[:1])
    monkeypatch.setattr(slices.time, "perf_counter", iter(np.arange(0, 1e4, 0.01).tolist()).__next__)
    pd.testing.assert_frame_equal(rows(saddle(threads=2)), plain)


def test_a_larger_budget_continues_to_the_same_bits(tmp_path):
    short = saddle(max_steps=500_000_001, out=tmp_path)
    assert (short.runs["status"] == "censored").any()
    pd.testing.assert_frame_equal(rows(saddle(out=tmp_path)), rows(saddle()))


def test_a_trace_passes_through_the_ends_of_shorter_runs():
    step = 400_000_000
    paths = saddle(trace={"scale": "linear", "points": 3, "until": 2 * step, "paths": 12}).paths()
    ends = rows(saddle(max_steps=step))
    assert np.array_equal(paths[paths["step"] == step][["x1", "x2"]], ends[["x1", "x2"]])


def test_leap_is_a_column_and_part_of_the_identity():
    result = saddle(optimizer=ss.SGD(1e-3), leap="leap", sweep={"leap": [0, 0.01, 0.03]}, max_steps=10**6)
    assert result.summary()["leap"].tolist() == [0, 0.01, 0.03]
    assert result.tables.cells["cell.identity"].nunique() == 3
    exact = saddle(optimizer=ss.SGD(1e-3), leap=0, max_steps=10**6)
    pd.testing.assert_frame_equal(rows(result)[:12], rows(exact))


def test_batches_leap_under_sgd():
    case = {"landscape": ss.PhaseRetrieval(d=2), "stop": ss.SecondOrder(0.05)}
    assert all(found.holds for found in compare(ss.SGD(5e-5), case, runs=256))


class Halved(ss.Optimizer):
    def direction(self, g, here):
        return g / 2

    def diffusion_limit(self, here):
        return ss.DiffusionLimit(np.full(self.d, 0.5))


def test_a_users_method_opts_in():
    halved, plain = saddle(optimizer=Halved(eta=2e-7), runs=300), saddle(runs=300)
    assert halved.runs["steps"].median() == pytest.approx(plain.runs["steps"].median(), rel=0.05)


class Clipped(ss.SGD):
    def direction(self, g, here):
        return np.clip(g, -1, 1)


class Beyond(ss.Distance):
    def met(self, here):
        return here.x[1] > self.radius


class Lagging(ss.Gaussian):
    def initial_state(self, here):
        return {"last": np.zeros(self.d)}


class Tenfold(ss.SGD):
    def eta_of_step(self, t):
        return 10 * self.ordinary_eta


class Pulsed(ss.Optimizer):
    def direction(self, g, here):
        return self.diffusion_limit(here).preconditioner * g

    def diffusion_limit(self, here):
        return ss.DiffusionLimit(np.where(here.t == 50_000, 1e6, 1.0) * np.ones(self.d))


class ClippedGaussian(ss.Gaussian):
    def standard(self, random):
        return np.clip(random.standard_normal(self.d), -3, 3)


class Narrow(ss.ScaledNoise):
    def standard(self, random):
        return random.random(self.d) - 0.5


class Spikes(ss.ScaledNoise):
    def standard(self, random):
        return np.where(random.random(self.d) < 0.01, 10 * random.standard_normal(self.d), 0.0)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"optimizer": ss.AMSGrad(1e-7)}, "largest v so far"),
        ({"optimizer": ss.AdaGrad(1e-7)}, "never settles"),
        ({"optimizer": Clipped(1e-7)}, "does not define diffusion_limit"),
        ({"optimizer": ss.RMSProp(1e-7, beta=0.9)}, "differs from its limit by about 0.1"),
        ({"optimizer": ss.SGD("1e-7 * sum(1 / (t + i), 1, 3)")}, "cannot bound a sum"),
        ({"optimizer": Tenfold(1e-7)}, "its own eta_of_step"),
        ({"optimizer": Pulsed(1e-7)}, "reads t"),
        ({"noise": ss.StudentT(df=2.3)}, "tails of student_t are so heavy"),
        ({"noise": Spikes()}, "Spikes has heavy tails"),
        ({"noise": ClippedGaussian()}, "keeps its covariance"),
        ({"noise": Narrow()}, "where its covariance says 1"),
        ({"optimizer": ss.SGD(1e-7, preconditioner=[1, -1])}, "positive semi-definite"),
        ({"optimizer": ss.Adam(1e-7), "noise": Exponential()}, "skewed noise"),
        ({"optimizer": ss.Adam(1e-7), "landscape": ss.PhaseRetrieval(d=2)}, "a batch's noise"),
        ({"optimizer": ss.Adam(1e-7), "noise": ss.StudentT(df=4)}, "fourth moment"),
        ({"noise": ss.StudentT(df=2)}, "has none unless df > 2"),
        ({"noise": Lagging()}, "remembers its earlier draws"),
        ({"landscape": ss.Reddi(), "noise": []}, "depend on t"),
        ({"stop": Beyond(0.1)}, "is_out_of_reach"),
        ({"measures": "tail_f"}, "observes every step"),
        ({"leap": 0, "max_steps": 1e16}, "without leap"),
        ({"leap": -0.1}, "leap: is -0.1"),
        ({"optimizer": ss.SGD("leap"), "sweep": {"leap": [1e-7]}}, "sweep another name"),
    ],
)
def test_what_has_no_limit_is_refused_with_the_reason(keys, reason):
    with pytest.raises(ss.InputError, match=reason):
        saddle(**keys)
