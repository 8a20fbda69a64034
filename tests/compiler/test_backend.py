import numpy as np

from saddlesim.compiler.backend.source import write
from saddlesim.compiler.control_flow import when
from saddlesim.engine.compiled import CompiledFunction


def test_a_hoisted_result_may_be_read_only_in_a_branch():
    def function(p, x):
        a, b = when(p > 0, lambda: (np.exp(p), np.sin(p)), (0.0, 0.0))
        return [a * x[0], when(x[0] > 0, lambda: b * x[1])]

    first, second = CompiledFunction(function, [0.5], 2)(np.array([[2.0, 3.0], [-2.0, 3.0]]))
    np.testing.assert_allclose([first, second], [np.exp(0.5) * np.array([2, -2]), [3 * np.sin(0.5), 0]], rtol=1e-15)


def test_items_whose_arrays_differ_only_in_the_sign_of_zero_do_not_share_them():
    function = CompiledFunction(lambda p, x: [x / p], [np.array([0.0]), np.array([-0.0])], 1)
    assert function(np.ones((2, 1)), np.array([0, 1]))[0].ravel().tolist() == [np.inf, -np.inf]


def chain(links):
    """Each link needs the whole of the last one, so none can share its loop."""

    def function(_, x):
        for _ in range(links):
            x = np.cumsum(np.sin(x))[::-1] / np.sum(x * x)
        return [x]

    return function


def test_a_longer_formula_needs_no_more_rows():
    short, long = (write(CompiledFunction(chain(links), [None], 1000).program, 4, False).rows for links in (4, 20))
    assert long - short < 1000


def test_arrays_that_share_rows_keep_their_values():
    x = np.random.default_rng(0).uniform(0.5, 1, (3, 20))
    (found,) = CompiledFunction(chain(5), [None], 20)(x)
    np.testing.assert_allclose(found, [chain(5)(None, row)[0] for row in x], rtol=1e-10)
