import numpy as np

from saddlesim.analysis import fits
from saddlesim.analysis.resampling import estimate, resample


def test_slope_intervals_cover_the_truth_when_cells_share_their_streams():
    random, x, covered, widths = np.random.default_rng(0), np.geomspace(1, 10, 4), 0, []
    for _ in range(100):
        samples = x[:, None] ** 2 * np.exp(random.normal(size=40) + 0.1 * random.normal(size=(4, 40)))
        _, low, high = estimate(fits.power_law(x, resample(samples, "mean", [40]))[0])
        covered, widths = covered + (low <= 2 <= high), [*widths, high - low]
    assert 86 <= covered <= 99
    assert np.mean(widths) < 0.1  # resampling each cell apart would give about 0.4


def test_the_best_value_and_interpolation():
    x = np.geomspace(1e-3, 1, 7)
    place, least = fits.lowest(x, np.array([3 * np.exp(np.log(x / 0.02) ** 2), x]))
    np.testing.assert_allclose([place, least], [[0.02, np.nan], [3, 1e-3]])
    np.testing.assert_allclose(
        fits.interpolate(np.array([2 * x, 1e4 * x]), np.array([1 / x] * 2), 0.03), [1 / 0.015, np.nan]
    )
