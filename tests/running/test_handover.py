"""After a run, a folder answers the scenario that was asked, and nothing was deleted."""

import numpy as np
import pandas as pd
import pytest
from support import assert_same_result, assert_same_rows, command, contents, press_ctrl_c, saddle

import saddlesim as ss
from saddlesim.engine import identity
from saddlesim.running.journal import Journal

CLAIM = {"kind": "slope", "x": "eta", "where": "eta > 0.007", "text": "Linear", "predicted": -1, "between": [-2, 0]}


def with_data(value):
    return {"landscape": ss.SoftmaxRegression(([[1], [value]], [0, 1])), "noise": [], "stop": None, "max_steps": 2}


def mine(factor):
    class Mine(ss.Optimizer):
        def direction(self, g, here):
            return factor * g

    return Mine(0.01)


def swept(*etas):
    return {"optimizer": ss.RMSProp("eta"), "sweep": {"eta": list(etas)}}


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ({}, {"optimizer": ss.RMSProp(0.003, eps=1e-6)}, "optimizer.eps was 1e-08 and is now 1e-06"),
        ({}, {"seed": 1}, "seed was 0 and is now 1"),
        ({}, {"noise": ss.Gaussian([1, 0.2])}, "noise.std was [1.0, 0.1]"),
        ({}, {"runs": 8}, "runs was 32 and is now 8"),
        ({}, {"max_steps": 1500}, "max_steps was 100,000 and is now 1,500"),
        ({"max_steps": 1500}, {}, "max_steps was 1,500 and is now 100,000"),
        ({}, {"optimizer": ss.SGD(0.01)}, "rmsprop is no longer asked for"),
        ({}, {"start": [0, 1e-3]}, "start was"),
        ({"trace": True}, {}, "the trace has changed"),
        ({"trace": True}, {"trace": {"paths": 1}}, "the trace has changed"),
        ({"trace": True}, {"trace": {"points": 7}}, "the trace has changed"),
        ({"optimizer": mine(1)}, {"optimizer": mine(2)}, "the code or the data of a component"),
        (with_data(2), with_data(3), "landscape.data was"),
    ],
    ids=str,
)
def test_what_is_displaced_is_kept_and_taken_back(before, after, reason, tmp_path, notes, steps_computed):
    first = saddle(**before, out=tmp_path)
    assert_same_result(saddle(**after, out=tmp_path), saddle(**after))
    assert_same_result(ss.load(tmp_path), saddle(**after))
    assert_same_result(ss.load(tmp_path / "earlier" / "1"), first)
    assert (tmp_path / "traces.parquet").exists() == ("trace" in after)
    (line,) = notes()
    assert f"moved 1 cell to {tmp_path / 'earlier' / '1'}: " in line and reason in line

    steps_computed()
    assert_same_result(saddle(**before, out=tmp_path), first)
    assert steps_computed() == 0


def test_only_the_cells_that_are_dropped_move(tmp_path, steps_computed):
    first = saddle(**swept(0.01, 0.005), out=tmp_path).runs
    steps_computed()
    second = saddle(**swept(0.02, 0.01), out=tmp_path).runs
    assert steps_computed() == second["steps"][:32].sum()
    assert_same_rows(ss.load(tmp_path / "earlier" / "1").runs, first[32:])


def test_going_to_and_fro_keeps_one_copy_of_each(tmp_path, notes):
    for eta in (0.01, 0.02, 0.01, 0.02, 0.01):
        saddle(ss.RMSProp(eta), out=tmp_path)
    assert sorted(path.name for path in (tmp_path / "earlier").iterdir()) == ["1", "2"]
    said = [line.split(": ")[1].replace(str(tmp_path), "out") for line in notes()]
    assert said[:3] == [
        "moved 1 cell to out/earlier/1",
        "took 32 runs back from out/earlier/1",
        "moved 1 cell to out/earlier/2",
    ]
    assert said[-2:] == ["took 32 runs back from out/earlier/1", "dropped 1 cell already kept in out/earlier/2"]


def test_earlier_results_may_be_renamed_but_not_run_into(tmp_path, steps_computed):
    saddle(out=tmp_path)
    saddle(out=tmp_path, seed=1)
    with pytest.raises(ss.InputError, match="for earlier results, which never change"):
        saddle(out=tmp_path / "earlier" / "1")
    (tmp_path / "earlier" / "1").rename(tmp_path / "earlier" / "seed 0")
    steps_computed()
    saddle(out=tmp_path)
    assert steps_computed() == 0


def test_new_names_cost_nothing(tmp_path, notes, steps_computed):
    def named(method, variable, first, second):
        return {
            "optimizer": ss.RMSProp(variable, label=method),
            "sweep": {variable: [0.01, 0.003]},
            "measures": [ss.MeanSquaredGradient(label=first), ss.TailF(label=second)],
            "milestones": ss.ValueBelow(-0.005, label=method),
            "trace": {"runs": 2},
            "max_steps": 1000,
        }

    saddle(**named("a", "eta", "one", "two"), out=tmp_path)
    renamed = named("b", "rate", "two", "one")
    steps_computed()
    result = saddle(**renamed, out=tmp_path)
    assert steps_computed() == 0
    assert_same_result(result, saddle(**renamed))
    assert_same_result(ss.load(tmp_path), result)
    assert_same_rows(pd.read_parquet(tmp_path / "runs.parquet"), result.runs)
    assert not (tmp_path / "earlier").exists() and not notes()


def test_two_cells_of_one_identity_are_both_served(tmp_path, steps_computed):
    saddle(out=tmp_path)
    twins = [ss.RMSProp(0.003, label="a"), ss.RMSProp(0.003, label="b")]
    steps_computed()
    result = saddle(twins, out=tmp_path)
    assert steps_computed() == 0
    assert_same_result(result, saddle(twins))


def test_other_numerics_are_never_mixed(tmp_path, notes, monkeypatch):
    saddle(out=tmp_path, runs=8)
    monkeypatch.setattr(identity, "NUMERICS", 0)
    monkeypatch.setattr("saddlesim.storage.manifest.NUMERICS", 0)
    assert saddle(out=tmp_path).manifest["history"][-1]["computed"] == 32
    assert "gives other bits" in notes()[0]


def test_checkpoints_are_kept_and_taken_back(tmp_path, monkeypatch, notes):
    def steps_in(folder):
        return pd.concat(map(pd.read_parquet, folder.glob("progress/*")))["steps"]

    def interrupted():
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Journal, "note", press_ctrl_c)
            saddle(stop=None, max_steps=1e12, out=tmp_path, threads=1)

    interrupted()
    first = steps_in(tmp_path)
    saddle(out=tmp_path)
    assert "the same command goes on" in notes()[0]
    assert steps_in(tmp_path / "earlier" / "1").tolist() == first.tolist()
    assert "still lack runs" in repr(ss.load(tmp_path / "earlier" / "1"))

    monkeypatch.setattr("saddlesim.running.execution._compute", press_ctrl_c)
    interrupted()
    assert steps_in(tmp_path).tolist() == first.tolist()


def test_saving_follows_the_same_rule(tmp_path):
    first, second = saddle(), saddle(seed=1, trace=True)
    first.save(tmp_path)
    second.save(tmp_path)
    assert_same_result(ss.load(tmp_path), second)
    assert ss.load(tmp_path).tables.contours == second.tables.contours
    assert_same_result(ss.load(tmp_path / "earlier" / "1"), first)


def test_no_stale_file_poses_as_current(scenario, tmp_path):
    out, made = tmp_path / "out", {"scaling.pdf", "report.html", "summary.md", "summary.tex"}

    def run(*settings):
        done = command("run", scenario, "--out", out, *settings)
        assert done.returncode == 0
        return done.stderr.splitlines()

    run()
    ss.load(out).save_figures(out, "pdf")
    for name in (made - {"scaling.pdf"}) | {"draft.pdf"}:
        (out / name).write_text("old")
    assert run() == [] and made < set(contents(out))

    (line,) = run("--set", "runs=40")
    assert "outdated" in line and made < set(contents(out / "outdated" / "1")) and not made & set(contents(out))

    old_figure = (out / "scaling.png").read_bytes()
    (line,) = run("--set", "seed=1")
    assert (out / "earlier" / "1" / "scaling.png").read_bytes() == old_figure != (out / "scaling.png").read_bytes()
    assert (out / "draft.pdf").exists()  # the user's own


def test_displaced_cells_have_a_report_though_the_figures_name_others(tmp_path):
    keys = {"figures": {"where": "eta > 0.007"}, "claims": CLAIM}
    saddle(**swept(0.02, 0.01, 0.005), **keys, out=tmp_path)
    saddle(**swept(0.02, 0.01), **keys, out=tmp_path)
    earlier = ss.load(tmp_path / "earlier" / "1")
    assert earlier.claims()["verdict"].tolist() == ["not tested"]
    assert np.isfinite(earlier.summary()["median"]).all() and "data:image/png" in earlier.to_html()
