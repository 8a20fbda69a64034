import numpy as np
import pytest
from scipy import stats
from support import saddle

import saddlesim as ss
from saddlesim.analysis import censored, fits
from saddlesim.analysis.resampling import estimate, resample
from saddlesim.storage.tables import Tables


def with_outcomes(steps, statuses):
    tables = saddle(runs=len(steps), max_steps=100).tables
    rows = tables.rows.set_column(2, "status", [statuses]).set_column(3, "steps", [steps])
    return ss.Result(Tables(tables.manifest, tables.cells, rows))


def test_censored_runs_count():
    summary = with_outcomes([10, 20, 30, 100, 100], ["reached"] * 3 + ["censored"] * 2).summary().iloc[0]
    assert summary[["median", "restricted_mean", "reached", "q25", "q75"]].tolist() == [30, 52, 0.6, 20, np.inf]


def test_a_run_that_diverged_never_arrives():
    result = with_outcomes([10, 1, 1], ["reached", "diverged", "diverged"])
    assert result.summary().iloc[0][["median", "restricted_mean", "diverged"]].tolist() == [np.inf, 70, 2]
    assert result.table()["median steps"][0] == "> 100"


def test_survival_is_kaplan_and_meiers():
    result = saddle(max_steps=1800)
    rows, ours = result.runs, result.survival()
    data = stats.CensoredData.right_censored(rows["steps"], rows["status"] != "reached")
    assert 0 < data.num_censored() < 32
    np.testing.assert_allclose(ours["share"], stats.ecdf(data).sf.evaluate(ours["step"]))


@pytest.mark.parametrize(("runs", "share"), [(6, 0.5), (33, 0.5), (64, 0.25), (1000, 0.9)])
def test_quantile_intervals_are_scipys(runs, share):
    sample = np.random.default_rng(runs).exponential(size=runs)
    value, *interval = censored.quantile_estimate(np.sort(sample), share)
    assert value == pytest.approx(np.quantile(sample, share, method="averaged_inverted_cdf"))
    np.testing.assert_array_equal(interval, stats.quantile_test(sample, p=share).confidence_interval())


def test_share_and_mean_intervals_are_scipys():
    for count in (0, 7, 20):
        np.testing.assert_allclose(
            censored.share_estimate(np.array(count), 20)[1:], stats.binomtest(count, 20).proportion_ci()
        )
    sample = np.arange(9.0) ** 2
    np.testing.assert_allclose(censored.mean_estimate(sample)[1:], stats.ttest_1samp(sample, 0).confidence_interval())


def test_slope_intervals_cover_the_truth_when_cells_share_their_streams():
    random, x, covered, widths = np.random.default_rng(0), np.geomspace(1, 10, 4), 0, []
    for _ in range(100):
        samples = x[:, None] ** 2 * np.exp(random.normal(size=40) + 0.1 * random.normal(size=(4, 40)))
        _, low, high = estimate(fits.power_law(x, resample(samples, "mean", [40]))[0])
        covered, widths = covered + (low <= 2 <= high), [*widths, high - low]
    assert 86 <= covered <= 99
    assert np.mean(widths) < 0.1  # resampling each cell apart would give about 0.4


def test_no_slope_is_fitted_through_censored_or_instant_cells():
    result = saddle(stop=ss.SecondOrder("tau"), sweep={"tau": [0.1, 0.05, 5e-3, 2e-3, 1e-12]}, max_steps=20_000)
    medians = result.summary()["median"]
    assert medians[[0, 1, 4]].tolist() == [0, 0, np.inf]
    fit = result.fit().iloc[0]
    assert (fit["points"], fit["left_out"]) == (2, 3)
    assert fit["slope"] == pytest.approx(np.log(medians[3] / medians[2]) / np.log(2 / 5))
    assert np.isnan(result.fit(where="tau > 0.01")["slope"][0])


def test_the_best_value_and_interpolation():
    x = np.geomspace(1e-3, 1, 7)
    place, least = fits.lowest(x, np.array([3 * np.exp(np.log(x / 0.02) ** 2), x]))
    np.testing.assert_allclose([place, least], [[0.02, np.nan], [3, 1e-3]])
    np.testing.assert_allclose(
        fits.interpolate(np.array([2 * x, 1e4 * x]), np.array([1 / x] * 2), 0.03), [1 / 0.015, np.nan]
    )


def test_a_paired_comparison():
    result = saddle([ss.SGD("eta"), ss.RMSProp("eta", beta="beta")], sweep={"eta": [0.01, 0.003], "beta": [0.9, 0.99]})
    found, medians = result.compare("rmsprop", "sgd"), result.summary()["median"].to_numpy()
    assert found[["eta", "beta"]].to_numpy().tolist() == [[0.01, 0.9], [0.01, 0.99], [0.003, 0.9], [0.003, 0.99]]
    np.testing.assert_allclose(found["speedup"], medians[[0, 0, 1, 1]] / medians[2:])
    assert (found["speedup_low"] < found["speedup"]).all() and (found["speedup"] < found["speedup_high"]).all()
    assert result.compare("sgd", "sgd")[["speedup_low", "speedup_high"]].eq(1).all(axis=None)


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
