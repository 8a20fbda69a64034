"""Where files go that are in the way: `earlier/`, `outdated/` and `damaged/`."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from saddlesim.files import DRAFT_PREFIX
from saddlesim.notes import note
from saddlesim.storage import columns
from saddlesim.storage.csv_files import numbers_file
from saddlesim.storage.folder import (
    CELLS_FILE,
    DAMAGED_FOLDER,
    EARLIER_FOLDER,
    FIGURE_FORMATS,
    LATEX_FILE,
    MANIFEST_FILE,
    MARKDOWN_FILE,
    OUTDATED_FOLDER,
    REPORT_FILE,
    SUMMARY_FILE,
    Folder,
    number_of,
)
from saddlesim.storage.manifest import read_manifest
from saddlesim.storage.table_files import Damaged, read_table
from saddlesim.storage.tables import Tables
from saddlesim.storage.writer import delete


def _next_in(parent: Path) -> Path:
    return parent / str(1 + max(map(number_of, parent.glob("*")), default=0))


def _listed(paths: list[Path]) -> str:
    others = f" and {len(paths) - 3} more" if len(paths) > 3 else ""
    return ", ".join(path.name for path in paths[:3]) + others


def move(paths: Iterable[Path], source: Path, target: Path) -> None:
    """Move files from one folder to the same places in another."""
    for path in paths:
        moved = target / path.relative_to(source)
        moved.parent.mkdir(parents=True, exist_ok=True)
        path.replace(moved)


def next_earlier(folder: Folder) -> Path:
    return _next_in(folder.path / EARLIER_FOLDER)


@contextmanager
def appearing_whole(path: Path) -> Iterator[Folder]:
    """Yield an empty folder to fill, which is then renamed to `path`."""
    draft = path.with_name(f"{DRAFT_PREFIX}results")
    draft.mkdir(parents=True)
    yield Folder(draft)
    draft.rename(path)


def outputs_in(folder: Folder, figure_names: Iterable[str]) -> list[Path]:
    """The figures and reports that have been made from a folder's results. Only an animation's name has a suffix."""
    names = [REPORT_FILE, MARKDOWN_FILE, LATEX_FILE]
    for name in figure_names:
        if name.endswith(".gif"):
            names.append(name)
        else:
            names += [*(f"{name}.{suffix}" for suffix in FIGURE_FORMATS), numbers_file(folder.path, name).name]
    return [folder.path / name for name in names if (folder.path / name).is_file()]


def shelve_outdated(folder: Folder, outputs: list[Path]) -> None:
    if outputs:
        target = _next_in(folder.path / OUTDATED_FOLDER)
        move(outputs, folder.path, target)
        note(f"moved {_listed(outputs)} to {target}, since the scenario or its results have changed")


def shelve_whole(folder: Folder, outputs: list[Path]) -> Path:
    """Make all of a folder's results, byte for byte, the next `earlier/N`, and return that path."""
    described_by = [folder.path / name for name in (SUMMARY_FILE, CELLS_FILE, MANIFEST_FILE)]
    files = [*outputs, *folder.table_files(), *(path for path in described_by if path.exists())]
    # They are copied and then deleted, so that a kill at any moment leaves one whole folder.
    target = next_earlier(folder)
    with appearing_whole(target) as earlier:
        for path in files:
            copy = earlier.path / path.relative_to(folder.path)
            copy.parent.mkdir(exist_ok=True)
            shutil.copy2(path, copy)
    delete(files)
    return target


def _belongs_to(owner: Tables, path: Path) -> bool:
    try:
        return read_table(path, owner, [columns.CELL]) is not None
    except Damaged:
        return False


def shelve_damaged(folder: Folder, owner: Tables, has_cells: bool) -> None:
    """Move every file that is damaged, or of another edition than `owner`, to the next `damaged/N`.

    If the folder's own cells are lost, its manifest goes with such files.
    """
    cells = [folder.path / CELLS_FILE] if (folder.path / CELLS_FILE).exists() else []
    paths = [path for path in cells + folder.table_files() if not _belongs_to(owner, path)]
    manifest = folder.path / MANIFEST_FILE
    if manifest.exists() and ((paths and not has_cells) or read_manifest(manifest) is None):
        paths.append(manifest)
    if paths:
        target = _next_in(folder.path / DAMAGED_FOLDER)
        move(paths, folder.path, target)
        note(f"moved {_listed(paths)} to {target}, as damaged or from other results; what is missing will be computed")
