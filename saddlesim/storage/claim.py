"""The right to write to a results folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from saddlesim.errors import InputError
from saddlesim.files import DRAFT_PREFIX
from saddlesim.storage.folder import (
    CELLS_FILE,
    DAMAGED_FOLDER,
    EARLIER_FOLDER,
    LOCK_FILE,
    MANIFEST_FILE,
    OUTDATED_FOLDER,
    PROGRESS_FOLDER,
    SPARE_CELLS_FILE,
    Folder,
)
from saddlesim.storage.manifest import read_manifest
from saddlesim.storage.seals import has_seal
from saddlesim.storage.table_files import Damaged
from saddlesim.storage.writer import Writer

_OWN_FOLDERS = (PROGRESS_FOLDER, EARLIER_FOLDER, OUTDATED_FOLDER, DAMAGED_FOLDER)


@contextmanager
def claimed(path: str | Path) -> Iterator[Writer]:
    """Hold a folder for writing. One with other files, or a live run, is refused."""
    folder = Folder(path)
    _check_is_ours(folder)
    folder.path.mkdir(parents=True, exist_ok=True)
    with _locked(folder.path):
        _remove_drafts(folder.path)
        yield Writer(folder)


def _locked(path: Path) -> filelock.AcquireReturnProxy:
    """Where a disk has no `flock`, filelock makes do with the lock file's existence."""
    lock = path / LOCK_FILE
    lock_can_be_made = path / f"{DRAFT_PREFIX}probe"
    lock_can_be_made.touch()  # so that a full or read-only disk is not taken for one that cannot lock
    lock_can_be_made.unlink(missing_ok=True)
    try:
        return filelock.FileLock(lock).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"{path} is in use by another run; wait for it, or choose another folder") from None
    except (OSError, NotImplementedError) as error:
        raise InputError(
            f"{path} is on a disk that cannot lock files ({error}), so two runs could write to it at once; "
            "choose a folder on another disk, and copy it afterwards"
        ) from None


def _remove_drafts(path: Path) -> None:
    """Those that a killed run left. Each is a copy of something, or was never finished."""
    for parent in (path, path / PROGRESS_FOLDER, path / EARLIER_FOLDER):
        for draft in parent.glob(f"{DRAFT_PREFIX}*"):
            if draft.is_dir():
                shutil.rmtree(draft)
            else:
                draft.unlink(missing_ok=True)


def _is_results_folder(folder: Folder) -> bool:
    """Any one file is proof enough, so that damage to the others does not lock the user out."""
    if read_manifest(folder.path / MANIFEST_FILE) is not None:
        return True
    try:
        folder.cells()
    except Damaged, FileNotFoundError:
        suspects = (folder.path / CELLS_FILE, folder.path / SPARE_CELLS_FILE, *folder.table_files())
        has_lock = (folder.path / LOCK_FILE).exists()
        return has_lock and any(path.exists() and has_seal(path.read_bytes()) for path in suspects)
    return True


def _check_is_ours(folder: Folder) -> None:
    """Refuse all but a results folder, an empty folder and a new one."""
    if folder.path.is_file():
        raise InputError(f"{folder.path} is a file; choose a folder for the results")
    above = folder.path.resolve().parent
    if above.name == EARLIER_FOLDER and _is_results_folder(Folder(above.parent)):
        raise InputError(
            f"{folder.path} is for earlier results, which never change; run into {above.parent}, which takes them back"
        )
    if _is_results_folder(folder):
        return
    # A run that was killed as it set everything aside leaves its lock file, and only our folders.
    allowed = _OWN_FOLDERS if (folder.path / LOCK_FILE).exists() else ()
    for file in sorted(folder.path.glob("*")):
        if not file.name.startswith(".") and file.name not in allowed:
            raise InputError(f"{folder.path} holds other files, such as {file.name}; choose a new or empty folder")
