import numpy as np

from saddlesim.analysis import fits
from saddlesim.analysis.resampling import estimate, resample


def test_slope_intervals_cover_the_truth_when_cells_share_their_streams():
    random = np.random.default_rng(0)
    x = np.geomspace(1, 10, 4)
    covered = 0
    widths = []
    for _ in range(100):
        samples = x[:, None] ** 2 * np.exp(random.normal(size=40) + 0.1 * random.normal(size=(4, 40)))
        slopes, _ = fits.power_law(x, resample(samples, "mean", [40]))
        _, low, high = estimate(slopes)
        covered += low <= 2 <= high
        widths.append(high - low)
    assert 86 <= covered <= 99
    assert np.mean(widths) < 0.1  # resampling each cell apart would give about 0.4


def test_the_least_value_lies_between_points_and_has_no_place_at_an_end():
    x = np.geomspace(1e-3, 1, 7)
    valley = 3 * np.exp(np.log(x / 0.02) ** 2)
    place, least = fits.lowest(x, np.array([valley, x]))
    np.testing.assert_allclose(place, [0.02, np.nan])
    np.testing.assert_allclose(least, [3, 1e-3])


def test_interpolation_needs_a_crossing():
    x = np.geomspace(1e-3, 1, 7)
    crossing, always_above = 2 * x, 1e4 * x
    y = fits.interpolate(np.array([crossing, always_above]), np.array([1 / x, 1 / x]), level=0.03)
    np.testing.assert_allclose(y, [1 / 0.015, np.nan])


def test_there_is_no_local_slope_beside_a_point_that_was_not_reached():
    x = np.array([1.0, 2, 4, 8, 16])
    inner, slopes = fits.local_slopes(x, np.array([[1, 4, 16, 64, np.inf]]))
    assert inner.tolist() == [2, 4, 8]
    np.testing.assert_allclose(slopes, [[2, 2, np.nan]])


def test_the_least_over_decay_rates_is_found_by_their_distance_from_1():
    beta = 1 - np.logspace(-1, -5, 5)
    place, least = fits.lowest(beta, np.array([2 * np.exp(np.log((1 - beta) / 2e-4) ** 2)]))
    np.testing.assert_allclose([1 - place[0], least[0]], [2e-4, 2])


def test_no_parabola_is_drawn_across_a_gap_in_the_grid():
    place, least = fits.lowest(np.array([1e-8, 1.0, 1.1]), np.array([[3.0, 1.0, 2.0]]))
    assert (place[0], least[0]) == (1, 1)
