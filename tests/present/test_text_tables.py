import inspect

import numpy as np
import pytest
from matplotlib.figure import Figure
from support import saddle

import saddlesim as ss
from saddlesim.present.hints import hints
from saddlesim.wording import exact, number, percent, significant, with_interval


@pytest.mark.parametrize(
    ("function", "arguments", "text"),
    [
        (number, [0.012345], "0.0123"),
        (number, [999.6], "1,000"),
        (number, [1234567], "1,234,567"),
        (number, [2e9], "2e+09"),
        (number, [np.nan], ""),
        (number, [np.True_], "true"),
        (exact, [0.99999], "0.99999"),
        (exact, [1234.56], "1234.56"),
        (exact, [3 * 0.1], "0.3"),
        (exact, [1e-5], "1e-05"),
        (exact, [np.inf], "inf"),
        (exact, [1_000_000_001], "1000000001"),
        (exact, [1 / 3], "0.3333"),
        (percent, [0.999], "> 99%"),
        (percent, [0.001], "< 1%"),
        (percent, [1.0], "100%"),
        (with_interval, [512, 480, 560], "512 [480, 560]"),
        (with_interval, [1.002, 1.001, 1.003], "1.002 [1.001, 1.003]"),
        (with_interval, [512, 480, np.inf, 1000], "512 [480, > 1,000]"),
        (with_interval, [np.inf, 480, np.inf, 1000], "> 1,000"),
        (with_interval, [np.inf, 480, np.inf], "> 480"),
        (with_interval, [512, -np.inf, np.inf], "512 (no interval)"),
        (with_interval, [512, 512, 512], "512"),
    ],
)
def test_numbers_as_text(function, arguments, text):
    assert function(*arguments) == text


def test_the_table_holds_each_cells_median_or_its_budget():
    result = saddle(ss.RMSProp("eta"), sweep={"eta": [0.01, 1e-7]}, runs=33, max_steps=3000)
    quick, slow = result.table().to_dict("records")
    runs = result.runs.query("eta == 0.01")
    median, reached = runs["steps"].median(), (runs["status"] == "reached").mean()
    assert (quick["eta"], quick["runs"], quick["reached"]) == ("0.01", "33", f"{reached:.0%}")
    assert quick["median steps"].startswith(f"{median:,.0f} [")
    assert (slow["reached"], slow["median steps"], slow["restricted mean"]) == ("0%", "> 3,000", "3,000")


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(3434, 2, "3,400"), (0.5, 2, "0.50"), (999.6, 3, "1,000"), (1234.56, 5, "1,234.6"), (-1.26e-7, 2, "-1.3e-07")],
)
def test_significant_digits(value, digits, text):
    assert significant(value, digits) == text


@pytest.fixture(scope="module")
def rescaled():
    optimizers = [ss.RMSProp("eta", label="plain"), ss.RMSProp("100 * h", label="other"), ss.RMSProp("eta / 10")]
    return saddle(optimizers, sweep={"eta": [0.02, 0.01, 0.005], "h": [1e-4]}, max_steps=20000)


def test_columns_are_chosen_ordered_and_rounded(rescaled):
    table = rescaled.table(["q90", "optimizer.beta", "f_median", "f_median_low", "landscape", "runs"], digits=2)
    first, summary = table.iloc[0], rescaled.summary(0.9).iloc[0]
    assert list(table) == ["q90", "optimizer.beta", "f_median", "f_median_low", "landscape", "runs"]
    assert first["q90"].startswith(f"{float(f'{summary.q90:.2g}'):,.0f} [")
    assert float(first["f_median"]) == float(f"{summary.f_median:.2g}")
    assert first[["optimizer.beta", "landscape", "runs"]].tolist() == ["0.99", "staib", "32"]
    assert rescaled.to_markdown({"optimizer": "method"}).splitlines()[:3] == ["| method |", "| --- |", "| plain |"]


def test_a_time_that_never_came_is_beyond_the_budget_in_every_column():
    result = saddle(max_steps=5, milestone=ss.Distance(100, label="far"))
    names = ["median", "median_low", "median_high", "q75", "q90_high", *result.summary().filter(like="far_median")]
    assert result.table(names).iloc[0].tolist() == ["> 5"] * 8


def test_a_quantile_need_not_be_a_whole_percentage():
    result = saddle()
    written = result.table(["q97.5", "q2.5", "q97.5_low"], digits=6).iloc[0]
    summary = result.summary([0.975, 0.025]).iloc[0]
    for name, text in written.items():
        assert float(text.split()[0].replace(",", "")) == pytest.approx(summary[name], rel=1e-5)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"columns": ["medain"]}, "did you mean 'median'"),
        ({"columns": []}, "must be a list of names"),
        ({"columns": 3}, "must be a list of names"),
        ({"columns": ["eta", "eta"]}, "twice"),
        ({"y": "f"}, "without over"),
        ({"where": "optimizer == 'plain' and eta > 1"}, "no cell meets where"),
        ({"digits": 0}, "from 1 to 17"),
        ({"digits": 2.5}, "from 1 to 17"),
    ],
)
def test_bad_columns_and_digits_are_refused(rescaled, keys, message):
    with pytest.raises(ss.InputError, match=message):
        rescaled.to_latex(**keys)


def test_a_rescaled_step_is_shown_as_it_was_taken(rescaled):
    rows = rescaled.table().query("optimizer == 'rmsprop'")
    assert rows["eta taken"].tolist() == ["0.002", "0.001", "0.0005"]
    best = rescaled.best("eta", where="optimizer == 'rmsprop'").iloc[0]
    assert best["taken_eta"] == pytest.approx(best["eta"] / 10)
    for keys in ({}, {"equal": "steps", "at": 3000}):
        row = rescaled.compare("rmsprop", "plain", over="eta", **keys).iloc[0]
        assert row["taken_eta"] == pytest.approx(row["best_eta"] / 10)
    assert "taken_eta" not in rescaled.compare("plain", "other")
    short = saddle(ss.RMSProp("eta / 10"), sweep={"eta": [0.02]}, max_steps=5)
    assert "eta = 0.02, eta taken = 0.002, every run is censored" in hints(short.tables)[0]


def test_many_cells_are_summed_up_by_their_best():
    result = saddle(ss.RMSProp("eta"), sweep={"eta": np.geomspace(0.003, 0.03, 70)}, runs=8)
    medians = result.runs.groupby("eta")["steps"].median()
    (row,) = [line.split() for line in repr(result).splitlines() if line.startswith("rmsprop")]
    assert row[1:3] == ["70", number(medians.min())] and row[-2] == exact(medians.idxmin())
    assert float(row[-1].replace(",", "")) == pytest.approx(medians.max(), rel=0.01)
    assert "For all 70 cells" in repr(result)


@pytest.mark.parametrize("method", ["fit", "best"])
def test_a_wrong_keyword_gets_a_suggestion(rescaled, method):
    with pytest.raises(ss.InputError, match="did you mean 'where'"):
        getattr(rescaled, method)("eta", were="eta > 0")
    assert "where" in inspect.signature(getattr(rescaled, method)).parameters


def test_close_sweep_values_stay_apart_in_tables_and_legends():
    typed = ["0.01", "0.010001", "0.010002"]
    result = saddle(ss.RMSProp("eta"), sweep={"eta": list(map(float, typed))})
    assert result.table()["eta"].tolist() == typed
    ax = result.plot(ax=Figure().subplots(), kind="survival")
    assert [text.get_text().split()[-1] for text in ax.get_legend().get_texts()][:3] == typed


def test_a_chosen_step_is_the_one_that_was_taken_unless_both_are_shown(rescaled):
    steps = rescaled.table(["optimizer", "eta"])["eta"].tolist()
    assert steps == ["0.02", "0.01", "0.005", "0.01", "0.002", "0.001", "0.0005"]
    for taken in ("eta taken", "optimizer.eta"):
        assert rescaled.table(["eta", taken]).iloc[-1].tolist() == ["0.005", "0.0005"]


def test_a_parameter_that_only_shares_a_variables_name_does_not_replace_it():
    result = saddle(stop=ss.SecondOrder("beta"), sweep={"beta": [0.001, 0.002]})
    assert result.table(["beta"])["beta"].tolist() == ["0.001", "0.002"]


@pytest.fixture(scope="module")
def unstable():
    """x is multiplied by 1 - eta at each step, so the first cell is slow, the second quick, and the third diverges."""
    return ss.simulate(
        ss.Quadratic(curvature=[1.0]),
        ss.SGD("eta"),
        start=1,
        milestone=ss.ValueBelow(0.2, label="low"),
        sweep={"eta": [1e-6, 0.5, 100]},
        max_steps=500,
        runs=8,
    )


def test_a_cell_that_diverged_is_told_from_a_slow_one(unstable):
    assert unstable.table()["median steps_low"].tolist() == ["> 500", "1", "diverged"]
    assert (
        unstable.table(["steps_low_median", "steps_low_median_high", "f_median"]).iloc[2].tolist() == ["diverged"] * 3
    )
    assert unstable.table(["median"], over="eta", where="eta > 1")["median"].tolist() == ["diverged"]
    assert unstable.table(["median"], over="eta", where="eta != 0.5")["median"].tolist() == ["> 500"]


def test_only_a_quantile_that_falls_among_diverged_runs_reads_diverged():
    # Runs that start beyond x1 = 1 run away. The others settle, and never meet the rule.
    result = ss.simulate(
        ss.Formula("x1^2 / 2 - x1^3 / 3"),
        ss.SGD(0.1),
        start={"std": 2},
        stop=ss.FirstOrder(1e-300),
        max_steps=200,
        runs=64,
    )
    assert 0.1 < (result.runs["status"] == "diverged").mean() < 0.5
    assert result.table(["median", "q95"]).iloc[0].tolist() == ["> 200", "diverged"]


def test_without_a_stop_rule_the_milestones_median_is_suggested(unstable):
    with pytest.raises(ss.InputError, match="did you mean 'steps_low_median'"):
        unstable.to_latex(["optimizer", "median"])


def test_where_keeps_rows_of_the_whole_table(rescaled):
    names = ["optimizer", "eta", "median", "q90"]
    whole, part = rescaled.table(names), rescaled.table(names, where="eta == 0.01 and optimizer != 'other'")
    assert part.to_numpy().tolist() == whole.iloc[[1, 5]].to_numpy().tolist()
    assert len(rescaled.to_markdown(where="optimizer == 'plain'").splitlines()) == 2 + 3


def test_over_gives_each_series_at_its_best(rescaled, unstable):
    where = "optimizer == 'rmsprop'"
    medians = rescaled.runs.query(where).groupby("eta")["steps"].median()
    assert medians.idxmin() == 0.02
    (row,) = rescaled.table(over="eta", where=where, digits=6).to_dict("records")
    assert list(row) == ["optimizer", "eta", "eta taken", "median steps"]
    assert (row["eta"], row["eta taken"]) == ("0.02 (at edge)", "0.002")
    assert float(row["median steps"].split()[0].replace(",", "")) == medians.min()
    chosen = rescaled.table(["eta", "q90"], over="eta", where=where).iloc[0].tolist()
    assert chosen == ["0.002 (at edge)", rescaled.table(["q90"])["q90"][4]]
    assert "] (eta at edge) \\\\" in rescaled.to_latex(["median"], over="eta", where=where)
    assert unstable.table(over="eta").iloc[0].tolist() == ["sgd", "0.5", "1"]


def test_a_table_at_an_equal_level_has_the_matched_setting(rescaled, caplog):
    keys = {"over": "eta", "where": "optimizer == 'rmsprop'", "y": "steps / 2", "equal": "steps"}
    (row,) = rescaled.table(["eta", "median"], at=3000, **keys).itertuples()
    assert row.median.split()[0] == "1,500"
    assert float(row.eta) == pytest.approx(rescaled.best(at=3000, **keys)["taken_eta"][0], rel=1e-3)
    assert rescaled.table(["median"], at=1, **keys)["median"].tolist() == ["unknown"]
    assert "steps never equals 1" in caplog.text
    with pytest.raises(ss.InputError, match="between cells"):
        rescaled.table(["q90"], at=3000, **keys)


@pytest.mark.parametrize("name", ["fig.pdf", "paper/fig.PNG"])
def test_a_files_name_is_refused_as_a_new_folder_for_figures(rescaled, tmp_path, name):
    with pytest.raises(ss.InputError, match=f"format='{name[-3:].lower()}', name='fig'"):
        rescaled.save_figures(tmp_path / name)
    assert not list(tmp_path.iterdir())
