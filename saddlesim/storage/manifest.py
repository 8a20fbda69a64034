"""The manifest: what was run, when, and with which versions."""

import json
import platform
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import saddlesim
from saddlesim.errors import InputError
from saddlesim.files import replacing
from saddlesim.numerics import NUMERICS
from saddlesim.storage.seals import BLANK_SEAL, is_intact, seal
lazy from saddlesim.lanes.processor import description

FORMAT = 2
_PACKAGES = ("numpy", "scipy", "numba", "llvmlite", "pandas", "pyarrow")
_SEAL_KEY = "seal"


class Provenance(TypedDict):
    """Of one run of the command, or one call from Python."""

    written: str
    numerics: int
    versions: dict[str, str]
    processor: str  # of the machines that did the work
    computed: int | None  # how many runs it finished; None if it was killed, or is still under way


class Manifest(TypedDict):
    """What `manifest.json` holds. The keys that `Provenance` also has are those of the latest run."""

    format: int
    written: str
    numerics: int
    versions: dict[str, str]
    processor: str
    history: list[Provenance]  # of every run into the folder, the latest last
    scenario: dict[str, Any]  # as JSON, with the keys of a scenario file and all their defaults
    # Folders that older versions wrote lack these two.
    given: NotRequired[str]  # the scenario in TOML, without the defaults
    own_classes: NotRequired[dict[str, str]]  # the docstrings of the user's components, by keys like "optimizer.LABEL"


@cache
def _package_versions() -> dict[str, str]:
    return {package: version(package) for package in _PACKAGES}


def new_manifest(scenario: dict[str, Any]) -> Manifest:
    """The manifest of a scenario that is being run here and now."""
    now = Provenance(
        written=datetime.now(UTC).isoformat(timespec="milliseconds"),
        numerics=NUMERICS,
        versions={"saddlesim": saddlesim.__version__, "python": platform.python_version(), **_package_versions()},
        processor=description(),
        computed=None,
    )
    return Manifest(
        format=FORMAT,
        written=now["written"],
        numerics=NUMERICS,
        versions=now["versions"],
        processor=now["processor"],
        history=[now],
        scenario=scenario,
    )


def record_work(manifest: Manifest, processors: Collection[str], computed: int | None) -> None:
    """Note where the latest run has worked so far, and how many runs it finished if it is over."""
    latest = manifest["history"][-1]
    latest["computed"] = computed
    if processors:
        manifest["processor"] = latest["processor"] = "; ".join(sorted(processors))


def continuing(manifest: Manifest, history: list[Provenance]) -> Manifest:
    """A manifest whose history goes on from a folder's, in the present format."""
    continued = manifest.copy()
    continued["format"] = FORMAT
    continued["history"] = [run for run in history if run not in manifest["history"]] + manifest["history"]
    return continued


def write_manifest(path: Path, manifest: Manifest) -> None:
    with replacing(path) as draft:
        text = json.dumps({**manifest, _SEAL_KEY: BLANK_SEAL}, indent=2, ensure_ascii=False)
        draft.write_text(text + "\n", encoding="utf-8")
        seal(draft)


def read_manifest(path: Path) -> Manifest | None:
    """None if it is missing, damaged or not saddlesim's. A newer format is refused."""
    try:
        contents = path.read_bytes()
        manifest = json.loads(contents)
        its_format, its_version = int(manifest["format"]), manifest["versions"]["saddlesim"]
    except FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError:
        return None
    if its_format > FORMAT:
        raise InputError(
            f"{path.parent} has format {its_format}, from saddlesim {its_version}; "
            f"this one reads up to {FORMAT}. Upgrade it"
        )
    is_sound = is_intact(contents) or (its_format == 1 and _SEAL_KEY not in manifest)
    return manifest if is_sound else None
