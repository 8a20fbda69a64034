"""The manifest: what was run, when, and with which versions."""

import platform
from datetime import UTC, datetime
from functools import cache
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


@cache
def _package_versions() -> dict[str, str]:
    return {package: version(package) for package in _PACKAGES}


def new_manifest(scenario: dict[str, Any]) -> Manifest:
    """The manifest of a scenario that is being run here and now."""
    # This loads LLVM, which reading saved results does not need.
    from saddlesim.lanes.processor import description

    return Manifest(
        format=FORMAT,
        written=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"saddlesim": saddlesim.__version__, "python": platform.python_version(), **_package_versions()},
        processor=description(),
        scenario=scenario,
    )
