import numpy as np

from saddlesim.scenario.sweep import read_sweep


def values_of(given):
    return read_sweep({"eta": given}, taken=[])["eta"]


def test_a_range_widens_cleanly():
    narrow = values_of({"from": 0.1, "to": 0.01, "per_decade": 3})
    wide = values_of({"from": 1, "to": 0.002, "per_decade": 3})
    assert narrow == wide[3:7]
    assert narrow[-1] == 0.01


def test_a_range_by_points():
    assert values_of({"from": -0.1, "to": 0.2, "points": 4}) == [-0.1, 0, 0.1, 0.2]
    assert values_of({"from": 1, "to": 9, "points": 3, "scale": "log"}) == [1, 3, 9]


def test_text_is_a_number_only_if_it_is_a_constant_formula():
    assert values_of(["1/4", "sqrt(4)", "zero", "2 * beta"]) == [0.25, 2, "zero", "2 * beta"]


def test_numpy_values_equal_typed_ones():
    assert values_of(np.linspace(0.01, 0.07, 7)) == [0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07]
