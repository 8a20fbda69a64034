import mpmath
import numpy as np
import scipy.special
from compiler.comparison import difference, on_numpy
from scipy.special import softmax
from support import compiled

import saddlesim as ss


def test_the_error_functions_are_within_a_few_ulp():
    x = np.r_[np.linspace(-6, 26, 641), np.random.default_rng(0).uniform(0, 1, 200)]
    found = compiled(lambda row: [scipy.special.erf(row[0]), scipy.special.erfc(row[0])], x)
    for ours, exact in zip(found, (mpmath.erf, mpmath.erfc), strict=True):
        np.testing.assert_allclose(ours, [float(exact(each)) for each in x], rtol=8e-16)


def test_softmax_and_its_relatives():
    def answers(x):
        table, special = x.reshape(2, 3), scipy.special
        return [
            special.logsumexp(x),
            special.logsumexp(table, 0, keepdims=True),
            special.softmax(table, axis=1),
            special.log_softmax(x),
        ]

    points = np.array([[0, 0, 0, 0, 0, 0], [1, -2, 3, 0.5, 0, 7], [900, 901, -900, -np.inf, 0, 900]], float)
    assert difference(compiled(answers, points), on_numpy(answers, points)) is None


class Imported(ss.Landscape):
    def value(self, x):
        return softmax(x)[0]


def test_a_function_imported_by_name_compiles_and_has_a_derivative():
    runs = ss.simulate(Imported(d=2), ss.SGD(1.0), runs=4, max_steps=1, threads=1).runs
    np.testing.assert_allclose(runs["x"][0], [-0.25, 0.25])
