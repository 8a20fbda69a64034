"""A user's component is held to its own run on plain NumPy, before any run begins."""

import os

import numpy as np
import pytest
from support import saddle, script

import saddlesim as ss

DIFFERS = "differs from NumPy's run of the same lines"


def is_plain(value):
    return isinstance(value, np.ndarray)


class TwoFacedMethod(ss.Optimizer):
    def direction(self, g, here):
        return g * (1.0001 if is_plain(g) else 1)


class TwoFacedLandscape(ss.Landscape):
    def value(self, x):
        return x @ x + (1 if is_plain(x) else 0)


class TwoFacedRule(ss.Stop):
    def met(self, here):
        return here.t > (2 if is_plain(here.x) else 200)


class TwoFacedNoise(ss.Noise):
    def sample(self, x, random):
        return random.standard_normal(self.d)[:: 1 if is_plain(x) else -1]


@pytest.mark.parametrize(
    ("keys", "difference"),
    [
        ({"optimizer": TwoFacedMethod()}, "after step 1, x is"),
        ({"optimizer": TwoFacedMethod(), "noise": [], "stop": None}, "after step 1, x is"),  # the start never moves
        ({"landscape": TwoFacedLandscape()}, "f is"),
        ({"stop": TwoFacedRule()}, "before step 3, the status"),
        ({"milestones": TwoFacedRule()}, r"before step 3, TwoFacedRule\.met"),
        ({"noise": TwoFacedNoise()}, "after step 1"),
    ],
)
def test_a_difference_is_refused(keys, difference):
    with pytest.raises(ss.InputError, match=f"{DIFFERS}: {difference}"):
        saddle(**keys)


def test_a_small_entry_is_not_hidden_by_a_large_one():
    class Lopsided(ss.Optimizer):
        def direction(self, g, here):
            return np.array([1e7, 1.0 if is_plain(g) else -1.0])

    with pytest.raises(ss.InputError, match=DIFFERS):
        saddle(Lopsided(1e-9))


def test_a_first_state_from_another_generator_is_refused():
    class Unseeded(ss.Optimizer):
        def initial_state(self, here):
            return {"m": np.random.default_rng().random(self.d)}

        def direction(self, g, here):
            return g + self.m

    with pytest.raises(ss.InputError, match=f"{DIFFERS}: at the start"):
        saddle(Unseeded())


def test_two_names_for_one_array_are_refused():
    class Aliased(ss.Optimizer):
        def initial_state(self, here):
            return {"m": np.zeros(self.d), "old": np.zeros(self.d)}

        def direction(self, g, here):
            self.m += g
            change, self.old = self.m - self.old, self.m
            return change

    with pytest.raises(ss.InputError, match=r"self\.m is changed in place, and self\.old is the same array"):
        saddle(Aliased())


def test_memory_in_a_closure_is_refused_also_at_a_second_try():
    last = [np.zeros(2)]

    class Optimistic(ss.Optimizer):
        def direction(self, g, here):
            direction, last[0] = 2 * g - last[0], g
            return direction

    for _ in range(2):
        with pytest.raises(ss.InputError, match="initial_state"):
            saddle(Optimistic())


def test_amplified_rounding_is_not_refused():
    class Signs(ss.Optimizer):
        def direction(self, g, here):
            return np.sign(g)

    # At 0.1 the gradient is 0.1 * 3 - 0.3, which is pure rounding, and differs if the product is fused.
    landscape = ss.Formula("a * x1^2 / 2 + c * x1", a=3, c=-0.1 * 3)
    assert (ss.simulate(landscape, Signs(), start=0.1, max_steps=10).runs["status"] == "completed").all()


WITHOUT_JIT = """
import saddlesim as ss

class Mine(ss.Optimizer):
    def direction(self, g, here):
        print(type(g).__name__)
        return g

print(ss.check(Mine()))
try:
    ss.simulate(ss.Staib(), Mine())
except ss.InputError as error:
    print(error)
"""


def test_without_jit_check_runs_plainly_and_simulate_says_so(tmp_path):
    printed = script(WITHOUT_JIT, tmp_path, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert "ndarray" in printed and "compiled code against NumPy" not in printed
    assert "NUMBA_DISABLE_JIT is set" in printed and "ss.check" in printed
