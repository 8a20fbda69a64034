import re

import numpy as np
import pytest

import saddlesim as ss
from saddlesim import parameters as declare

VARIABLES = {"d": 2, "a": 3.0, "word": "exact", "max_steps": 10**6}


@pytest.mark.parametrize(
    ("parameter", "given", "expected"),
    [
        (declare.number(0), "a / 2", 1.5),
        (declare.count(0), "a / 2 + 0.2", 2.0),
        (declare.size(0), 4.0, 4),
        (declare.flag(False), "a > d", True),
        (declare.choice("l2", words=("l2", "max")), " Max", "max"),
        (declare.number_or_word(0, words=("exact",)), "word", "exact"),
        (declare.number_or_word(0, words=("exact",)), "a", 3.0),
        (declare.vector(0), "a * i", np.array([3.0, 6])),
        (declare.vector(None), None, None),
        (declare.vector_or_matrix(0), [[1, "a"], [0, 1]], np.array([[1.0, 3], [0, 1]])),
        (declare.array(0), [1, 2, "a"], np.array([1.0, 2, 3])),
        (declare.bounds(None), ["-a", np.inf], np.array([[-3, -3], [np.inf, np.inf]])),
        (declare.verbatim(None), "a", "a"),
    ],
)
def test_what_a_method_sees(parameter, given, expected):
    value = parameter.resolve(given, VARIABLES)
    assert type(value) is type(expected)
    np.testing.assert_array_equal(value, expected)


@pytest.mark.parametrize(
    ("parameter", "given", "message"),
    [
        (declare.number(0, within="[0, 1)"), 1, "is 1, but must be in [0, 1)"),
        (declare.number(0), True, "must be one number"),
        (declare.number(0), 10**400, "is inf, but must be finite"),
        (declare.rate(0, within="[0, 1)"), "t / 1e6", "is 1 at t = 1000000"),
        (declare.count(0), "1.5", "must be a whole number"),
        (declare.count(0), np.nan, "must be finite"),
        (declare.flag(False), 1, "must be true or false"),
        (declare.choice("l2", words=("l2", "max")), "mxa", "did you mean 'max'"),
        (declare.vector(0, within="[0, 1]"), [0, 2], "entry 2: is 2"),
        (declare.vector(0), [1, 2, 3], "has 3 entries, but d = 2"),
        (declare.matrix(None), [[1, 2]], "must be 2 rows of 2 numbers"),
        (declare.bounds(None), [[0, 1], [1, 1]], "each low must be below its high"),
    ],
)
def test_a_wrong_value_is_refused(parameter, given, message):
    with pytest.raises(ss.InputError, match=re.escape(message)):
        parameter.resolve(given, VARIABLES)
