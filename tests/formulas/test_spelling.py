import pytest

import saddlesim as ss


def refusal(text):
    with pytest.raises(ss.InputError) as caught:
        ss.Formula(text, d=2).resolve({})
    return str(caught.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("np.exp(x1)", "exp(x1)"),
        ("math.sin(x1) * math.pi", "sin(x1) * pi"),
        ("2np.maximum(x1, 0)", "2*max(x1, 0)"),
        ("np.linalg.norm(x)", "sqrt(sum(x^2))"),
        ("[x1 + 1]^2", "(x1 + 1)^2"),
        ("2[x[1] + [x2 - 1]^2]", "2*(x[1] + (x2 - 1)^2)"),
        ("x1[x2 + 1]", "x1*(x2 + 1)"),
        ("[x1 in [1, 2]] * 3", "(x1 in [1, 2]) * 3"),
        ("{x1}", "(x1)"),
        ("Sin[x1]", "sin(x1)"),
        ("0,5*x1", "0.5*x1"),
        ("0,01*x1", "0.01*x1"),
        ("sqrt(0,5) * max(0,2*x1)", "sqrt(0.5) * max(0,2*x1)"),
        ("2x1", "2*x1"),
        ("0x1", "0*x1"),
        ("1e-3x1 x2", "1e-3*x1*x2"),
        ("x1(x2 + 1)(x2 - 1)", "x1*(x2 + 1)*(x2 - 1)"),
        ("2x1 if x1 > 0 else 0", "2*x1 if x1 > 0 else 0"),
        ("2x1 * (landscape == '2d')", "2*x1 * (landscape == '2d')"),
        ("|x1|", "abs(x1)"),
        ("2|x1| + |x2 - 1|", "2*abs(x1) + abs(x2 - 1)"),
        ("||x||^2", "sum(x^2)"),
        ("x1²", "x1^2"),
        ("x₁⁻¹", "x1^-1"),
        ("√x1", "sqrt(x1)"),
        ("f = x1^2", "x1^2"),
        ("f(x1, x2) = x1 * x2", "x1 * x2"),
        ("lambda x: x[1]", "x[1]"),
        ("x(1).^2", "x[1]^2"),
        ("sin^2(x1) + cos x2", "sin(x1)^2 + cos(x2)"),
        (r"\frac{x_1}{2} \cdot \sin(x_{2})", "((x1)/(2)) * sin(x2)"),
        ("x1 ≤ 0 && x2 > 0", "x1 <= 0 and x2 > 0"),
        ("(x1 > 0) | (x2 > 0) | (x2 < 1)", "(x1 > 0) or (x2 > 0) or (x2 < 1)"),
        ("x1 > 0 ? x1 : 0", "x1 if x1 > 0 else 0"),
        ("1 if x1 = 2 else 0", "1 if x1 == 2 else 0"),
    ],
)
def test_another_notation_is_shown_as_a_formula(typed, meant):
    assert refusal(typed).endswith(f"did you mean {meant!r}?")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("x[0]", "the first is x[1]"),
        ("x[-1]", "the last x[d]"),
        ("x0", "the first is x1"),
        ("x_1", "write x1"),
        ("X1", "write x1"),
        ("x02", "write x2"),
        ("sum(x_i^2)", "write x[i]"),
        ("sum(x[j])", "index of every sum is i"),
        ("x1x2", "x1*x2"),
        ("π * x1", "write pi"),
        ("E^x1", "did you mean 'e'"),
        ("sinn(x1)", "did you mean 'sin'"),
        ("pow(x1, 2)", "a^b"),
        ("log(x1, 2)", "log(a) / log(base)"),
        ("sum(x[k] for k in range(2))", "sum(term)"),
        ("sum(x[1:])", "sum(x[i], first, last)"),
        ("sum(x1, x2)", "sum(term, first, last)"),
        ("x1 == 2 or 3", "t == 2 or t == 3"),
        ("x1 > 0 and 0.1 or 0.2", "a if test else b"),
    ],
)
def test_a_mistake_gets_advice(typed, advice):
    assert advice in refusal(typed)


def test_a_long_formula_gets_the_reason_without_a_copy_of_itself():
    message = refusal(" + ".join(["2x1"] * 500))
    assert message.endswith("a product needs *") and len(message) < 250
