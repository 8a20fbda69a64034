import numpy as np
import pytest
from scipy import stats
from support import saddle

from saddlesim.analysis import censored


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


def test_the_mean_of_skewed_losses_is_covered_where_students_interval_fails():
    samples = np.random.default_rng(0).chisquare(1, (20_000, 32))
    _, low, high = censored.mean_estimate(samples)
    students = stats.ttest_1samp(samples, 1, axis=1).pvalue > 0.05
    assert students.mean() < 0.93 < np.mean((low <= 1) & (high >= 1))


def test_share_and_mean_intervals_are_scipys():
    for count in (0, 7, 20):
        np.testing.assert_allclose(
            censored.share_estimate(np.array(count), 20)[1:], stats.binomtest(count, 20).proportion_ci()
        )
    sample = np.arange(-4.0, 5) ** 3  # symmetric, so there is no skewness to correct
    np.testing.assert_allclose(censored.mean_estimate(sample)[1:], stats.ttest_1samp(sample, 0).confidence_interval())
