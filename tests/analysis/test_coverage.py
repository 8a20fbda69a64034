"""The quick form of `benchmarks/coverage.py`, for the cases that plain intervals miss by far."""

import runpy

import numpy as np
import pytest
from scipy import stats
from support import ROOT

from saddlesim.analysis.resampling import resample

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks" / "coverage.py"))


# The widths are half as much again as those in the manual, so that a vacuous interval fails too.
@pytest.mark.parametrize(
    ("name", "trials", "widest"),
    [
        ("Restricted mean, budget 1,850", 100, 0.17),
        ("Restricted mean, budget 2,200", 100, 0.17),
        ("Slope against a measured x", 50, 1.6),
        ("Least median time, flat", 60, 0.6),
        ("Least mean loss, flat", 100, 1.8),
        ("Tuned ratio, both flat", 60, 3.5),
    ],
)
def test_intervals_cover(name, trials, widest):
    covered, width = BENCHMARK["measure"](BENCHMARK["CASES"][name], 32, trials)
    assert covered >= stats.binom.ppf(0.01, trials, BENCHMARK["TARGET"]) / trials
    assert width < widest


def test_cells_of_many_sizes_each_get_a_true_resample():
    sample = np.random.default_rng(0).exponential(size=40)
    alone = resample([sample], "mean", [40])[1:, 0]
    among_others, smaller = resample([sample, sample[:30]], "mean", range(10, 61))[1:].T
    assert among_others.std() == pytest.approx(alone.std(), rel=0.1)
    assert np.corrcoef(among_others, smaller)[0, 1] > 0.6
