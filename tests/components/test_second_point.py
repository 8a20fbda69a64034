"""`here` at other points, and noise that reads the landscape."""

import numpy as np
import pytest

import saddlesim as ss


class Cubic(ss.Landscape):
    """Its batch adds a random slope."""

    sampled = True

    def value(self, x):
        return x[0] ** 2 * x[1] + x[1] ** 2

    def draw(self, t, random):
        return random.standard_normal(2)

    def batch_value(self, x, batch):
        return self.value(x) + batch @ x


class Drifting(ss.Noise):
    """It changes its state in place, and scales with a formula in x and with f."""

    std = ss.parameters.vector_of_x("1 + x[i]^2")

    def initial_state(self, here):
        return {"z": np.full(2, self.landscape.value(here.own_frame.x))}

    def sample(self, x, random):
        self.z *= 0.5
        self.z += random.standard_normal(2)
        return self.std * self.landscape.value(x) * self.z


class Displaced(ss.Optimizer):
    """It stays where it is, and sums what it sees at an offset."""

    offset: float = 0.0

    def initial_state(self, here):
        return {"total": np.zeros(2)}

    def step(self, g, here):
        there = here.x + self.offset
        here.g_at(2 * there)  # which must not move the noise on
        self.total += ss.when(here.t > 0, lambda: here.g_at(there), g)
        return np.where(here.t == 20, here.x - self.total, 0)


class Staying(Displaced):
    def step(self, g, here):
        self.total += g
        return np.where(here.t == 20, here.x - self.total, 0)


class Forgetful(Drifting):
    def initial_state(self, here):
        return {"z": np.zeros(2)}


def test_g_at_is_the_g_that_a_run_at_that_point_draws():
    keys = {"noise": Forgetful(), "runs": 4, "max_steps": 20, "rotate": 90}
    displaced = ss.simulate(Cubic(), Displaced(offset=0.5), start=[0, 0], **keys)
    there = ss.simulate(Cubic(), Staying(), start=[0.5, -0.5], **keys)  # which the rotation takes to (0.5, 0.5)
    np.testing.assert_allclose(np.stack(displaced.runs["x"]), np.stack(there.runs["x"]), rtol=1e-12)


def test_the_true_values_are_in_the_optimizers_frame():
    turn = np.array([[0.6, -0.8], [0.8, 0.6]])
    landscape, x, y = Cubic().resolve({}), np.array([1.0, 2.0]), np.array([3.0, -1.0])
    here = ss.Iterate(landscape, None, turn, turn @ x)
    assert here.f_at(turn @ y) == pytest.approx(-8)
    np.testing.assert_allclose(here.gradient_at(turn @ y), turn @ [-6, 7])
    np.testing.assert_allclose(here.hessian_times(turn @ y), turn @ [10, 4])


def test_a_noise_reads_the_landscape_in_its_own_frame():
    class Loss(ss.Noise):
        def initial_state(self, here):
            return {"first": self.landscape.value(here.own_frame.x)}

        def sample(self, x, random):
            return np.array([self.landscape.value(x) + self.first, 0]) - self.landscape.gradient(x)

    result = ss.simulate(
        ss.Formula("x1 + 2 * x2"), ss.SGD(1), noise=Loss(), start=[1, 2], rotate=90, runs=1, max_steps=1
    )
    np.testing.assert_allclose(result.runs["x"][0], [-2, -9])


def test_a_noise_has_no_landscape_in_prepare():
    class Early(Drifting):
        def prepare(self):
            self.f = self.landscape.value(np.zeros(2))

    with pytest.raises(ss.InputError, match="only in sample, covariance and initial_state"):
        ss.simulate(Cubic(), ss.SGD(), noise=Early())
