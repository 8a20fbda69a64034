"""The manifest: what was run, when, and with which versions."""

import platform
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, TypedDict

import saddlesim

FORMAT = 1
_PACKAGES = ("numpy", "scipy", "numba", "llvmlite", "pandas", "pyarrow")


class Manifest(TypedDict):
    """What `manifest.json` holds."""

    format: int
    written: str
    versions: dict[str, str]
    processor: str
    scenario: dict[str, Any]  # as JSON, with the keys of a scenario file and all their defaults


def new_manifest(scenario: dict[str, Any]) -> Manifest:
    """The manifest of a scenario that is being run here and now."""
    # This loads LLVM, which reading saved results does not need.
    from saddlesim.lanes.processor import description

    versions = {"saddlesim": saddlesim.__version__, "python": platform.python_version()}
    for package in _PACKAGES:
        versions[package] = version(package)
    return Manifest(
        format=FORMAT,
        written=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=versions,
        processor=description(),
        scenario=scenario,
    )
