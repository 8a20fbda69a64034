import os
import pty
import subprocess
import sys

import pytest
from support import command, saddle

import saddlesim as ss
from saddlesim.scenario.catalogue import built_ins, shipped


def test_run_prints_and_saves_the_medians_and_plot_draws_them_again(scenario, tmp_path):
    done = command("run", scenario, cwd=tmp_path)
    out = tmp_path / "results" / "small"
    assert done.returncode == 0 and done.stderr == ""
    for median in ss.load(out).table()["median steps"]:
        assert median in done.stdout
    assert {"runs.parquet", "summary.csv", "manifest.json", "scaling.png"} <= {path.name for path in out.iterdir()}
    assert command("plot", out, "--format", "pdf").stdout.strip() == str(out / "scaling.pdf")
    assert (out / "scaling.pdf").read_bytes().startswith(b"%PDF")


def test_compare_prints_the_baselines_median_over_the_optimizers(tmp_path):
    result = saddle([ss.RMSProp(0.003), ss.SGD(0.01)], out=tmp_path)
    medians = result.runs.groupby("optimizer")["steps"].median()
    assert f" {medians['sgd'] / medians['rmsprop']:.3g} [" in command("compare", tmp_path, "rmsprop", "sgd").stdout


def test_reproduce_ends_with_the_claims(tmp_path):
    done = command("reproduce", "eps_floor", "--quick", "--out", tmp_path, "--figures", tmp_path / "figures")
    assert "predicted" in done.stdout and done.stdout.strip().endswith("holds: 2")
    assert (tmp_path / "figures" / "eps_floor.png").exists()


def test_list_shows_every_component_and_scenario():
    said = command("list").stdout
    for name in [*(name for components in built_ins().values() for name in components), *shipped()]:
        assert f"\n  {name}: " in said
    assert "eps = 1e-08" in said and max(map(len, said.splitlines())) <= 80


def test_explain_gives_the_size_and_the_theory(scenario):
    said = command("explain", scenario).stdout
    assert "cells: 2; runs: 64" in said and "Gamma = 2, nu = 1" in said


def test_critical_gives_coordinates_in_full(scenario):
    # Along x2, f is -0.05 x2^2 + x2^10, which is least where x2^8 = 0.01.
    assert f"[0, {0.01 ** (1 / 8):.12g}]" in command("critical", scenario).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "sadle"], "did you mean 'saddle'"),
        (["run", "missing.toml"], "no such file"),
        (["plot", "."], "holds no results"),
        (
            ["run", "small.toml", "--set", "optimizer.lr=1"],
            "small.toml: optimizer 1: rmsprop: unknown key 'lr'; did you mean 'eta'?",
        ),
        (["run", "small.toml", "--threads", "0"], "threads"),
        (["reproduce", "tua"], "did you mean 'tau'"),
        (["run", "small.toml", "--out", "small.toml"], "is a file"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, message, scenario):
    done = command(*arguments, cwd=scenario.parent)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and message in done.stderr


def test_a_terminal_shows_progress_with_the_time_left(scenario, tmp_path):
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "saddlesim", "run", scenario, "--out", tmp_path / "out"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with (
        subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=theirs, env=environment),
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):  # how a terminal ends
            while True:
                shown += screen.read(4096)
    assert b"64 of 64 runs" in shown and b"left" in shown


def test_help_imports_nothing_heavy():
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "saddlesim", "--help"], capture_output=True, text=True, check=True
    ).stderr
    assert "typer" in imported and not any(name in imported for name in ("numpy", "numba", "pandas", "matplotlib"))
