import os
import shutil
import tempfile

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "agg"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Every test run compiles from an empty cache, which its workers and subprocesses share."""
    if not hasattr(config, "workerinput") and "SADDLESIM_CACHE" not in os.environ:
        os.environ["SADDLESIM_CACHE"] = folder = tempfile.mkdtemp(prefix="saddlesim-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture
def scenario(tmp_path):
    from support import SMALL

    path = tmp_path / "small.toml"
    path.write_text(SMALL, encoding="utf-8")
    return path


@pytest.fixture
def notes(caplog):
    """A function that gives the notes that the user has been told since it was last called."""

    def since_last_call():
        lines = [record.getMessage() for record in caplog.records if record.name == "saddlesim"]
        caplog.clear()
        return lines

    return since_last_call


def pytest_make_parametrize_id(val):
    return repr(val) if hasattr(val, "given") else None
