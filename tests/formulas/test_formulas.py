import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support import compiled

import saddlesim as ss
from saddlesim.compiler.derivatives import gradient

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
    template, function = form
    texts, meanings = zip(*parts, strict=True)
    return template.format(*texts), lambda x: function(*(meaning(x) for meaning in meanings))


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
    text, meaning = formula
    f = ss.Formula(text, d=2).resolve({}).value
    values, slopes = expected(meaning)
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
