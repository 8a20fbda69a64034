import numpy as np
from support import saddle


def test_bands_are_quantiles_of_the_paths_and_a_stopped_run_keeps_its_value():
    result = saddle(trace={"points": 30, "paths": 32})
    paths, bands = result.paths(), result.bands(quantiles=[0.25, 0.5])
    f = (
        (0.5 * paths["x1"] ** 2 - 0.05 * paths["x2"] ** 2 + paths["x1"] ** 10 + paths["x2"] ** 10)
        .to_numpy()
        .reshape(32, -1)
    )
    np.testing.assert_allclose(
        bands[["q25", "median"]].T, np.quantile(f, [0.25, 0.5], axis=0, method="averaged_inverted_cdf"), atol=1e-15
    )
    np.testing.assert_allclose(f[:, -1], result.runs["f"])
    assert bands["step"].iloc[[0, 1, -1]].tolist() == [0, 1, 10**5]
