"""`when` and `repeat`, compiled on lanes against the same lines on plain NumPy."""

from dataclasses import dataclass

import numpy as np
import pytest

import saddlesim as ss
from saddlesim.compiler.streams import Stream, as_integers
from saddlesim.engine.compiled import CompiledFunction


@dataclass
class Pair:
    vector: np.ndarray
    count: int


def swaps(x, random):
    return ss.repeat(5, lambda s: (s[1], s[0] + 1, s[3], s[2][::-1], s[0]), (x[0], x[1], x, 2 * x, 0))


def nested_state(x, random):
    def turn(state):
        state["pair"].vector[state["pair"].count % 3] += x[0]
        return {
            "total": state["total"] + state["pair"].vector,
            "pair": Pair(state["pair"].vector, state["pair"].count + 1),
        }

    last = ss.repeat(4, turn, {"pair": Pair(x, 0), "total": 0})
    return last["total"], last["pair"].vector, last["pair"].count, x


def own_count_and_draws(x, random):
    walk = ss.repeat(np.floor(3 * np.abs(x[0])), lambda y: y / 2 + random.standard_normal(3), x)
    return walk, random.random()


def loops_in_branches_in_loops(x, random):
    outer = np.tanh(x)

    def turn(y):
        inner = ss.when(y[0] > 0, lambda: ss.repeat(3, lambda z: np.roll(z, 1) * outer + random.random(), y), -y)
        return inner + np.outer(y, outer) @ inner / 9

    return ss.repeat(3, turn, x), random.random()


def two_branches(x, random):
    found = ss.when(x[1] > 0, lambda: {"a": random.random(3), "b": [1]}, lambda: {"b": [random.random()], "a": x})
    found["a"][0] = 7
    return found["a"], found["b"][0], x, random.random()


def guarded_index(x, random):
    k = (x[0] > 0) * 5
    return [ss.when(k < 3, lambda: ss.repeat(2, lambda y: y + y[k], x), x), ss.repeat(0, lambda y: y + 1, x)]


def numbers_for_arrays(x, random):
    drawn = ss.when(x[0] > 0, lambda: random.random(3), 1.0)
    guarded = ss.when(x[1] > 0, lambda: x[(x[1] <= 0) * 5], 0.0)
    return drawn.sum(), guarded, ss.when(x[2] > 0, lambda: 2.0, x).sum(), random.random()


CASES = [
    swaps,
    nested_state,
    own_count_and_draws,
    loops_in_branches_in_loops,
    two_branches,
    guarded_index,
    numbers_for_arrays,
]


@pytest.mark.parametrize("case", CASES)
def test_compiled_code_does_as_numpy(case):
    def function(_, row):
        return list(case(row[:3].copy(), Stream(as_integers(row[3:]))))

    rows = np.random.default_rng(0).normal(size=(12, 7))
    compiled = CompiledFunction(function, [None], 7)(rows)
    for k, row in enumerate(rows):
        for ours, plain in zip(compiled, function(None, row), strict=True):
            np.testing.assert_allclose(ours[k], plain, rtol=1e-12)


def test_a_constant_test_spreads_a_number_too():
    compiled = CompiledFunction(
        lambda _, x: [ss.when(False, lambda: x, 1.0), ss.when(True, lambda: x[0], x)], [None], 2
    )
    np.testing.assert_array_equal(compiled(np.array([[3.0, 4.0]])), [[[1, 1]], [[3, 3]]])


def test_a_loop_is_recorded_once_however_long():
    turns = iter(range(100))

    def function(_, x):
        return [ss.repeat(10**5, lambda y: y + 1 + next(turns), x)]

    assert CompiledFunction(function, [None], 1)(np.zeros((1, 1)))[0].item() == 10**5


def test_a_landscape_with_a_loop_and_a_branch_has_derivatives():
    class Nested(ss.Landscape):
        def value(self, x):
            return ss.when(x[0] > 0, lambda: ss.repeat(3, lambda y: y * x[0], x[1]), 0.0)

    landscape = Nested().resolve({})
    np.testing.assert_allclose(landscape.gradient(np.array([2.0, 5.0])), [60, 8])
    np.testing.assert_allclose(landscape.hessian_at(np.array([2.0, 5.0])), [[60, 12], [12, 0]])


def assigns(self, g, here):
    def then():
        self.m = g
        return g

    return ss.when(here.t > 100, then, g)


def writes(self, g, here):
    return ss.repeat(3, lambda y: np.add(g, y, out=g), g)


def appends(self, g, here):
    seen = []
    return ss.repeat(3, lambda y: seen.append(y) or y, g)


@pytest.mark.parametrize(
    ("direction", "message"),
    [
        (assigns, "self.m changes inside when"),
        (writes, "g changes inside repeat"),
        (appends, r"seen\[0\] changes inside repeat"),
        (lambda self, g, here: ss.when(g > 0, lambda: g, g), "one truth value"),
        (lambda self, g, here: ss.when(g[0] > 0, g, g), "takes a function"),
        (lambda self, g, here: ss.when(g[0] > 0, lambda: g, np.ones(3)), r"has shape \(3,\)"),
        (lambda self, g, here: ss.when(g[0] > 0, lambda: (g, g), g), "same items"),
        (lambda self, g, here: ss.repeat(2, lambda y: np.tile(y, 2), g), r"has shape \(4,\)"),
        (lambda self, g, here: ss.repeat(2, lambda y: None, g), "but has None"),
        (lambda self, g, here: ss.repeat(2.5, lambda y: y, g), "whole number"),
        (lambda self, g, here: ss.repeat(8 - here.t, lambda y: y / 2, g), "whole number.*after 9 steps"),
        (lambda self, g, here: here.g_at(g[:1]), r"g_at takes a vector of shape \(2,\)"),
        (lambda self, g, here: here.hessian_times(1.0), "hessian_times takes a vector"),
    ],
)
def test_a_mistake_is_refused_at_the_users_line(direction, message):
    members = {"direction": direction, "initial_state": lambda self, here: {"m": np.zeros(2)}}
    with pytest.raises(ss.InputError, match=rf"test_control_flow.py, line \d+.*{message}"):
        ss.simulate(ss.Staib(), type("Wrong", (ss.Optimizer,), members)(), runs=1, max_steps=20)
