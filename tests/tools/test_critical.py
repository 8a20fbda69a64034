import numpy as np
import pytest

import saddlesim as ss


def test_himmelblau_has_nine_critical_points():
    found = ss.critical_points(ss.Formula("(x1^2 + x2 - 11)^2 + (x1 + x2^2 - a)^2"), radius=5, a=7)
    assert found["kind"].tolist() == ["maximum"] + ["saddle"] * 4 + ["minimum"] * 4
    assert any(np.allclose(x, [3, 2], atol=1e-12) for x in found["x"])
    assert found["f"][0] == pytest.approx(181.617, abs=1e-3)


def test_a_ring_of_saddles_is_listed_once():
    found = ss.critical_points(ss.PhaseRetrieval(d=3))
    assert found["kind"].tolist() == ["maximum", "saddle", "minimum", "minimum"]
    np.testing.assert_allclose(found["eigenvalues"][1], [-2, 0, 2], atol=1e-9)


def test_a_slope_has_none():
    assert ss.critical_points(ss.Formula("x1 + exp(x2)")).empty


@pytest.mark.parametrize(
    ("f", "radius", "kinds"),
    [
        ("-x1^2 - x2^4", 1, ["degenerate"]),
        ("x1^10 + x2^10", 1, ["degenerate"]),
        ("x2^2 + 0 * x1", 1, ["degenerate"]),
        ("1e-12 * (x1^2 - x2^2)", 1, ["saddle"]),
        ("1e8 * x1^2 - x2^2", 1, ["saddle"]),
        ("x2^2 - abs(exp(x1) - 1)^2", 1, ["saddle"]),
        ("x2^2 + x1 * abs(x1)", 1, ["saddle"]),
        ("x2^2 - abs(x1)", 1, ["corner"]),
        # Flat tails, by underflow, by cancellation, and along one axis only.
        ("-exp(-x1^2 - x2^2)", 40, ["minimum"]),
        ("tanh(x1)^2 + x2^2", 40, ["minimum"]),
        ("exp(x1) + x2^2", 40, []),
    ],
)
def test_kinds_that_the_hessian_alone_gets_wrong(f, radius, kinds):
    assert ss.critical_points(ss.Formula(f), radius=radius)["kind"].tolist() == kinds
