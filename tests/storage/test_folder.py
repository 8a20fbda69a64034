import json
import platform
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import assert_same_rows, saddle

import saddlesim as ss
from saddlesim.storage.folder import Folder

FORMAT_1 = Path(__file__).parent / "format-1"


def test_what_is_saved_opens_whole(tmp_path):
    result = saddle(
        [ss.SGD(0.01), ss.RMSProp("eta", eps_inside="inside")],
        sweep={"eta": [0.01], "inside": [True, False]},
        trace=True,
        milestones=ss.ValueBelow(-0.005),
    )
    result.save(tmp_path / "a b")
    loaded = ss.load(tmp_path / "a b")
    assert_same_rows(loaded.runs, result.runs)
    assert_same_rows(pd.read_parquet(tmp_path / "a b" / "runs.parquet"), result.runs)
    pd.testing.assert_frame_equal(loaded.bands(), result.bands())
    np.testing.assert_allclose(pd.read_csv(tmp_path / "a b" / "summary.csv")["median"], result.summary()["median"])
    manifest = json.loads((tmp_path / "a b" / "manifest.json").read_text())
    assert manifest["format"] == 1
    assert manifest["scenario"]["optimizer"][1]["beta"] == 0.99  # a default
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["processor"].startswith(platform.machine())


def test_a_folder_with_a_live_run_is_refused(tmp_path):
    with Folder(tmp_path).claimed(), pytest.raises(ss.InputError, match="in use by another run"):
        saddle(out=tmp_path)


@pytest.mark.parametrize(
    ("name", "message"), [("thesis.tex", "holds other files, such as thesis.tex"), ("manifest.json", "not saddlesim's")]
)
def test_a_folder_with_other_files_is_refused_and_left_alone(name, message, tmp_path):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ss.InputError, match=message):
        saddle(out=tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "{}"}


def test_results_of_format_1_open_whole():
    result = ss.load(FORMAT_1)
    rows = pd.read_parquet(FORMAT_1 / "runs.parquet")
    assert_same_rows(result.runs, rows)
    assert len(rows) == 32
    assert set(rows["status"]) == {"reached", "censored"}
    saved = pd.read_csv(FORMAT_1 / "summary.csv")
    pd.testing.assert_frame_equal(result.summary()[list(saved)], saved, check_dtype=False)
    traces = pd.read_parquet(FORMAT_1 / "traces.parquet")
    np.testing.assert_array_equal(result.paths()[["x1", "x2"]].to_numpy().ravel(), np.concatenate(traces["x"]))
    medians = [np.median(np.stack(runs), axis=0) for _, runs in traces.groupby("cell", sort=False)["f"]]
    np.testing.assert_allclose(result.bands()["median"], np.concatenate(medians))
    assert result.claims()["measured"][0] == saved["median"][2]
    assert result.to_html().count("data:image/png") == 2


def test_a_newer_format_and_a_damaged_file_are_refused(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "copy")
    (folder / "runs.parquet").write_bytes(b"PAR1")
    with pytest.raises(ss.InputError, match=r"runs\.parquet is damaged"):
        ss.load(folder)
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ss.InputError, match=r"has format 2.*Upgrade"):
        ss.load(folder)
    with pytest.raises(ss.InputError, match=r"has format 2.*Upgrade"):
        saddle(out=folder)
