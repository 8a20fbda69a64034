import pytest

import saddlesim as ss
from saddlesim.formulas.conditions import UNDECIDED, truth


def test_a_condition_on_an_unused_variable_is_undecided():
    cell = {"optimizer": "SGD", "C": None}
    assert truth(["C > 1"], cell) == truth(["not C > 1"], cell) == UNDECIDED
    assert truth(["optimizer == 'SGD' or C > 1"], cell) == 1
    assert truth(["optimizer != 'SGD' and C > 1"], cell) == 0


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("init == 'zero'", 0),
        ("init != 'zero'", 1),
        ("init in ['zero', 0.5]", 1),
        ("optimizer not in ['SGD', 'Adam']", 0),
        ("centered", 1),
        ("centered == false", 0),
        ("(optimizer == 'SGD') == (init < 1)", 1),
    ],
)
def test_conditions_on_words_numbers_and_flags(condition, holds):
    assert truth([condition], {"optimizer": "SGD", "init": 0.5, "centered": True}) == holds


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("'S' in optimizer", "needs a list"),
        ("optimizer in ('SGD')", "needs a list"),
        ("optimizer == 'SGD' or 'Adam'", "join tests"),
        ("optimizer < 1", "neither less nor greater"),
        ("optimizer = 'a = b'", "optimizer == 'a = b'"),
        ("1 + 1", "must be true or false"),
    ],
)
def test_a_condition_that_would_mean_something_else_is_refused(condition, message):
    with pytest.raises(ss.InputError, match=message):
        truth([condition], {"optimizer": "SGD"})


@pytest.mark.parametrize(
    ("written", "label"),
    [
        (r"'Polyak ($\beta$)'", r"Polyak ($\beta$)"),
        (r'"$\nu \times \xi^2$"', r"$\nu \times \xi^2$"),
        (r"""'it\'s "x^2" # 1'""", """it's "x^2" # 1"""),
        (r"'a\\b'", r"a\\b"),
    ],
)
def test_a_backslash_in_quoted_words_is_a_plain_character(written, label):
    assert truth([f"optimizer in [{written}, 'SGD']"], {"optimizer": label}) == 1
