"""The comparison with NumPy can fail, and names the culprit."""

import numpy as np
from compiler.comparison import compare, on_numpy

POINTS = np.random.default_rng(0).normal(size=(4, 3))


def test_each_kind_of_fault_is_found_in_a_shared_kernel():
    written_and_meant = {
        "right": (lambda x: [x + 1, x[0]], lambda x: [x + 1, x[0]]),
        "value": (lambda x: [x * (1 + 1e-7)], lambda x: [x]),
        "refused": (lambda x: [x if x[0] > 0 else -x], lambda x: [x]),
        "shape": (lambda x: [x[:1]], lambda x: [x[0]]),
        "dtype": (lambda x: [1.0 * (x > 0)], lambda x: [x > 0]),
        "nan": (lambda x: [np.sqrt(np.abs(x))], lambda x: [np.sqrt(x)]),
        "also right": (lambda x: [np.sqrt(x)], lambda x: [np.sqrt(x)]),
    }
    functions = {name: written for name, (written, _) in written_and_meant.items()}
    expected = {name: on_numpy(meant, POINTS) for name, (_, meant) in written_and_meant.items()}
    findings = compare(functions, POINTS, expected)
    assert set(findings.wrong) == {"value", "shape", "dtype", "nan"}
    assert set(findings.refused) == {"refused"}
