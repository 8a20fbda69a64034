import math

import numpy as np
import pytest
from scipy import stats
from support import assert_same_rows, path, saddle

import saddlesim as ss


class MyRMSProp(ss.Optimizer):
    beta: float = 0.99
    eps: float = 1e-8

    def initial_state(self, here):
        return {"v": np.zeros(self.d)}

    def direction(self, g, here):
        self.v = self.beta * self.v + (1 - self.beta) * g**2
        return g / (np.sqrt(self.v) + self.eps)


def test_a_copy_of_rmsprop_gives_the_built_in_rows():
    columns = ["status", "steps", "f", "x"]
    for beta in (0.9, "1 - 1/(t + 1)"):
        assert_same_rows(
            saddle(MyRMSProp(0.003, beta=beta)).runs[columns], saddle(ss.RMSProp(0.003, beta=beta)).runs[columns]
        )


def test_a_class_with_a_built_in_name_runs_its_own_maths():
    class RMSProp(ss.RMSProp):
        def direction(self, g, here):
            return 0 * g

    before = saddle().runs
    assert not np.stack(saddle(RMSProp(0.003), max_steps=9).runs["x"]).any()
    assert_same_rows(saddle().runs, before)


def test_states_that_swap_and_shift():
    class Shuffle(ss.Optimizer):
        def initial_state(self, here):
            return {"a": np.array([1.0, 2, 3]), "b": np.array([4.0, 5, 6]), "s": 1.0}

        def step(self, g, here):
            old = self.a
            self.a, self.b, self.s = self.b[::-1] + self.s, self.a, self.b[0]
            return -(old + 10 * self.a)

    a, b, s, x = np.array([1.0, 2, 3]), np.array([4.0, 5, 6]), 1.0, np.zeros(3)
    for found in path(ss.Quadratic([0, 0, 0]), Shuffle(), 6)[1:]:
        x = x + a + 10 * (b[::-1] + s)
        a, b, s = b[::-1] + s, a, b[0]
        np.testing.assert_array_equal(found, x)


def test_a_landscape_a_noise_and_a_stop_rule_with_memory():
    class Saddle(ss.Landscape):
        def value(self, x):
            return x[0] ** 2 / 2 - 0.05 * x[1] ** 2 + np.sum(x**10)

    class Uneven(ss.Noise):
        def sample(self, x, random):
            z = random.standard_normal(2)
            return np.array([z[0], 0.1 * z[1]])

    class Patience(ss.Stop):
        def initial_state(self, here):
            return {"seen": 0.0}

        def met(self, here):
            self.seen = self.seen + 1
            return self.seen > 500 + 1000 * np.abs(here.x[0])

    np.testing.assert_array_equal(saddle(landscape=Saddle(), noise=Uneven()).runs["steps"], saddle().runs["steps"])
    rows = saddle(stop=Patience(), trace=True).runs  # tracing makes the kernel test some iterates twice
    assert rows["steps"].nunique() > 5 and (rows["steps"] + 1 > 500 + 1000 * abs(np.stack(rows["x"])[:, 0])).all()


@pytest.mark.parametrize(
    ("direction", "message"),
    [
        (lambda self, g, here: g / math.sqrt(g[0]), r"test_users_components.py, line \d+.*math.sqrt.*not math's"),
        (lambda self, g, here: g if g[0] > 0 else -g, r"line \d+.*np.where"),
        (lambda self, g, here: g * self.bta, r"line \d+.*AttributeError.*bta"),
        (lambda self, g, here: g[:1], r"line \d+.*returns shape \(1,\), not shape \(2,\)"),
        (lambda self, g, here: None, "returns nothing"),
        (lambda self, g, here: setattr(self, "m", g) or g, "list it in initial_state"),
        (lambda self, g, here: g + np.random.default_rng().normal(size=2), "draw random numbers from the stream"),
    ],
)
def test_a_mistake_gets_a_short_message(direction, message):
    with pytest.raises(ss.InputError, match=message) as error:
        saddle(type("Mine", (ss.Optimizer,), {"direction": direction})())
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("start", "law"),
    [
        ({"random": "ball", "radius": 2, "around": [1, 0, 0]}, stats.powerlaw(3, scale=2)),
        ({"std": 0.5, "around": [1, 0, 0]}, stats.chi(3, scale=0.5)),
    ],
)
def test_random_starts(start, law):
    result = ss.simulate(
        ss.Quadratic([1, 1, 1]), ss.SGD(0), start=start, milestones=ss.Distance(1e-9), runs=5000, max_steps=1
    )
    moved = np.stack(result.runs["x"]) - [1, 0, 0]
    assert stats.kstest(np.linalg.norm(moved, axis=1), law.cdf).pvalue > 1e-4
    assert abs(moved.mean(axis=0)).max() < 0.06
    assert result.runs["steps_distance"].isna().all()  # each run measures from its own start


def test_a_loop_does_not_overwrite_what_it_still_reads():
    def end(std):
        return path(ss.Quadratic([1, 1, 1]), ss.SGD(0.1), 3, start=1, noise=ss.Gaussian(std))

    np.testing.assert_array_equal(end("x1"), end("abs(x1)"))


def test_in_place_updates_of_the_state_work_or_are_refused():
    class Direct(ss.Optimizer):
        def initial_state(self, here):
            return {"m": np.zeros(self.d)}

        def direction(self, g, here):
            self.m *= 0.9
            self.m += g
            return self.m

    class Aliased(Direct):
        def direction(self, g, here):
            m = self.m
            m *= 0.9
            m += g
            return m

    class Hidden(ss.Optimizer):
        def prepare(self):
            self.memory = {"m": 0.0}

        def direction(self, g, here):
            self.memory["m"] = 0.9 * self.memory["m"] + g
            return self.memory["m"]

    built_in = path(ss.Staib(), ss.SGD(0.1, momentum=0.9), 5, start=0.3)
    for method in (Direct(0.1), Aliased(0.1)):
        np.testing.assert_allclose(path(ss.Staib(), method, 5, start=0.3), built_in, rtol=1e-14)
    with pytest.raises(ss.InputError, match=r"self\.memory: it changes during a step"):
        saddle(Hidden())


def test_a_noise_with_memory():
    class Drifting(ss.Noise):
        def initial_state(self, here):
            return {"z": np.zeros(self.d)}

        def sample(self, x, random):
            self.z = self.z + random.standard_normal(self.d)
            return self.z

    drifting, white = (path(ss.Quadratic([0, 0]), ss.SGD(1), 20, noise=noise) for noise in (Drifting(), ss.Gaussian()))
    np.testing.assert_allclose(np.diff(drifting, axis=0), white[1:], atol=1e-12)
    ss.check(Drifting())


def test_a_rule_may_not_draw():
    with pytest.raises(ss.InputError, match="draws random numbers"):
        saddle(stop=type("Lucky", (ss.Stop,), {"met": lambda self, here: here.g[0] > 4})())


def test_a_subclass_does_not_inherit_what_its_changes_outdate():
    class Tilted(ss.Quadratic):
        def value(self, x):
            return super().value(x) + 10 * x[0] + 0.5 * x[0] * x[1]

    class Slower(ss.SGD):
        def direction(self, g, here):
            return g / 2

    rows = ss.simulate(Tilted([1, 1]), ss.SGD(0.5), runs=1, max_steps=500).runs
    np.testing.assert_allclose([*rows["x"][0], rows["lambda_min"][0]], [-40 / 3, 20 / 3, 0.5])
    assert "f_star" not in rows
    (found,) = ss.explain(ss.Staib(), Slower(), noise=ss.Gaussian(), stop=ss.Distance(0.3)).values()
    assert "no fixed preconditioner" in found.predictions["steps"].withheld


def test_parameters_are_fixed_when_a_component_is_made():
    std = np.array([1, 0.1])
    noise, std[1] = ss.Gaussian(std), 5
    assert noise.std.tolist() == [1, 0.1]
    with pytest.raises(ss.InputError, match="make a new component"):
        noise.std = 2


def test_annotations_may_name_what_only_a_type_checker_imports():
    class Typed(ss.Optimizer):
        beta: float = 0.5
        m: Missing  # noqa: F821

        def direction(self, g: Missing, here: Missing) -> Missing:  # noqa: F821
            return self.beta * g

    assert "beta" in Typed(0.01).parameters


def test_catching_a_failed_factorisation_is_refused():
    class Fallback(ss.Optimizer):
        def direction(self, g, here):
            try:
                return np.linalg.solve(here.hessian, g)
            except np.linalg.LinAlgError:
                return g

    with pytest.raises(ss.InputError, match=r"line \d+.*cannot catch LinAlgError"):
        saddle(Fallback(0.1))


def test_batches_that_are_never_switched_on_are_refused():
    class Forgetful(ss.Landscape):
        def value(self, x):
            return x @ x

        def draw(self, t, random):
            return random.standard_normal(self.d)

    with pytest.raises(ss.InputError, match="set `sampled = True`"):
        saddle(landscape=Forgetful())


def test_a_noise_has_no_private_parameter():
    assert list(ss.Gaussian.parameters) == ["std", "cov"]
