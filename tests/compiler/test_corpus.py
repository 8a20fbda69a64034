"""Everyday NumPy compiles, and gives NumPy's answer."""

from functools import cache

import numpy as np
import pytest
from compiler.comparison import compare, difference, listed, on_numpy
from compiler.corpus import assignment, elementwise, objectives, projections, reductions, shaping, updates
from compiler.corpus.inputs import entries, on_a_row, points, unpacked
from reference import differences

from saddlesim.compiler.derivatives import gradient

TOPICS = {
    "assignment": assignment,
    "elementwise": elementwise,
    "objectives": objectives,
    "projections": projections,
    "reductions": reductions,
    "shaping": shaping,
    "updates": updates,
}
POINTS = points(12, zeros=True)
POINTS_OFF_CORNERS = np.array([unpacked(row)["x"] for row in points(6)])
SHARE_THAT_MUST_COMPILE = 0.95
ONE_GRADIENT_IN = 6  # is compiled, since the probes for corners make that slow


@cache
def findings_in(topic):
    return compare({name: on_a_row(entry) for name, entry in entries(TOPICS[topic]).items()}, POINTS)


def with_derivative(f, derivative):
    return lambda x: [derivative(f, x)]


def finite_differences(f, x):
    """Richardson's extrapolation, whose error is of fourth order in the step."""
    return (4 * differences(f, x, h=1e-5) - differences(f, x, h=2e-5)) / 3


@pytest.mark.parametrize("topic", TOPICS)
def test_no_entry_is_wrong(topic):
    wrong = findings_in(topic).wrong
    assert not wrong, listed(wrong)


def test_nearly_every_entry_compiles():
    count = sum(len(entries(module)) for module in TOPICS.values())
    refused = {name: message for topic in TOPICS for name, message in findings_in(topic).refused.items()}
    assert count >= 200
    assert 1 - len(refused) / count >= SHARE_THAT_MUST_COMPILE, listed(refused)


@pytest.mark.parametrize("name", entries(objectives))
def test_every_objective_that_compiles_has_the_gradient_of_finite_differences(name):
    """At a plain point, the gradient's graph is evaluated by NumPy, which takes no compiling."""
    if name in findings_in("objectives").refused:
        pytest.skip("it is refused")
    f = entries(objectives)[name]
    found = on_numpy(with_derivative(f, gradient), POINTS_OFF_CORNERS)
    expected = on_numpy(with_derivative(f, finite_differences), POINTS_OFF_CORNERS)
    assert difference(found, expected, tolerance=1e-6) is None


def test_a_sample_of_those_gradients_is_right_when_compiled():
    refused = findings_in("objectives").refused
    names = [name for name in entries(objectives) if name not in refused][::ONE_GRADIENT_IN]
    functions = {name: entries(objectives)[name] for name in names}
    derived = {name: with_derivative(f, gradient) for name, f in functions.items()}
    expected = {
        name: on_numpy(with_derivative(f, finite_differences), POINTS_OFF_CORNERS) for name, f in functions.items()
    }
    findings = compare(derived, POINTS_OFF_CORNERS, expected, tolerance=1e-6)
    assert not findings.wrong, listed(findings.wrong)
    assert not findings.refused, listed(findings.refused)
