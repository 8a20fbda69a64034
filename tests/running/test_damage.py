"""Damage is noticed, and the same command recovers from it and deletes nothing."""

import shutil

import numpy as np
import pytest
from support import assert_same_result, assert_same_rows, contents, saddle

import saddlesim as ss

STUDY = {"optimizer": ss.RMSProp("eta"), "sweep": {"eta": [0.01, 0.003]}, "max_steps": 1500, "trace": {"runs": 2}}
TABLES = ["cells.parquet", "runs.parquet", "traces.parquet", "contours.parquet"]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return folder, saddle(**STUDY, out=folder)


@pytest.fixture
def folder(sound, tmp_path):
    return shutil.copytree(sound[0], tmp_path / "copy")


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 4]) + data[position + 1 :]


def positions_in(data):
    """All over the file, and closely in its footer and its seal."""
    seal = data.rindex(b"saddlesim-sha256")
    return [*np.linspace(0, len(data) - 1, 25, dtype=int), *range(seal, seal + 81, 8), *range(len(data) - 9, len(data))]


@pytest.mark.parametrize("name", TABLES)
def test_any_flipped_bit_in_a_table_is_noticed(name, folder):
    data = (folder / name).read_bytes()
    for position in positions_in(data):
        (folder / name).write_bytes(flipped(data, position))
        with pytest.raises(ss.InputError, match=f"{name} is damaged") as error:
            ss.load(folder)
    assert "delete" not in str(error.value)


def test_a_damaged_manifest_is_noticed_and_costs_nothing(folder, sound, notes):
    data = (folder / "manifest.json").read_bytes()
    for damaged in (data[:100], b"", flipped(data, data.index(b"1500"))):
        (folder / "manifest.json").write_bytes(damaged)
        assert ss.load(folder).manifest == sound[1].manifest
        assert "manifest.json is damaged" in notes()[0]


@pytest.mark.parametrize("name", [*TABLES, "manifest.json"])
@pytest.mark.parametrize("harm", ["truncated", "deleted"])
def test_the_same_command_recovers(name, harm, folder, sound, steps_computed):
    remains = (folder / name).read_bytes()[:200]
    if harm == "deleted":
        (folder / name).unlink()
    else:
        (folder / name).write_bytes(remains)
    saddle(**STUDY, out=folder)
    assert steps_computed() == 0 or name in ("runs.parquet", "traces.parquet")
    result = ss.load(folder)
    assert_same_result(result, sound[1])
    assert len(result.manifest["history"]) == 2
    assert contents(folder).get(f"damaged/1/{name}") == (remains if harm == "truncated" else None)


def test_a_damaged_state_is_not_continued(folder):
    for path in folder.glob("progress/*"):
        path.write_bytes(flipped(path.read_bytes(), 300))
    longer = STUDY | {"max_steps": 2500}
    assert_same_rows(saddle(**longer, out=folder).runs, saddle(**longer).runs)
    assert list(folder.glob("damaged/1/progress/states-*"))


def test_a_spare_copy_of_the_cells_saves_their_rows(folder, sound, steps_computed):
    (folder / "cells.parquet").unlink()
    wider = saddle(**STUDY, runs=40, out=folder).runs
    assert steps_computed() == wider["steps"].sum() - sound[1].runs["steps"].sum()
    assert not (folder / "damaged").exists()


@pytest.mark.parametrize("name", ["runs.parquet", "traces.parquet"])
def test_a_missing_table_is_named(name, folder, notes):
    (folder / name).unlink()
    ss.load(folder)
    assert f"{name} is missing" in notes()[0]


def test_rows_without_any_cells_are_kept_and_never_mislabelled(folder):
    for path in folder.glob("*cells*"):
        path.unlink()
    before = contents(folder)
    other = STUDY | {"optimizer": ss.RMSProp("eta", eps=1e-3)}
    assert_same_rows(saddle(**other, out=folder).runs, saddle(**other).runs)
    del before["summary.csv"]
    assert contents(folder / "damaged" / "1") == before


def test_rows_from_another_folder_are_not_taken_for_its_own(folder, sound, tmp_path):
    saddle(**STUDY, seed=1, out=tmp_path / "other")
    shutil.copy(tmp_path / "other" / "runs.parquet", folder)
    assert len(ss.load(folder).runs) == 0
    assert_same_rows(saddle(**STUDY, out=folder).runs, sound[1].runs)
    assert (folder / "damaged" / "1" / "runs.parquet").exists()


def test_nothing_is_taken_back_from_a_damaged_folder(folder, sound, notes):
    saddle(out=folder)
    path = folder / "earlier" / "1" / "runs.parquet"
    path.write_bytes(flipped(path.read_bytes(), 300))
    assert_same_rows(saddle(**STUDY, out=folder).runs, sound[1].runs)
    assert any(f"{path} is damaged" in line for line in notes())
