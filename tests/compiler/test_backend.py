import numpy as np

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
