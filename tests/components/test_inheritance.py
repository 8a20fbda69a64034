"""A user's class keeps what its changes leave true, and nothing else, whether it makes them itself or by a mixin."""

from abc import ABC

import numpy as np
import pytest
from support import path

import saddlesim as ss
from saddlesim.components.iterate import Iterate

X = np.array([0.3, -0.7])


def resolved(landscape):
    return landscape.resolve({"d": 2})


def derivatives(landscape):
    here = Iterate(resolved(landscape), None, None, X)
    return here.gradient, here.hessian


class Tilt:
    slope: float = 0.2

    def profile(self, y):
        h, slope, bend = super().profile(y)
        return h + self.slope * y, slope + self.slope, bend


class Coupled:
    coupling: float = 0.5

    def value(self, x):
        return x @ x / 2 + self.coupling * x[0] * x[1]


class Plain(ABC):  # noqa: B024
    def describe(self):
        return "a method that overrides nothing"


class Tilted(ss.DoubleWell):
    def profile(self, y):
        h, slope, bend = super().profile(y)
        return h + 0.2 * y, slope + 0.2, bend


@pytest.mark.parametrize("kind", [Tilted, type("Mixed", (Tilt, ss.DoubleWell), {}), type("Later", (Tilted,), {})])
def test_a_new_helper_drops_the_facts_but_not_a_gradient_that_calls_it(kind):
    landscape = resolved(kind())
    assert landscape.f_star() is None and not landscape.separable
    assert landscape.defines("gradient")
    gradient, hessian = derivatives(kind())
    np.testing.assert_allclose(gradient, [0.3, -(0.7**3) + 0.7 + 0.2])
    np.testing.assert_allclose(hessian, np.diag([1, 3 * 0.7**2 - 1]))


def test_a_gradient_that_bypasses_the_new_helper_is_dropped():
    class Bowl(ss.Landscape):
        def wall(self, x):
            return x**2

        def value(self, x):
            return np.sum(self.wall(x))

        def gradient(self, x):
            return 2 * x

    class Flatter(Bowl):
        def wall(self, x):
            return x**4

    np.testing.assert_allclose(derivatives(Flatter())[0], 4 * X**3)


def test_a_new_prepare_drops_a_flag_that_the_parent_sets_on_the_instance():
    class Doubled(ss.Quadratic):
        def prepare(self):
            super().prepare()
            self.H = 2 * self.H

    class StatedInPrepare(Doubled):
        def prepare(self):
            super().prepare()
            self.separable = True

    class StatedInTheBody(Doubled):
        separable = True

    for kind, separable in [(Doubled, False), (StatedInPrepare, True), (StatedInTheBody, True)]:
        landscape = resolved(kind([1, 3]))
        assert landscape.separable is separable and landscape.f_star() is None
        np.testing.assert_allclose(derivatives(kind([1, 3]))[1], np.diag([2, 6]))


@pytest.mark.parametrize(("parent", "diagonal"), [(ss.Quadratic, [1, 3]), (ss.Staib, [1, 3] + 90 * X**8)])
def test_the_hessian_stays_in_step_with_a_flag_that_is_switched_off(parent, diagonal):
    landscape = type("Dense", (parent,), {"separable": False})(curvature=[1, 3])
    assert not resolved(landscape).separable
    np.testing.assert_allclose(derivatives(landscape)[1], np.diag(diagonal))


def test_a_subclass_may_state_the_minimiser_again():
    class Known(Tilted):
        def default_minimiser(self):
            return np.array([0, np.roots([1, 0, -1, 0.2]).real.min()])

    assert resolved(Known()).f_star() < -0.45


@pytest.mark.parametrize("bases", [(ss.Staib,), (Plain, ss.Staib), (ss.Staib, Plain)])
def test_new_defaults_and_a_new_start_keep_everything(bases):
    kind = type("Moved", bases, {"curvature": [1, -10], "default_start": lambda self: np.ones(2)})
    landscape = resolved(kind())
    assert landscape.separable and landscape.defines("gradient") and landscape.defines("hessian_at")
    assert landscape.f_star() == pytest.approx(-4)


@pytest.mark.parametrize("bases", [(Coupled, ss.Staib), (Coupled, ss.Landscape), (ss.Landscape, Coupled)])
def test_a_mixin_gives_the_value_and_a_parameter(bases):
    landscape = type("Mixed", bases, {})(coupling="1 / 4")
    gradient, hessian = derivatives(landscape)
    np.testing.assert_allclose(hessian, [[1, 0.25], [0.25, 1]])
    np.testing.assert_allclose(gradient, hessian @ X)
    assert resolved(landscape).f_star() is None


def test_a_mixins_statements_hold_until_its_own_value_is_replaced():
    class KnownMinimum:
        def default_minimiser(self):
            return np.ones(2)

    class Ball(KnownMinimum, ss.Landscape):
        def value(self, x):
            return (x - 1) @ (x - 1)

    class WithValue(KnownMinimum):
        value = Ball.value

    class Replaced(WithValue, ss.Landscape):
        value = Coupled.value
        coupling = 0.5

    assert resolved(Ball()).f_star() == 0
    assert resolved(Replaced()).f_star() is None
    assert resolved(type("Later", (Coupled, Ball), {})()).f_star() is None


def test_a_mixin_that_loses_to_a_built_in_value_does_not_give_its_gradient():
    class WithGradient(Coupled):
        def gradient(self, x):
            return x + self.coupling * x[::-1]

    mixed = type("Mixed", (ss.LinearNetwork, WithGradient), {})
    np.testing.assert_allclose(derivatives(mixed())[0], -2 * (1 - X.prod()) * X[::-1])


@pytest.mark.parametrize("first", [True, False])
def test_an_optimizer_from_a_mixin(first):
    class Scaled:
        scale: float = 2.0
        eta = 0.1

        def direction(self, g, here):
            return self.scale * g

    kind = type("Mixed", (Scaled, ss.Optimizer) if first else (ss.Optimizer, Scaled), {})
    found = path(ss.Quadratic([1]), kind(scale="t"), 3, start=1)
    np.testing.assert_allclose(found[:, 0], np.cumprod([1, 0.9, 0.8, 0.7]))


def test_a_mixins_sample_outdates_the_covariance():
    class Uniform:
        def sample(self, x, random):
            return random.random(self.d) - 0.5

    assert ss.Gaussian().defines("covariance")
    assert not type("Mixed", (Uniform, ss.Gaussian), {})().defines("covariance")


def test_a_new_value_drops_the_old_product_with_the_hessian():
    class Bowl(ss.Landscape):
        def value(self, x):
            return x @ x

        def hessian_times(self, x, v):
            return 2 * v

    class Steeper(Bowl):
        def value(self, x):
            return 5 * x @ x

    np.testing.assert_allclose(resolved(Steeper()).hessian_times(X, X), 10 * X)
