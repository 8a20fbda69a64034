"""What the commands print. They are called in this process, which is far quicker."""

import os
import shutil
import tomllib

import pytest
from PIL import Image
from rich.cells import cell_len
from support import ROOT, SMALL, contents, saddle
from typer.testing import CliRunner

import saddlesim as ss
from saddlesim.cli.commands import app
from saddlesim.cli.listing import toml_lines
from saddlesim.present.terminal import wrapping
from saddlesim.scenario.catalogue import built_ins, shipped
from saddlesim.scenario.grid import expand
from saddlesim.scenario.schema import Scenario

LONG = "RMSProp with a burn-in, and a large step of τ in every τ⁻³ steps, as the theorem has it 中文"


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(*arguments):
    text = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout
    assert max(map(cell_len, text.splitlines())) <= 80
    return text


def in_one_line(text):
    return " ".join(text.split())


def test_a_new_scenario_runs_and_show_prints_it_again():
    assert "saddlesim run study.toml" in printed("new", "study")
    said = printed("run", "study.toml")
    assert said.count("holds  ") == 2 and "Slope of median steps against eta" in said
    assert said.startswith(printed("show", "results/study"))


def test_new_overwrites_nothing_and_copies_a_shipped_scenario(tmp_path):
    printed("new", "deep/mine.toml", "--from", "Eps-Floor")
    for name in ("deep/mine.toml", "deep"):
        with pytest.raises(ss.InputError, match="exists already"):
            printed("new", name)
    assert contents(tmp_path) == {"deep/mine.toml": shipped()["eps_floor"].read_bytes()}


def test_new_adds_toml_to_a_name_with_a_dot(tmp_path):
    assert "saddlesim run eta0.1.toml" in printed("new", "eta0.1")
    assert list(contents(tmp_path)) == ["eta0.1.toml"]


def test_quick_results_go_beside_the_full_ones(scenario, tmp_path):
    ss.run(scenario, "results/small")
    before = contents(tmp_path / "results" / "small")
    printed("run", scenario, "--quick")
    assert contents(tmp_path / "results" / "small") == before
    assert len(ss.load("results/small-quick").runs) == 2 * 16


def test_plot_takes_a_size_and_a_style_file_counts_from_the_scenarios_folder(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/red.mplstyle").write_text("figure.facecolor: red\n")
    (tmp_path / "paper/a.toml").write_text(SMALL + '[[figure]]\nstyle = "red.mplstyle"\n')
    ss.run("paper/a.toml", "out")
    printed("plot", "out", "--size", "3x2", "--legend", "false")
    with Image.open("out/scaling.png") as image:
        assert (image.size, image.getpixel((0, 0))[:3]) == ((900, 600), (255, 0, 0))
    with pytest.raises(ss.InputError, match="width and height"):
        printed("plot", "out", "--size", "3xwide")


def test_show_opens_format_1_and_changes_nothing(tmp_path):
    shutil.copytree(next((ROOT / "tests/storage/format-1").rglob("manifest.json")).parent, "old")
    before = contents(tmp_path)
    said = printed("show", "old")
    assert all(entry in said for entry in ss.load("old").table().iloc[:, -1])
    assert contents(tmp_path) == before


def test_show_says_what_an_unfinished_folder_lacks():
    tables = saddle(ss.RMSProp("eta"), sweep={"eta": [0.01, 0.005, 0.003]}).tables
    for rows, lacking in ((tables.rows.slice(0, 70), 1), (None, 3)):
        ss.Result(type(tables)(tables.manifest, tables.cells, rows)).save(f"lacking {lacking}")
        assert f"{lacking} of 3 cells still lack runs" in printed("show", f"lacking {lacking}")


def test_long_labels_and_claims_fit_and_a_missed_level_is_explained():
    at_level = {"over": "eta", "equal": "steps", "at": 2}
    claim = {"text": LONG * 2, "predicted": LONG, "between": [0, 1], **at_level}
    optimizers = [ss.RMSProp("eta", label=LONG), ss.RMSProp("eta / 2", label="b")]
    result = saddle(optimizers, sweep={"eta": [0.01, 0.005]}, claims=claim, title=LONG, out="out")
    medians = result.runs.query("optimizer == 'b'").groupby("eta")["steps"].median()
    reason = f"steps never equals 2: it spans {medians.min():,.0f} to {medians.max():,.0f}; widen the sweep of eta"
    shown = in_one_line(printed("show", "out"))
    assert reason in shown and all(median in shown for median in result.table()["median steps"])
    assert reason in in_one_line(printed("compare", "out", LONG, "b", "--over", "eta", "--equal", "steps", "--at", 2))
    assert reason in result.best(**at_level)["reason"][1]
    assert max(map(cell_len, repr(result).splitlines())) <= 80


def test_a_terminal_is_used_at_its_own_width(monkeypatch):
    monkeypatch.setattr(shutil, "get_terminal_size", lambda: os.terminal_size((132, 24)))
    for is_terminal, width in ((True, 132), (False, 80)):
        monkeypatch.setattr("sys.stdout.isatty", lambda is_terminal=is_terminal: is_terminal)
        assert wrapping.terminal_width() == width


def test_list_describes_every_component_with_a_table_that_can_be_read():
    for kind, components in built_ins().items():
        of_kind = printed("list", kind)
        for name, component in components.items():
            said = in_one_line(printed("list", name))
            assert f"  {name}: " in of_kind
            assert in_one_line(component.__doc__.splitlines()[0]) in said
            assert all(in_one_line(parameter.doc) in said for parameter in component.parameters.values())
            table = tomllib.loads("\n".join(toml_lines(component)))
            assert expand(Scenario.read({"landscape": "staib", "optimizer": "adam", "noise": "gaussian", **table}))
    assert "beta = 0.99 (optax: 0.9); in [0, 1)" in printed("list", "RMSProp")


def test_list_describes_scenarios_and_suggests_names():
    for name in shipped():
        assert f"saddlesim run {name}" in printed("list", name)
    assert "(landscape;" in printed("list", "octopus")
    with pytest.raises(ss.InputError, match="did you mean 'rmsprop'"):
        printed("list", "rmsprp")


def test_explain_sums_up_a_sweep_and_counts_its_remarks(scenario):
    etas = [number / 100 for number in range(1, 300, 2)]
    text = SMALL.replace("[0.01, 0.003]", str(etas)).replace('"rmsprop"', '"sgd"').replace("beta =", "# beta =")
    scenario.write_text(text, encoding="utf-8")
    said = printed("explain", scenario)
    unstable = sum(eta > 2 for eta in etas)  # the largest curvature is 1
    assert len(said.splitlines()) <= 30
    assert "sweep: eta takes 150 values from 0.01 to 2.99" in said
    assert f"In {unstable} cells, such as staib, gaussian, RMSProp, eta = 2.01: The step is unstable" in in_one_line(
        said
    )
    assert printed("explain", scenario, "--all").count("The step is unstable") == unstable


def test_critical_keeps_long_coordinates_whole(scenario):
    scenario.write_text('optimizer = "sgd"\n[landscape]\nname = "formula"\nf = "sum((x[i] - i / 7)^2)"\nd = 6\n')
    said = printed("critical", scenario, "--radius", 5, "--tries", 5)
    assert all(f"{i / 7:.12g}" in said for i in range(1, 7))
