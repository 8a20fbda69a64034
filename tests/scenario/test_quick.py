import pytest
from support import SMALL

import saddlesim as ss
from saddlesim.scenario.grid import expand
from saddlesim.scenario.quick import quick_variant
from saddlesim.scenario.reading import read
from saddlesim.scenario.schema import Scenario

CLAIM = '\n[[claim]]\ntext = "a"\npredicted = 1\nbetween = [0, 1]\n'
MANY = "{ from = 0.01, to = 0.0001, points = 300 }"


@pytest.fixture
def quick(tmp_path):
    def grid(text, changes=None):
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        return expand(read(tmp_path / "a.toml", changes, quick=True))

    return grid


def test_a_small_scenario_only_loses_runs(quick, notes):
    grid = quick(SMALL + CLAIM)
    assert [(entry.runs, entry.cell.max_steps) for entry in grid.entries] == [(16, 1e5)] * 2
    assert len(grid.scenario.claim) == 1
    assert notes() == ["saddlesim: quick: at most 16 runs in each cell"]


def test_a_large_one_is_thinned_and_cut_and_loses_its_claims(quick, notes):
    grid = quick(SMALL.replace("[0.01, 0.003]", MANY).replace("1e5", '"1e6 / eta"') + CLAIM)
    etas = grid.sweep["eta"]
    assert (len(etas), etas[0], etas[-1]) == (38, 0.01, 0.0001)
    assert 1e9 < sum(entry.runs * entry.cell.max_steps * entry.cell.d for entry in grid.entries) <= 2e9
    assert grid.scenario.claim == []
    assert [note.removeprefix("saddlesim: quick: ") for note in notes()[1:]] == [
        "38 of the 300 values of eta",
        "at most 1,000,000 steps in each run",
        "the claims are left out",
    ]


def test_nothing_is_raised(quick, notes):
    assert quick(SMALL.replace("runs = 32", "runs = 4")).entries[0].runs == 4
    assert "small already" in notes()[0]


def test_what_the_user_sets_is_kept(quick):
    grid = quick(SMALL, {"runs": 100, "max_steps": 1e12, "eta": {"from": 0.01, "to": 0.001, "points": 70}})
    assert [(entry.runs, entry.cell.max_steps) for entry in grid.entries] == [(100, 1e12)] * 70


def test_cells_that_leap_keep_their_budget(quick):
    grid = quick(SMALL.replace("1e5", "1e12"), {"leap": "0.01 if eta < 0.005 else 0"})
    assert [entry.cell.max_steps for entry in grid.entries] == [6e7, 1e12]


def test_a_sweep_stays_whole_if_where_would_leave_none_of_its_thinned_points(quick):
    grid = quick(SMALL.replace("[0.01, 0.003]", MANY), {"where": "0.0099 < eta < 0.01"})
    assert len(grid.entries) == 3


def test_a_table_of_its_own_takes_the_place_of_the_rule(quick, notes):
    assert quick(SMALL + "\n[quick]\nmax_steps = 10\n").entries[0].runs == 32
    assert notes() == []
    with pytest.raises(ss.InputError, match="must be a table"):
        quick("quick = 3\n" + SMALL)


def test_only_a_batch_of_samples_shortens_the_budget():
    class Shifted(ss.Landscape):
        sampled = True
        batch: float = 1e6  # a shift, and no number of samples

        def value(self, x):
            return x @ x

        def draw(self, t, random):
            return self.batch * random.random()

        def batch_value(self, x, batch):
            return x @ x + batch

    def budget(landscape):
        scenario = Scenario.read({"landscape": landscape, "optimizer": ss.SGD(), "runs": 10, "max_steps": 1e7})
        return quick_variant(scenario, fixed=[])[0].max_steps

    assert budget(Shifted()) == 1e7
    assert budget(ss.PhaseRetrieval(d=2, batch=100)) == 1e6
