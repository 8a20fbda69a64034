"""A kernel cache that is damaged, or cannot be written."""

import errno
import logging
import sys
from pathlib import Path

import pytest

from saddlesim.compiler.backend import cache, cache_folder

SOURCE = """
from numba import cfunc, njit

@njit("i8(i8)", cache=True)
def double(n):
    return 2 * n

@cfunc("i8(i8)", cache=True)
def triple(n):
    return 3 * n
"""


def compilations():
    """Load the source as a new process would, check its answers, and count the functions that were compiled."""
    module = cache.load.__wrapped__(SOURCE)
    del sys.modules[module.__name__]
    assert (module.double(7), module.triple.ctypes(7)) == (14, 21)
    return len(module.double.stats.cache_misses) + (1 - module.triple.cache_hits)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SADDLESIM_CACHE", str(tmp_path / "cache"))
    cache_folder._note_once.cache_clear()
    return tmp_path / "cache"


def notes(caplog):
    return [text for name, level, text in caplog.record_tuples if name == "saddlesim" and level == logging.WARNING]


def flip_a_bit(contents):
    middle = len(contents) // 2
    return contents[:middle] + bytes([contents[middle] ^ 1]) + contents[middle + 1 :]


@pytest.mark.parametrize("damage", [flip_a_bit, lambda contents: contents[:100], lambda contents: b""])
def test_damaged_files_are_made_again(damage, folder, caplog):
    assert compilations() == 2
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert [compilations(), compilations()] == [2, 0]
    assert next(folder.glob("*.py")).read_text() == SOURCE
    assert not notes(caplog)


def test_one_functions_file_does_not_pass_for_anothers(folder):
    compilations()
    next(folder.glob("*.double.nbc")).replace(next(folder.glob("*.triple.nbc")))
    assert compilations() == 2


def refuse_writes(monkeypatch, code):
    def write_bytes(path, contents):
        path.touch()
        raise OSError(code, "refused")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)


@pytest.mark.parametrize("fault", ["a file in its place", "a full disk", "no home"])
def test_a_cache_that_cannot_be_written_gets_one_note(fault, folder, monkeypatch, caplog):
    monkeypatch.chdir(folder.parent)
    if fault == "a file in its place":
        folder.touch()
    elif fault == "a full disk":
        refuse_writes(monkeypatch, errno.ENOSPC)
    else:
        for variable in ("SADDLESIM_CACHE", "XDG_CACHE_HOME", "HOME"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert [compilations(), compilations()] == [2, 2]
    (note,) = notes(caplog)
    assert "SADDLESIM_CACHE" in note
    assert not [path for path in folder.parent.rglob("*") if path != folder]


def test_a_read_only_cache_is_used_in_silence_until_it_is_damaged(folder, monkeypatch, caplog):
    compilations()
    refuse_writes(monkeypatch, errno.EROFS)
    assert (compilations(), len(notes(caplog))) == (0, 0)
    next(folder.glob("*.double.nbc")).write_text("damaged")
    assert (compilations(), len(notes(caplog))) == (1, 1)
