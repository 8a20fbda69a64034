import tomllib

import pytest

import saddlesim as ss
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.parsing import parse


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
        ("1 + \\\n 2", 3),
        ("1/2", 0.5),
        ("τ * 3", 6),
        ("1 / landscape.L", 0.25),
    ],
)
def test_notation(text, value):
    variables = {"eta": 1e-3, "lambda": 0.5, "t": 3, "τ": 2, "landscape.L": 4}
    assert evaluate(text, variables) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    [
        "1  # the bowl\n - 3  # the way out",
        "1  # the bowl\r\n - 3\r\n",
        "1  # the bowl\r - 3",
        "# first a remark\n1 - 3",
        "1  # it's the bowl\n - 3  # and it's the way out",
        "(1  # a bracket ) in a remark\n - 3)",
        "1 - 3 * (word == 'no. #1')  # but this is a remark",
        '1 - 3 * (word == "no. #1"  # as is this\n)',
        tomllib.loads('f = """\n1  # the bowl\n- 3  # the way out\n"""')["f"],
    ],
)
def test_a_comment_ends_with_its_line(text):
    assert evaluate(text, {"word": "no. #1"}) == -2


@pytest.mark.parametrize(
    ("text", "names"),
    [("sum(i * a, 1, n)", {"a", "n"}), ("sum(i, 1, i)", {"i"}), ("sum(sum(i, 1, i))", set()), ("exp(a)  # b", {"a"})],
)
def test_the_free_variables(text, names):
    assert parse(text).names == names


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
