import numpy as np
from support import saddle

import saddlesim as ss


def test_bands_are_quantiles_of_the_paths_and_a_stopped_run_keeps_its_value():
    result = saddle(runs=32, trace={"points": 30, "paths": 32})
    x1, x2 = result.paths()[["x1", "x2"]].to_numpy().T
    f = (0.5 * x1**2 - 0.05 * x2**2 + x1**10 + x2**10).reshape(32, -1)
    expected = np.quantile(f, [0.25, 0.5], axis=0, method="averaged_inverted_cdf")
    bands = result.bands(quantiles=[0.25, 0.5])
    np.testing.assert_allclose(bands[["q25", "median"]].T, expected, atol=1e-15)
    np.testing.assert_allclose(f[:, -1], result.runs["f"])
    assert bands["step"].iloc[[0, 1, -1]].tolist() == [0, 1, 10**5]


def test_each_cell_of_a_sweep_gets_its_own_paths():
    keys = {"max_steps": 100, "trace": {"points": 5, "paths": 2}}
    etas = [0.003, 0.001, 0.004, 0.002]
    swept = saddle(ss.RMSProp("eta"), sweep={"eta": etas}, **keys).paths()
    for eta in etas:
        alone = saddle(ss.RMSProp(eta), **keys).paths()
        np.testing.assert_array_equal(swept[swept["eta"] == eta][["run", "x1", "x2"]], alone[["run", "x1", "x2"]])
