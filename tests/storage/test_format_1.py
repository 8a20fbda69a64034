"""Folders that commit daa648d wrote. `interrupted` was stopped after its sweep and its max_steps had been raised,
and `interrupted-as-loaded` holds the tables that that version made of it.
"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import assert_same_rows, command, contents, saddle

import saddlesim as ss

FORMAT_1 = Path(__file__).parent / "format-1"
BOTH = pytest.mark.parametrize("name", ["finished", "interrupted"])


def assert_same_table(ours, theirs):
    """But for the intervals of means, whose method has changed."""
    names = [name for name in theirs if not name.endswith(("mean_low", "mean_high"))]
    pd.testing.assert_frame_equal(ours[names], theirs[names], check_dtype=False)


def test_a_finished_folder_opens_whole():
    folder = FORMAT_1 / "finished"
    result = ss.load(folder)
    rows = pd.read_parquet(folder / "runs.parquet")
    assert_same_rows(result.runs, rows)
    assert len(rows) == 32
    assert set(rows["status"]) == {"reached", "censored"}
    saved = pd.read_csv(folder / "summary.csv")
    assert_same_table(result.summary(), saved)
    traces = pd.read_parquet(folder / "traces.parquet")
    np.testing.assert_array_equal(result.paths()[["x1", "x2"]].to_numpy().ravel(), np.concatenate(traces["x"]))
    medians = [np.median(np.stack(runs), axis=0) for _, runs in traces.groupby("cell", sort=False)["f"]]
    np.testing.assert_allclose(result.bands()["median"], np.concatenate(medians))
    assert result.claims()["measured"][0] == saved["median"][2]
    assert (result.manifest["format"], result.manifest["numerics"]) == (1, 1)


def test_an_interrupted_folder_opens_whole():
    result = ss.load(FORMAT_1 / "interrupted")
    expected = {path.stem: pd.read_parquet(path) for path in (FORMAT_1 / "interrupted-as-loaded").iterdir()}
    assert_same_rows(result.runs, expected["runs"])
    for name in ("summary", "bands", "paths"):
        assert_same_table(getattr(result, name)(), expected[name])
    assert "4 of 6 cells still lack runs" in repr(result)


@BOTH
def test_its_figures_and_its_report_change_none_of_its_files(name, tmp_path):
    folder = shutil.copytree(FORMAT_1 / name, tmp_path / name)
    assert command("report", folder).returncode == 0
    assert (folder / "report.html").read_text("utf-8").count("data:image/png") == 2
    assert contents(FORMAT_1 / name).items() <= contents(folder).items()


@BOTH
def test_a_run_sets_it_aside_byte_for_byte(name, tmp_path, notes):
    folder = shutil.copytree(FORMAT_1 / name, tmp_path / name)
    (folder / "summary.tex").write_text("old")
    before = contents(folder)
    assert_same_rows(saddle(out=folder).runs, saddle().runs)
    assert contents(folder / "earlier" / "1") == before
    assert_same_rows(ss.load(folder / "earlier" / "1").runs, ss.load(FORMAT_1 / name).runs)
    assert set(contents(folder)) - {f"earlier/1/{file}" for file in before} == {
        "manifest.json",
        "cells.parquet",
        "runs.parquet",
        "summary.csv",
    }
    (line,) = notes()
    assert "format 1" in line and str(folder / "earlier" / "1") in line


@BOTH
def test_it_can_be_saved_in_the_present_format(name, tmp_path):
    old = ss.load(FORMAT_1 / name)
    old.save(tmp_path)
    new = ss.load(tmp_path)
    assert_same_rows(new.runs, old.runs)
    pd.testing.assert_frame_equal(new.bands(), old.bands())
    assert (new.manifest["format"], new.manifest["numerics"]) == (2, 1)


def test_a_truncated_file_is_refused(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "finished", tmp_path / "copy")
    (folder / "runs.parquet").write_bytes(b"PAR1")
    with pytest.raises(ss.InputError, match=r"runs\.parquet is damaged"):
        ss.load(folder)
