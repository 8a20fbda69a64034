"""The files of the kernel cache. They only save time, so no fault of theirs is an error."""

import os
from functools import cache
from pathlib import Path

import platformdirs

from saddlesim.files import replacing
from saddlesim.notes import note


def folder() -> Path | None:
    """Where kernels are kept, or None for a user who has no home and has named no other place."""
    if chosen := os.environ.get("SADDLESIM_CACHE"):
        return Path(chosen)
    try:
        usual = platformdirs.user_cache_path("saddlesim")
    except RuntimeError:
        return None
    # Without a home, some versions of platformdirs leave the "~" in the path.
    return usual if usual.is_absolute() else None


def read(name: str) -> bytes:
    """A file's contents, which are empty if it is missing or cannot be read."""
    place = folder()
    if place is None:
        return b""
    try:
        return (place / name).read_bytes()
    except OSError:
        return b""


def write(name: str, contents: bytes) -> None:
    """Replace a file in one step, so that processes can share the folder without a lock."""
    place = folder()
    if place is None:
        _note_once("a cache, since there is no home folder")
        return
    try:
        place.mkdir(parents=True, exist_ok=True)
        with replacing(place / name) as draft:
            draft.write_bytes(contents)
    except OSError:
        _note_once(f"{place}, which cannot be written")


@cache
def _note_once(where: str) -> None:
    note(
        f"compiled kernels are not kept in {where}, so each start compiles them again; "
        "set SADDLESIM_CACHE to a folder that can be written"
    )
