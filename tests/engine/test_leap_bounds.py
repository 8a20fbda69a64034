"""What a leap assumes of schedules and of noise is bounded, and not guessed."""

import numpy as np
import pytest
from scipy import stats

import saddlesim as ss
from saddlesim.components.cell import Cell, Leap
from saddlesim.engine.leaps.intervals import Bounds, bounds_of
from saddlesim.engine.leaps.refusals import checked_leap
from saddlesim.engine.leaps.tails import error_of_normal_noise
from saddlesim.formulas.folding import evaluate_or_defer
from saddlesim.formulas.operations import FUNCTIONS

SCHEDULES = [
    *(f"{name}((t - 50) / 9)" for name, function in FUNCTIONS.items() if function.most == 1),
    *(f"(t - 50.5) {operator} 3" for operator in ("+", "-", "*", "/", "^", "%", "//")),
    *(f"(t + 7) {operator} (40.5 - t)" for operator in ("-", "*", "/", "^", "%", "//")),
    *(f"t {comparison} 50" for comparison in ("<", "<=", ">", ">=", "==", "!=")),
    *("(t - 50)^2", "(t - 50.5)^-2", "(-1)^t", "-t", "min(t, 90 - t, 30)", "max(t, 90 - t)", "2 * inner"),
    *("t in [20, 60]", "t not in [20]", "2 if 30 < t < 33 else t", "not (t < 20 or t > 22)", "t > 9 and t % 7"),
]


@pytest.mark.parametrize("text", SCHEDULES)
def test_bounds_hold_every_value_and_close_on_a_single_step(text):
    inner = evaluate_or_defer("abs(t - 40)", {}, t=True)
    schedule, x = evaluate_or_defer(text, {"inner": inner}, t=True), np.zeros(1)
    for first in np.arange(1.0, 100, 7):
        for length in (1, 4, 45):
            values = schedule.at(first + np.arange(length), x)
            low, high = bounds_of(schedule, Bounds(first, first + length - 1), x)
            slack = 1e-12 * np.abs(np.nan_to_num(values))
            assert not (values < low - slack).any() and not (values > high + slack).any()
            if length == 1 and np.isfinite(values[0]):
                assert (low, high) == pytest.approx((values[0], values[0]))


def error_after(steps, landscape, noise=None):
    landscape = landscape.resolve({"d": 1})
    noise = noise and noise.resolve({"d": 1})
    cell = Cell(landscape, noise, ss.SGD(1e-9).resolve({"d": 1}), None, [], [], None, np.zeros(1), 1e18)
    cell.leap = Leap(0.2, 10**18)
    cell.leap = checked_leap(cell)
    return error_of_normal_noise(cell, cell.iterate(cell.start), steps)


class Bowl(ss.Landscape):
    d = 1

    def value(self, x):
        return x[0] ** 2 / 2


@pytest.mark.parametrize("df", [2.1, 2.3, 3, 3.9])
def test_the_error_of_heavy_tails_is_the_variance_of_the_draws_that_do_not_come(df):
    steps, law = 1e4, stats.t(df, scale=np.sqrt((df - 2) / df))
    missing = 1 - law.expect(np.square, lb=-(steps**0.5), ub=steps**0.5, points=[-3, 0, 3])
    assert missing <= error_after(steps, Bowl(), ss.StudentT(df=df)) <= 2 * missing


class Outlier(Bowl):
    """One batch in 500 holds all of the noise."""

    sampled = True

    def draw(self, t, random):
        return (random.random() < 0.002) - 0.002

    def batch_gradient(self, x, batch):
        return x + batch

    def covariance(self, x):
        return np.full(1, 0.002 * 0.998)


def test_batches_with_an_outlier_are_far_from_normal_until_it_has_come_often():
    assert error_after(1e3, Outlier()) > 0.05
    assert error_after(1e6, Outlier()) < 0.01
