import numpy as np

from saddlesim.scenario.sweep import read_sweep


def test_a_range_widens_cleanly():
    narrow, wide = (
        read_sweep({"tau": {"from": first, "to": to, "per_decade": 3}}, [])["tau"]
        for first, to in ((0.1, 0.01), (1, 0.002))
    )
    assert narrow == wide[3:7] and narrow[-1] == 0.01


def test_numpy_values_equal_typed_ones():
    assert read_sweep({"eta": np.linspace(0.01, 0.07, 7)}, [])["eta"] == [0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07]
