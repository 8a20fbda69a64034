import errno
import fcntl
import json
import os
import platform
import shutil
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import assert_same_rows, contents, press_ctrl_c, saddle

import saddlesim as ss
from saddlesim.numerics import NUMERICS
from saddlesim.storage.claim import claimed
from saddlesim.storage.writer import Writer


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
    assert manifest["format"] == 2
    assert manifest["numerics"] == NUMERICS
    assert manifest["scenario"]["optimizer"][1]["beta"] == 0.99  # a default
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["processor"].startswith(platform.machine())


def test_a_folder_with_a_live_run_is_refused(tmp_path):
    with claimed(tmp_path), pytest.raises(ss.InputError, match="in use by another run"):
        saddle(out=tmp_path)


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json", "cells.parquet", "runs.parquet", "earlier"])
def test_a_folder_with_other_files_is_refused_and_left_alone(name, tmp_path):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ss.InputError, match=f"holds other files, such as {name}"):
        saddle(out=tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "{}"}


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    saddle(out=tmp_path)
    manifest = tmp_path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 2', '"format": 3'))
    before = contents(tmp_path)
    with pytest.raises(ss.InputError, match=r"has format 3.*Upgrade"):
        ss.load(tmp_path)
    with pytest.raises(ss.InputError, match=r"has format 3.*Upgrade"):
        saddle(out=tmp_path)
    assert contents(tmp_path) == before


def test_each_run_keeps_its_provenance(tmp_path, monkeypatch):
    saddle(out=tmp_path, runs=8)
    monkeypatch.setattr(ss, "__version__", "99")
    saddle(out=tmp_path)
    saddle(out=tmp_path)
    result = ss.load(tmp_path)
    history = result.manifest["history"]
    assert [run["computed"] for run in history] == [8, 24, 0]
    assert [run["versions"]["saddlesim"] == "99" for run in history] == [False, True, True]
    assert json.loads((tmp_path / "manifest.json").read_text())["history"] == history
    assert history[0]["written"] in result.to_html()
    result.save(tmp_path)
    assert ss.load(tmp_path).manifest["history"] == history


def without_flock(code):
    def flock(descriptor, operation):
        raise OSError(code, os.strerror(code))

    return flock


@pytest.mark.filterwarnings("ignore:.*flock")
def test_a_disk_without_flock_still_keeps_runs_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(fcntl, "flock", without_flock(errno.ENOSYS))
    saddle(out=tmp_path)
    with claimed(tmp_path), pytest.raises(ss.InputError, match="in use by another run"):
        saddle(out=tmp_path)
    assert len(saddle(out=tmp_path, runs=40).runs) == 40


def test_a_disk_that_cannot_lock_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(fcntl, "flock", without_flock(errno.ENOLCK))
    with pytest.raises(ss.InputError, match="a disk that cannot lock files"):
        saddle(out=tmp_path)


def test_a_reader_gets_a_whole_snapshot_whenever_a_writer_comes_between(tmp_path, monkeypatch):
    """Before each read of a file in turn, a run finishes the folder, or gives it another scenario."""
    keys = {"optimizer": ss.RMSProp("eta"), "sweep": {"eta": [0.01, 0.003]}, "trace": {"runs": 2, "points": 3}}
    first, second = saddle(**keys), saddle(**keys, seed=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Writer, "finish", press_ctrl_c)
        saddle(**keys, out=tmp_path / "unmerged")
    read_bytes = Path.read_bytes

    for newer in (first, second):
        for moment in count():
            folder = shutil.copytree(tmp_path / "unmerged", tmp_path / f"{id(newer)}-{moment}")
            reads = count()

            def read_after_the_writer(path, newer=newer, moment=moment, folder=folder, reads=reads):
                if next(reads) == moment:
                    newer.save(folder)
                return read_bytes(path)

            with monkeypatch.context() as patch:
                patch.setattr(Path, "read_bytes", read_after_the_writer)
                loaded = ss.load(folder)
            if not (folder / "runs.parquet").exists():
                break  # the reading was over before that moment
            expected = (first, second)[loaded.manifest["scenario"]["seed"]]
            assert_same_rows(loaded.runs, expected.runs)
            assert loaded.tables.traces == expected.tables.traces
        assert moment >= 5
