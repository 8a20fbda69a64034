"""What the report says. `test_page_in_a_browser.py` tests how it is shown."""

import html
import re
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from support import saddle

import saddlesim as ss
from saddlesim.present.captions import figure_caption
from saddlesim.present.page import rendering
from saddlesim.present.page.best_rows import best_rows
from saddlesim.present.page.statement import opening
from saddlesim.scenario.queries import FigureKind, FigureRequest

ETAS = [0.002, 0.004, 0.008, 0.016, 0.032]


@pytest.fixture(scope="module")
def result():
    return saddle(
        [ss.RMSProp("eta", label="long"), ss.RMSProp("eta", beta=0.9, label="short")],
        sweep={"eta": ETAS},
        trace={"points": 3, "paths": 2},
        figures=[
            {"name": "both", "x": "eta", "fit": True, "caption": r"Ours, against $\eta$, costs $5."},
            {"name": "both", "kind": "animation", "where": "eta == 0.002"},
        ],
        claims=[
            {"text": "part", "kind": "slope", "x": "1 / eta", "where": "eta < 0.01", "predicted": 1, "between": [0, 2]}
        ],
    )


@pytest.fixture(scope="module")
def page(result):
    return result.to_html()


def words(fragment):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", fragment, flags=re.DOTALL)).split())


def section(page, name):
    return page.split(f'<section id="{name}">')[1].split("</section>")[0]


def terms(page):
    return {words(term): words(text) for term, text in re.findall(r"<dt>(.*?)</dt>(.*)", section(page, "terms"))}


def test_it_states_what_was_run(result, page):
    reached = (result.runs["status"] == "reached").sum()
    assert "10 cells, with 320 runs" in words(page) and f"{reached} reached the stop rule" in words(page)
    stated = words(section(page, "what-was-run"))
    for part in ("staib", "std = [1, 0.1]", "rmsprop, with eta swept, beta = 0.9", "tau = 0.001", "32 in each cell"):
        assert part in stated


def test_one_run_is_spoken_of_in_the_singular(result):
    assert opening(saddle(runs=1, max_steps=5).tables).endswith("with 1 run. It was censored at max_steps.")
    two = saddle(ss.RMSProp("eta"), sweep={"eta": [0.01, 1e-7]}, runs=1, max_steps=20_000)
    assert opening(two.tables).endswith("Of those, 1 reached the stop rule and 1 was censored at max_steps.")
    assert opening(replace(result.tables, rows=result.tables.rows.slice(1))).endswith("1 is still to be done.")


def test_a_figure_and_an_animation_of_one_name_each_have_their_caption(page):
    still, moving = re.findall(r"<figure.*?</figure>", page, re.DOTALL)
    assert "data:image/png" in still and "data:image/gif" in moving
    assert re.search(r"Ours, against , costs \$5\. Points show the median number of steps .* eta\.", words(still))
    assert r'<img alt="$\eta$"' in still
    assert "each dot is one run" in words(moving) and "eta == 0.002" in words(moving)


@pytest.mark.parametrize(
    ("keys", "said", "not_said"),
    [
        ({"y": "f", "statistic": "mean", "x": "1 / eta"}, "the mean of f, against 1 / eta.", "median"),
        ({"fit": False}, "Bars are 95% intervals", "slope"),
        ({"x": "d", "over": "eta"}, "the least over eta", "interpolated"),
        ({"x": "d", "over": "eta", "equal": "f", "at": 2}, "the eta at which the median of f is 2", "least"),
        ({"x": "f", "over": "eta"}, "against the median of f. Each point is one value of eta", "least"),
        ({"kind": "slopes", "slope": 5}, "dotted line marks a slope of 5", "Dashed"),
        ({"kind": "exponents", "x": "d", "along": "eta"}, "against d, for each value of eta", "dotted"),
        ({"kind": "ridge", "x": "d", "over": "eta", "predicted": "2 * d"}, "predictions, from “2 * d”", "dotted"),
        ({"kind": "heatmap", "x": "d", "over": "eta", "fit": False}, "d across and eta up", "Points"),
        ({"kind": "survival", "lines": {"now": "1 / eta"}}, "“now” at 1 / eta", "middle half"),
        ({"kind": "trace", "y": "grad_norm"}, "middle half of the runs", "95%"),
        ({"kind": "paths", "panels": "optimizer"}, "a panel for each value of optimizer", "95%"),
        ({"kind": "comparison", "over": "eta"}, "Each row is one series", "against"),
        ({"fit": [0.004, 0.016]}, "fitted to the points with eta from 0.004 to 0.016", "all the finite"),
        ({"kind": "cloud"}, "two standard deviations", "95%"),
    ],
)
def test_a_caption_follows_the_figures_keys(result, keys, said, not_said):
    (caption,) = figure_caption(result.tables, [FigureRequest.read(keys)])
    assert said in caption and not_said not in caption


OPENINGS = {
    "scaling": "Points show the median of f, against d.",
    "comparison": "Each row is one series, and its point shows the median of f.",
    "slopes": "Points show the local slope of the median of f against d,",
    "exponents": "Points show the slope of the median of f against d, for each value of eta.",
    "ridge": "Points show the eta at which the median of f is least, against d.",
    "heatmap": "Colour shows the median of f, with d across and eta up.",
    "survival": "Each curve shows the share of a cell's runs whose f is above",
    "trace": "Each curve shows the median of f over a cell's traced runs",
    "paths": "Lines show the paths of each cell's first few runs",
    "animation": "An animation: each dot is one run",
    "cloud": "Each dot is one step of one run, divided by −eta",
}


@pytest.mark.parametrize("kind", get_args(FigureKind.__value__))
def test_every_kind_of_figure_says_what_it_draws(result, kind):
    (caption,) = figure_caption(result.tables, [FigureRequest(kind=kind, x="d", y="f", over="eta", along="eta")])
    assert caption.startswith(OPENINGS[kind])


def test_what_holds_for_every_part_of_a_figure_is_said_once(result):
    first, second, shared = figure_caption(result.tables, [FigureRequest(slope=2), FigureRequest(kind="slopes")])
    assert "slope of 2" in first and "local slope" in second and "Bars" not in first + second
    assert shared == "In every part: Bars are 95% intervals."


def test_a_claim_about_a_slope_names_its_range(page):
    assert words(section(page, "claims")).count("1 / eta from 125 to 500") == 2


@pytest.mark.parametrize("in_notebook", [False, True])
def test_the_figures_slopes_are_shown_with_their_range(result, page, in_notebook):
    view = result._repr_html_() if in_notebook else section(page, "slopes")
    table = view.split("Slope of median steps against eta")[1].split("</table>")[0]
    rows = [words(row).split() for row in re.findall(r"<tr.*?</tr>", table, re.DOTALL)][1:]
    for row, fit in zip(rows, result.fit("eta").itertuples(), strict=True):
        assert row[0] == fit.optimizer and float(row[1]) == pytest.approx(fit.slope, abs=0.006)
        assert "0.002 to " in " ".join(row)


def test_only_the_terms_that_are_used_are_defined(page):
    defined = terms(page)
    assert {"cell", "run", "reached", "restricted mean", "interval", "verdict", "slope"} <= set(defined)
    assert not {"leaps", "milestone", "sgd", "best at edge of grid"} & set(defined)
    assert "-sqrt(rho tau)" in defined["second_order"] and "(1.0 unless given)" in defined["second_order"]


def test_a_users_own_measure_is_defined_by_its_docstring():
    class Last(ss.Measure):
        """The number of steps,
        once more."""

        def observe(self, here, optimizer):
            pass

        def result(self, steps):
            return steps

    page = saddle(measures=Last(), runs=2).to_html()
    assert "The number of steps, once more." in terms(page)["Last"]
    assert "needs the class Last" in words(section(page, "scenario").split("<pre>")[0])
    assert "It needs nothing else" not in page


def test_the_best_row_of_each_series_is_marked(result, page):
    runs = result.runs
    medians = (
        runs["steps"].where(runs["status"] == "reached", np.inf).groupby([runs["optimizer"], runs["eta"]]).median()
    )
    expected = [["★", label, f"{medians[label].idxmin():g}"] for label in ("long", "short")]
    for view in (section(page, "summary"), result._repr_html_()):
        rows = [words(row).split() for row in re.findall(r"<tr.*?</tr>", view, re.DOTALL)]
        assert [row[:3] for row in rows if "★" in row] == expected
        assert "among the rows that differ only in eta" in words(view)


def test_rows_with_different_tasks_are_no_rivals():
    optimizers = [ss.RMSProp("3 * tau", label="long"), ss.RMSProp("tau", label="short")]
    result = saddle(optimizers, stop=ss.SecondOrder("tau"), sweep={"tau": [1e-3, 2e-3]})
    best = best_rows(result.tables, result.summary())
    assert best.flags.tolist() == [True, True, False, False] and "differ only in optimizer" in best.meaning


def test_the_greatest_share_of_staying_is_best_and_no_value_of_a_users_measure_is():
    class Staying(ss.Staying, name="staying"):
        pass

    keys = {"sweep": {"eta": [0.003, 0.03]}, "stop": None, "max_steps": 3000, "runs": 8}
    built_in, own = (saddle(ss.RMSProp("eta"), measures=kind(0.02), **keys) for kind in (ss.Staying, Staying))
    medians = built_in.summary()["staying_median"]
    assert medians.nunique() == 2
    assert best_rows(built_in.tables, built_in.summary()).flags.tolist() == (medians == medians.max()).tolist()
    assert "★" not in own._repr_html_()


def test_no_row_is_best_while_a_rival_lacks_runs(result):
    unfinished = ss.Result(replace(result.tables, rows=result.tables.rows.slice(1)))
    flags = best_rows(unfinished.tables, unfinished.summary()).flags
    assert flags[:5].sum() == 0 and flags[5:].sum() == 1


def test_rows_that_are_left_out_are_counted(result, monkeypatch):
    monkeypatch.setattr(rendering, "_MOST_ROWS_IN_REPORT", 5)
    monkeypatch.setattr(rendering, "_MOST_ROWS_IN_NOTEBOOK", 5)
    monkeypatch.setattr(rendering, "pictures", lambda tables: [])
    summary = words(section(result.to_html(), "summary"))
    assert "Only 6 of the 10 rows are shown" in summary and "★ short" in summary
    assert "The first 5 of 10 rows" in result._repr_html_()


def test_the_notebooks_view_leaves_colours_to_its_theme(result):
    assert not re.search("color|background|<style", result._repr_html_())
