import numpy as np
import pytest
import sympy
from reference import differences
from support import path, saddle

import saddlesim as ss
from saddlesim.formulas.parsing import parse


@pytest.mark.parametrize(
    "typed",
    [
        ss.Formula("x1^2/2 - 0.05*x2^2 + x1^10 + x2^10"),
        ss.Formula("sum(c[i] * x[i]^2 / 2 + x[i]^10)", c=[1, -0.1]),
    ],
)
def test_staib_as_a_formula_gives_the_built_in_results(typed):
    ours, built_in = saddle(landscape=typed).runs, saddle().runs
    np.testing.assert_array_equal(ours["steps"], built_in["steps"])
    np.testing.assert_allclose(
        ours[["f", "grad_norm", "lambda_min"]], built_in[["f", "grad_norm", "lambda_min"]], rtol=1e-8
    )


def test_parameters_and_d_can_be_swept():
    landscape = ss.Formula("sum(b * (x[i+1] - x[i]^2)^2 + (a - x[i])^2, 1, d - 1)", b="2 * a", d="d")
    rows = ss.simulate(landscape, ss.SGD(0), sweep={"a": [1, 3], "d": [5, 9]}, start=0.5, runs=1, max_steps=1).runs
    np.testing.assert_allclose(rows["f"], (rows["d"] - 1) * (2 * rows["a"] / 16 + (rows["a"] - 0.5) ** 2))
    assert rows["landscape.b"].tolist() == [2, 2, 6, 6]


def first_rows(landscape, **keys):
    return ss.simulate(landscape, ss.SGD(0), runs=1, max_steps=1, **keys).runs


@pytest.mark.parametrize(
    ("landscape", "f"),
    [
        (ss.Formula("x[1]^2 - 2*x[d]^2"), lambda d: 1 - 2 * d**2),
        (ss.Formula("d * x1^2"), lambda d: d),
        (ss.Formula("a * x1^2", a="1 / d"), lambda d: 1 / d),
        (ss.Formula("sum(x)"), lambda d: d * (d + 1) / 2),
        (ss.Formula("c[1] * x2", c=["d", 0]), lambda d: 2 * d),
    ],
)
def test_a_swept_d_is_the_dimension(landscape, f):
    assert "d" in landscape.variables()
    for d in (3, 5):
        resolved = landscape.resolve({"d": d})
        assert resolved.d == d
        assert resolved.value(np.arange(1.0, d + 1)) == pytest.approx(f(d))


def test_a_swept_d_passes_by_a_formula_whose_dimension_is_fixed():
    landscapes = [ss.Formula("x[d]^2", label="swept"), ss.Formula("sum(c * x^2)", c=[1, 2], label="fixed")]
    rows = first_rows(landscapes, sweep={"d": [2, 3]})
    assert [len(x) for x in rows["x"]] == [2, 3, 2]


@pytest.mark.parametrize(
    ("landscape", "d"),
    [
        (ss.Formula("x1 + x[3]"), 3),
        (ss.Formula("w[4] * x[2]", w=[1, 2, 3, 4]), 2),
        (ss.Formula("x[d]", start=[0, 0, 0]), 3),
        (ss.Formula("sum(w[i] * x[i], 1, 2)", w=[1, 2], start=[0, 0, 0]), 3),
        (ss.Formula("x2", start="1 / d"), 2),
    ],
)
def test_the_dimension_where_none_is_given(landscape, d):
    assert landscape.resolve({}).d == d


SUMS = {  # at x = (1, 2, 3), with w = (1, 2, 3, 4), order = (3, 1, 2), share = 0.7 and a = 6
    "sum(w[i] * x1^2, 1, 4)": 10,
    "sum(w * x1^2)": 10,
    "sum((w[i + 1] - w[i]) * x[i])": 6,
    "sum(x[i] > 1.5) + sum(x > 2.5)": 3,
    "sum((x - sum(x) / d)^2)": 2,
    "sum(sum(x[i], 1, i)^2)": 1 + 9 + 36,
    "sum(x * sum(x[i], i + 1, d))": 5 + 6,
    "sum(x[i + 1] * x[i] if i < d else 0)": 8,
    "sum(x[i % d + 1] * x[i])": 11,
    "sum(i * x[order[i]])": 11,
    "sum(x[i], 1, round(share * d))": 3,
    "prod(x[i], 2, d) + sum(x[i], d + 1, d)": 6,
    "a * x1": 6,
}


def test_sums():
    parameters = {"w": [1, 2, 3, 4], "order": [3, 1, 2], "share": 0.7, "a": "sum(i)"}
    landscapes = []
    for text in SUMS:
        used = {name: value for name, value in parameters.items() if name in parse(text).names}
        landscapes.append(ss.Formula(text, d=3, **used).resolve({}))
    x = np.array([1.0, 2.0, 3.0])
    assert [landscape.value(x) for landscape in landscapes] == list(SUMS.values())
    for landscape in landscapes:
        np.testing.assert_allclose(landscape.gradient(x), differences(landscape.value, x), atol=1e-8)


def test_what_shapes_a_sum_is_known_when_it_is_compiled():
    text = "sum(i * x[order[i]] + sum(x[i], 1, i), 1, round(share * d)) + sum(x[i + 1] if i < d else 0)"
    rows = first_rows(ss.Formula(text, order=[3, 1, 2], share=0.7), start=[1, 2, 3])
    assert rows["f"][0] == (3 + 1) + (2 + 3) + 5


def test_a_sympy_expression():
    x1, x2, a, k = sympy.symbols("x1 x2 a k")
    f = (
        sympy.Abs(x1) ** sympy.Rational(3, 2)
        + sympy.Max(x1, x2) * sympy.E
        + a * sympy.atan(x2) * sympy.pi
        + sympy.Sum(x1**k / k, (k, 1, 3))
    )
    f += sympy.Piecewise((x1**2, (x1 > 0) & (x2 > 0)), (0.1234567890123456 * x2, True))
    f += sympy.Mod(x1 + 1, 0.4) + sympy.ceiling(x2) + sympy.Piecewise((1, ~((x1 > 0) & (x2 > 0))), (2, True))
    landscape = ss.Formula(f, a=2).resolve({})
    for x in ([0.5, 0.7], [-0.5, 0.3]):
        assert landscape.value(np.array(x)) == pytest.approx(float(f.subs({x1: x[0], x2: x[1], a: 2})), rel=1e-15)


@pytest.mark.parametrize("f", ["log(x1)", "sqrt(x1)", "x1^1.5 + x1"])
def test_leaving_the_domain_is_divergence(f):
    row = ss.simulate(ss.Formula(f), ss.SGD(0.3), start=1, runs=1, max_steps=100).runs.iloc[0]
    assert row["status"] == "diverged" and row["x"][0] < 0 and row["steps"] < 10


def test_a_box_projects_every_step():
    landscape = ss.Formula("x1 - x2", box=[[-0.25, 1], [0, np.inf]])
    np.testing.assert_allclose(
        path(landscape, ss.SGD(0.1), 4), [[0, 0], [-0.1, 0.1], [-0.2, 0.2], [-0.25, 0.3], [-0.25, 0.4]]
    )
    with pytest.raises(ss.InputError, match="start: lies outside"):
        path(landscape, ss.SGD(), 1, start=[2, 0])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"f": "x1^2 - y^2"}, "coordinates are x1"),
        ({"f": "a * x1", "a": 1, "b": 2}, "unknown key 'b'"),
        ({"f": "sum(x^2)"}, "d is missing"),
        ({"f": "x[1]^2 - x[d]^2"}, "d is missing"),
        ({"f": "x1^2 + d * x2"}, "d is missing"),
        ({"f": "sum(w[i] * x1^2)", "w": [1, 2, 3, 4], "d": 2}, "w has 4 entries"),
        ({"f": "sum(w[i] * x[i])", "w": [1, 2], "d": 3}, "in w.i. reaches 3"),
        ({"f": "sum(w * x)", "w": [2], "d": 3}, "w has 1 entries"),
        ({"f": "sum(w * x[i], 2, 3)", "w": [1, 2], "d": 3}, "write w.i."),
        ({"f": "sum(x^2, 1, d - 1)", "d": 3}, "write x.i."),
        ({"f": "sum([1, 2, 3][i] * x[i])", "d": 2}, "has 3 entries"),
        ({"f": "sum(x[i + 2] if i < d else 0)", "d": 3}, "reaches 4"),
        ({"f": "sum(A * x)", "A": [[1, 0], [0, 1]]}, "A: entry 1: .* must be one number"),
        ({"f": "w * x1", "w": [1, 2]}, "w is a vector"),
        ({"f": "x[round(x1)]", "d": 2}, "x1 changes during a run"),
        ({"f": "x^2", "d": 2}, "one number"),
        ({"f": "x3", "d": 2}, "x3 does not exist"),
        ({"f": "sum(x[i+1])", "d": 3}, "limit the sum"),
        ({"f": "value * x1", "value": 1}, "name is taken"),
        ({"f": np.sin}, "subclass Landscape"),
        ({"f": "x1 * i"}, "unknown name 'i'"),
        ({"f": "x1 * t"}, "unknown name 't'"),
        ({}, "f is missing"),
        ({"f": "x999999999"}, "must be in"),
    ],
)
def test_mistakes(keys, message):
    with pytest.raises(ss.InputError, match=message):
        ss.explain(ss.Formula(**keys), ss.SGD())


@pytest.mark.parametrize(
    ("f", "slope", "curvature"),
    [
        ("abs(x1) + log1p(exp(-2*abs(x1)))", 0, 1),
        ("max(0, x1) + log1p(exp(-abs(x1)))", 0.5, 0.25),
        ("-abs(x1)^2", 0, -2),
    ],
)
def test_a_smooth_function_that_is_written_with_corners(f, slope, curvature):
    row = ss.simulate(ss.Formula(f), ss.SGD(0), runs=1, max_steps=1).runs.iloc[0]
    np.testing.assert_allclose([row["grad_norm"], row["lambda_min"]], [slope, curvature], atol=1e-12)
