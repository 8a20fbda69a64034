import numpy as np
import pytest
from matplotlib.figure import Figure
from support import saddle

import saddlesim as ss
from saddlesim.present import slope_tables as module
from saddlesim.present.slope_tables import slope_tables

ETAS = [0.01, 0.005, 0.003]


def swept(etas=ETAS, **keys):
    return saddle(ss.RMSProp("eta"), sweep={"eta": etas}, **keys)


def test_a_slope_is_that_of_the_medians_over_the_range_that_it_names():
    result = swept([*ETAS, 1e-7], max_steps=20000)
    ((title, rows),) = slope_tables(result.tables)
    medians = result.runs.query("eta > 1e-6").groupby("eta")["steps"].median()
    slope = np.polyfit(np.log(medians.index), np.log(medians), 1)[0]
    assert title == "Slope of median steps against eta, on log axes"
    assert rows["slope"][0].startswith(f"{slope:.2f} [")
    assert (rows["range of x"][0], rows["points"][0]) == ("0.003 to 0.01", "3 of 4")
    assert rows["slope"][0] in repr(result)


def test_the_figures_say_what_is_fitted():
    figure = {"x": "1/eta", "where": "eta > 0.004"}
    ((title, rows),) = slope_tables(swept(figures=[figure, {**figure, "kind": "slopes"}]).tables)
    assert "against 1/eta" in title and rows["range of x"][0] == "100 to 200"


@pytest.mark.parametrize(
    "figure",
    [{}, {"y": "steps - 2000", "y_scale": "log"}, {"y": "max(steps - 2000, 0)"}, {"fit": [0.0005, 1]}, {"fit": False}],
    ids=str,
)
def test_the_table_has_the_slopes_of_the_legend(figure):
    result = saddle(ss.SGD("100 * eta^2"), sweep={"eta": [0.002, 0.004, 0.008, 0.016]}, figures=figure)
    label = result.plot(Figure(figsize=(9, 4)).subplots()).get_legend().get_texts()[0].get_text()
    in_legend = label.partition(": slope ")[2].replace("−", "-")
    assert [in_legend] == ([table.rows["slope"][0] for table in slope_tables(result.tables)] or [""])


def test_a_slope_without_an_interval_says_why():
    ((_, rows),) = slope_tables(swept(runs=3).tables)
    assert "[" not in rows["slope"][0] and rows["remark"][0] == "too few finished runs for an interval"


def test_a_figures_range_limits_the_fit():
    result = swept(figures={"fit": [0.004, 1]})
    ((_, rows),) = slope_tables(result.tables)
    assert rows["range of x"][0] == "0.005 to 0.01"
    assert rows["slope"][0].startswith(f"{result.fit(where='eta > 0.004')['slope'][0]:.2f} [")


@pytest.mark.parametrize(
    "figure",
    [
        {"fit": False},
        {"x_scale": "linear"},
        {"y": "f"},
        {"x": "eta - 0.003"},
        {"kind": "survival"},
        {"y": "1 + (eta - 0.005)^2"},
    ],
)
def test_there_is_none_where_a_power_law_makes_no_sense(figure):
    assert slope_tables(swept(figures=figure).tables) == []


def test_a_sweep_that_would_be_slow_to_resample_says_so(monkeypatch):
    monkeypatch.setattr(module, "_MOST_RUNS", 95)
    ((title, rows),) = slope_tables(swept().tables)
    assert rows.empty and "not shown for 96 runs" in title
