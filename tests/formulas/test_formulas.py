import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import compiled

import saddlesim as ss
from saddlesim.formulas.conditions import UNDECIDED, truth
from saddlesim.formulas.deferred import evaluate_or_defer
from saddlesim.formulas.evaluation import evaluate
from saddlesim.tracing.derivatives import gradient

POINTS = np.random.default_rng(0).uniform(-1.5, 1.5, (8, 2))
# Each form is its text and its meaning. All are smooth, so that a complex step gives their derivatives.
UNARY = [
    ("sin({})", np.sin),
    ("cos({})", np.cos),
    ("tanh({})", np.tanh),
    ("-({})", np.negative),
    ("({})^2", np.square),
    ("exp(-({})**2)", lambda a: np.exp(-a * a)),
    ("log(1 + ({})^2)", lambda a: np.log(1 + a * a)),
    ("sqrt(2 + sin({}))", lambda a: np.sqrt(2 + np.sin(a))),
    ("(2 + cos({}))^-1.3", lambda a: (2 + np.cos(a)) ** -1.3),
    ("atan({})", np.arctan),
    ("sinh(sin({}))", lambda a: np.sinh(np.sin(a))),
]
BINARY = [
    ("({}) + ({})", np.add),
    ("({}) - ({})", np.subtract),
    ("({}) * ({})", np.multiply),
    ("({}) / (2 + cos({}))", lambda a, b: a / (2 + np.cos(b))),
]


def combine(form, *parts):
    return form[0].format(*(text for text, _ in parts)), lambda x: form[1](*(meaning(x) for _, meaning in parts))


FORMULAS = st.recursive(
    st.sampled_from(
        [("x1", lambda x: x[0]), ("x[2]", lambda x: x[1]), ("0.7", lambda x: 0.7), ("sum(x)", lambda x: x[0] + x[1])]
    ),
    lambda inner: (
        st.builds(combine, st.sampled_from(UNARY), inner) | st.builds(combine, st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=8,
)


def expected(meaning):
    slopes = [[np.imag(meaning(x + 1e-30j * e)) * 1e30 for e in np.eye(2)] for x in POINTS]
    return [meaning(x) for x in POINTS], slopes


@settings(max_examples=200)
@given(FORMULAS)
def test_random_formulas_match_numpy(formula):
    f = ss.Formula(formula[0], d=2).resolve({}).value
    values, slopes = expected(formula[1])
    np.testing.assert_allclose([f(x) for x in POINTS], values, rtol=1e-10, atol=1e-12)
    np.testing.assert_allclose([gradient(f, x) for x in POINTS], slopes, rtol=1e-9, atol=1e-11)


@settings(max_examples=6)
@given(st.lists(FORMULAS, min_size=4, max_size=4))
def test_random_formulas_match_numpy_when_compiled(formulas):
    landscapes = [ss.Formula(text, d=2).resolve({}) for text, _ in formulas]
    found = compiled(
        lambda x: [part for landscape in landscapes for part in (landscape.value(x), landscape.gradient(x))], POINTS
    )
    for ours, theirs in zip(found, [part for _, meaning in formulas for part in expected(meaning)], strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 - eta^(2/3)", 0.99),
        ("-2^2", -4),
        ("2*3^2", 18),
        ("2^3^2", 512),
        ("0.9*lambda^(t-1)", 0.225),
        ("1_000", 1000),
        ("1 \u2212 eta", 0.999),
        (" max(1,\n 2) ", 2),
        ("1 if t == 3 else 2", 1),
        ("sum(i^2, 1, 3)", 14),
        ("1/2", 0.5),
        ("τ * pi", 2 * np.pi),
    ],
)
def test_values(text, value):
    assert evaluate(text, {"eta": 1e-3, "lambda": 0.5, "t": 3, "τ": 2}) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    ["0.9*lambda^(t-1)", "1 - 1/t", "eta / sqrt(t) if t > 2 else eta", "2^-t * t^lambda", "sum(x[i]^2 * eta) + x2"],
)
def test_a_deferred_formula_keeps_its_meaning(text):
    variables, x = {"eta": 0.1, "lambda": 0.5}, np.array([0.3, 0.4])
    deferred = evaluate_or_defer(text, variables, t=True, x=True)
    for t in (1.0, 2.0, 30.0):
        assert deferred.at(t, x) == pytest.approx(
            evaluate(text, {**variables, "t": t, "x": x, "x2": 0.4, "d": 2}), rel=1e-14
        )


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "x1.__class__",
        "9**9**9**9",
        "(" * 10_000 + "1" + ")" * 10_000,
        "-" * 10_000 + "1",
        "1+" * 100_000 + "1",
        "[i for i in (1,)]",
        "(lambda: 1)()",
        "'a' * 10**10",
        "[1] * 10**10",
        "open('x', 'w')",
        "f'{1}'",
        "(a := 1)",
        "1; 2",
        "",
        "\0",
        "sum(i, 1, 1e15)",
        "sum(1, 1)",
        "sqrt(1, 2)",
        "1e999",
        "1" + "0" * 5000,
        "2 eta",
        "0,01",
        "1j",
        "None",
        "sqrt(x=1)",
        "sqrt(*[1])",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_hostile_and_broken_text_is_refused(text):
    with pytest.raises(ss.InputError):
        ss.explain(ss.Staib(), ss.SGD(eta=text))
    with pytest.raises(ss.InputError):
        ss.explain(ss.Formula(text), ss.SGD())


def test_a_condition_on_an_unused_variable_is_undecided():
    cell = {"optimizer": "SGD", "C": None}
    assert truth(["C > 1"], cell) == truth(["not C > 1"], cell) == UNDECIDED
    assert truth(["optimizer == 'SGD' or C > 1"], cell) == 1
    assert truth(["optimizer != 'SGD' and C > 1"], cell) == 0
