"""A formula has one value: on numbers, on a column of them, folded for a kernel, and compiled."""

import math

import numpy as np
import pytest
from support import compiled

import saddlesim as ss
from saddlesim.components.binding import replace_data
from saddlesim.formulas.deferred import Deferred
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.folding import evaluate_or_defer

STEPS = np.arange(1.0, 9.0)
VARIABLES = {"a": 0.5, "n": 3, "d": 4, "on": True, "word": "adam", "c0": 7.0}

SCHEDULES = {
    "a if t in [2, 3] else 0": lambda t: 0.5 if t in (2, 3) else 0,
    "1 if t not in [n, n + 1] else 2": lambda t: 2 if t in (3, 4) else 1,
    "n in [t, t + 1]": lambda t: t in (2, 3),
    "t in []": lambda t: 0,
    "2 < t <= 5": lambda t: 2 < t <= 5,
    "t > 2 and not t > 5 or t == 8": lambda t: 2 < t <= 5 or t == 8,
    "t % 2 and on": lambda t: t % 2 == 1,
    "not t - 3": lambda t: t == 3,
    "(t > 2) + (t > 4) + true + on": lambda t: (t > 2) + (t > 4) + 2,
    "-(t > 2) - (t > 4)": lambda t: -(t > 2) - (t > 4),
    "max(t > 2, t > 4) + exp(t > 6)": lambda t: (t > 2) + math.exp(t > 6),
    "(t > 6 if t > 2 else t > 1) + (t > 1)": lambda t: (t > 6 or t == 2) + (t > 1),
    "(t > 2 if on else 0) + (t > 1)": lambda t: (t > 2) + (t > 1),
    "(t > 2) == (t < 5)": lambda t: 2 < t < 5,
    "t // 3 + -t // 3 + t % -3": lambda t: t // 3 + -t // 3 + t % -3,
    "t // 0.1": lambda t: t // 0.1,
    "t % 0.1": lambda t: t % 0.1,
    "floor(log10(1000 * t))": lambda t: 3,
    "ceil(log2(2^28 * t))": lambda t: 28 + (int(t) - 1).bit_length(),
    "round(t / 2) + ceil(t / 3)": lambda t: round(t / 2) + math.ceil(t / 3),
    "1 / t if word == 'adam' else 1": lambda t: 1 / t,
    "0.9 * a^(t - 1) + 2^-t * t^a + (-2)^2 * t^-0.5": lambda t: 0.9 * 0.5 ** (t - 1) + 2**-t * t**0.5 + 4 * t**-0.5,
    "sum(i * t, 1, 3)": lambda t: 6 * t,
    "sum(t)": lambda t: 4 * t,
    "sum(c0 * a^i * t, 0, n - 1)": lambda t: 7 * 1.75 * t,
    "sum(t >= 2 * i, 1, round(a * 6))": lambda t: min(t // 2, 3),
    "prod(a if t > [2, 5][i] else 1, 1, 2)": lambda t: 0.5 ** ((t > 2) + (t > 5)),
    "sum(t * [1, 2, 3, 4][i + 1] if i < d else 0)": lambda t: 9 * t,
    "sum(t, 1, 0) + prod(t, 1, 0)": lambda t: 1,
    "sum(i * sum(i * t, 1, 2), 1, n)": lambda t: 18 * t,
    "sum(sum(i * t, 1, i)^2, 1, n)": lambda t: 46 * t**2,
    "sum(t * i if word == 'adam' else 0, 1, 2)": lambda t: 3 * t,
}


@pytest.mark.parametrize("text", SCHEDULES)
def test_a_schedule_on_numbers(text):
    expected = pytest.approx([float(SCHEDULES[text](t)) for t in STEPS.tolist()], rel=1e-14)
    assert [float(evaluate(text, {**VARIABLES, "t": t})) for t in STEPS] == expected
    assert np.broadcast_to(evaluate(text, {**VARIABLES, "t": STEPS}), STEPS.shape).astype(float) == expected
    folded = evaluate_or_defer(text, VARIABLES, t=True)
    assert [folded.at(t, np.zeros(4)) for t in STEPS] == expected
    assert np.broadcast_to(folded.at(STEPS, np.empty(0)), STEPS.shape) == expected


def test_schedules_compiled():
    def values(row):
        t = row[0]
        found = []
        for text in SCHEDULES:
            folded = evaluate_or_defer(text, VARIABLES, t=True)
            with_traced_constants = replace_data(folded, lambda value: value + 0 * t)
            found.append(with_traced_constants.at(t, np.zeros(4)) + 0 * t)
        return found

    for text, found in zip(SCHEDULES, compiled(values, STEPS), strict=True):
        expected = [float(SCHEDULES[text](t)) for t in STEPS.tolist()]
        np.testing.assert_allclose(found, expected, rtol=1e-14, err_msg=text)


def test_a_schedule_sets_the_steps():
    schedule = "sum(i * t, 1, 3) / 100 if t in [2, 3] else 0"
    runs = ss.simulate(ss.Quadratic(curvature=[1.0]), ss.SGD(schedule), start=[1], runs=1, max_steps=5).runs
    assert runs["x"][0][0] == pytest.approx((1 - 0.12) * (1 - 0.18))


def test_a_power_that_is_compared_is_not_turned_into_an_exponential():
    folded = evaluate_or_defer("0.5^t == 2^-t", {}, t=True)
    assert folded.at(np.arange(1.0, 60.0), np.empty(0)).all()


def test_a_branch_that_a_cell_does_not_take_is_left_out():
    assert evaluate_or_defer("a / t if on else a", {"a": 0.5, "on": False}, t=True) == 0.5


def test_a_sweep_changes_only_the_constants():
    first, second = (evaluate_or_defer("a^2 / sum(i + t * a, 1, 2)", {"a": a}, t=True) for a in (0.5, 3))
    assert first.text == second.text
    assert str(second) == "9 / sum(i + t * 3, 1, 2)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x[i - 1] if i > 1 else 0", [0, 3, -4]),
        ("abs(x) * i", [3, 8, 15]),
        ("sum(x[i], 1, i)", [3, -1, 4]),
        ("x[i] / sum(x^2)", [0.06, -0.08, 0.1]),
        ("w[i] * sum(w * x)", [10, 20, 30]),
        ("i * sum(x[w[d + 1 - i]] * i)", [6, 12, 18]),
        ("i * sum(x[i + 1] if i < d else 0)", [1, 2, 3]),
    ],
)
def test_the_entries_of_a_vector_in_x(text, expected):
    variables, x = {"d": 3, "w": np.array([1.0, 2.0, 3.0])}, np.array([3.0, -4.0, 5.0])
    entries = [evaluate_or_defer(text, {**variables, "i": i}, x=True) for i in (1, 2, 3)]
    assert [entry.at(1, x) if isinstance(entry, Deferred) else entry for entry in entries] == pytest.approx(expected)


def test_columns_of_integers_are_reals():
    steps = np.array([2, 4_000_000_000])
    assert evaluate("step * step * step^power", {"step": steps, "power": np.int64(-1)}) == pytest.approx(steps)


@pytest.mark.parametrize("text", ["f[1]", "label * 2", "label + label"])
def test_a_column_is_no_vector_and_a_word_no_number(text):
    with pytest.raises(ss.InputError, match="is not a"):
        evaluate(text, {"f": np.ones(2), "label": np.array(["a", "b"], object)})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 / sum(1 / i, 1, t)", "t changes during a run"),
        ("[0.1, 0.01][t]", "t changes during a run"),
        ("sum(t, 1, d / 4)", "must be whole"),
        ("sum(c0 * t, 1, 2) + 1", "unknown name 'c0'"),
        ("optimizer^t", "cannot calculate with optimizer"),
        ("t * preconditioner", "preconditioner is a vector"),
        ("sum(sum(sum(t, 1, i), 1, i), 1, 100000)", "at most 100,000 terms"),
        ("x1 / t", "cannot depend on the position"),
        ("-sum(t)", "is -2 at t = 1"),
    ],
)
def test_a_schedule_that_cannot_be_right_is_refused(text, message):
    with pytest.raises(ss.InputError, match=message):
        ss.explain(ss.Staib(), ss.SGD(text, preconditioner=[1, 2]))
