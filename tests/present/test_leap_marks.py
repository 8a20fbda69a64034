"""Leaps are never shown as exact runs, and a claim compares the two."""

from dataclasses import replace

import pytest
from matplotlib.figure import Figure

import saddlesim as ss
from saddlesim.analysis.claims import judge
from saddlesim.present.page.rendering import notebook_view
from saddlesim.scenario.queries import Claim

CLAIM = {"text": "agree", "kind": "leap", "predicted": 1, "between": [0.8, 1.25]}


@pytest.fixture(scope="module")
def result():
    """Exact runs at the two larger steps, and leaps at the two smaller."""
    return ss.simulate(
        ss.Staib(),
        ss.SGD("eta"),
        noise=ss.Gaussian([1, 0.1]),
        stop=ss.SecondOrder(5e-3),
        milestones=[ss.Distance(0.2, label="escape")],
        leap="leap",
        sweep={"eta": [3e-3, 1e-3, 1e-7], "leap": [0, 0.01]},
        where=["leap > 0 or eta > 1e-4", "leap == 0 or eta < 2e-3"],
        max_steps=10**10,
        runs=200,
        claims=[CLAIM],
    )


def drawn(result, **keys):
    return result.plot(ax=Figure().subplots(), **keys)


def test_the_claim_divides_by_the_exact_twin(result):
    (finding,) = result.claims().itertuples()
    medians = result.summary().set_index(["eta", "leap"])["median"]
    assert finding.measured == pytest.approx(medians[1e-3, 0.01] / medians[1e-3, 0], rel=1e-3)
    assert (finding.verdict, finding.with_leaps) == ("holds", True)
    assert judge(result.tables, Claim.read(CLAIM | {"between": [1.5, 2]}))[0].verdict == "fails"
    assert judge(result.tables, Claim.read(CLAIM | {"where": "eta < 1e-4"}))[0].verdict == "not tested"


def test_the_claim_fails_if_fewer_runs_arrive_though_the_medians_agree(result):
    tables = result.tables
    (leaping,) = tables.cells.query("eta == 1e-3 and leap > 0").index
    runs = tables.rows.select(["cell", "steps", "status"]).to_pandas()
    runs.loc[runs[runs["cell"] == leaping].nlargest(50, "steps").index, "status"] = "censored"
    trapped = tables.rows.drop_columns("status").append_column("status", [runs["status"]])
    (finding,) = judge(replace(tables, rows=trapped), Claim.read(CLAIM))
    assert finding.measured == result.claims()["measured"].item()
    assert finding.verdict == "fails" and "shares that arrive differ" in finding.cells


def test_tables_say_which_cells_leapt(result):
    page = notebook_view(result.tables)
    assert page.count(">exact<") == 2 and "2 of 4 cells" in page and "(with leaps)" in page
    assert result.fit("eta").set_index("leap")["with_leaps"].to_dict() == {0: False, 0.01: True}


def test_leaps_continue_a_curve_with_hollow_points(result):
    ax = drawn(result, x="eta", where="leap == 0 or eta < 1e-4")
    series, mark = sorted(text.get_text() for text in ax.get_legend().get_texts())
    assert series.startswith("sgd") and mark == "with leaps"
    (hollow,) = (line for line in ax.lines if line.get_markerfacecolor() == "white")
    assert list(hollow.get_xdata()) == [1e-7]


@pytest.mark.parametrize(("where", "title"), [("leap > 0", "with leaps"), ([], "partly with leaps"), ("leap == 0", "")])
def test_other_figures_say_so_in_the_title(result, where, title):
    assert drawn(result, kind="survival", where=where).get_title() == title


def test_exponents_are_the_fitted_slopes(result):
    ax = drawn(result, kind="exponents", x="eta", along="leap")
    assert ax.lines[0].get_ydata() == pytest.approx(result.fit("eta")["slope"].to_numpy())
