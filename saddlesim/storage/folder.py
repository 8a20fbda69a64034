"""Where a results folder keeps what, and how to read it, also while a run is writing."""

import errno
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

import pyarrow as pa

from saddlesim.errors import InputError
from saddlesim.notes import note
from saddlesim.storage import columns, format_1
from saddlesim.storage.manifest import read_manifest
from saddlesim.storage.table_files import Damaged, parse_cells, read_table
from saddlesim.storage.tables import Tables, merged

MANIFEST_FILE = "manifest.json"
CELLS_FILE = "cells.parquet"
RUNS_FILE = "runs.parquet"
TRACES_FILE = "traces.parquet"
CONTOURS_FILE = "contours.parquet"
SUMMARY_FILE = "summary.csv"
REPORT_FILE = "report.html"
MARKDOWN_FILE = "summary.md"
LATEX_FILE = "summary.tex"
FIGURE_FORMATS = ("png", "pdf", "svg")
SPARE_CELLS_FILE = ".cells-spare.parquet"  # without the cells, no other table could be understood
LOCK_FILE = ".lock"

PROGRESS_FOLDER = "progress"
EARLIER_FOLDER = "earlier"  # results that a later run displaced
OUTDATED_FOLDER = "outdated"  # figures and reports of the results as they were
DAMAGED_FOLDER = "damaged"

_ATTEMPTS = 100
_FILE_HAS_GONE = (errno.ENOENT, errno.ESTALE)


class Part(StrEnum):
    """The kinds of numbered file in `progress/`."""

    RUNS = "runs"
    TRACES = "traces"
    STATES = "states"  # of runs that spent their budget, and can go on under a larger one
    CHECKPOINT = "checkpoint"  # the states of runs that are under way


class Folder:
    """A results folder, which need not exist. `storage.writer` changes one.

    `cells.parquet` says what the folder holds. Any other table counts only if it carries the same
    *edition* (see `Tables.edition`), so rows can never be joined to the wrong cells.

    Parameters
    ----------
    path
        Where it is.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()

    def read(self) -> Tables:
        """All that had been saved at one moment."""
        has_manifest = (self.path / MANIFEST_FILE).exists()
        manifest = read_manifest(self.path / MANIFEST_FILE)
        cells = self.path / CELLS_FILE
        if not cells.is_file():
            remedy = "; run its scenario into it again" if manifest is not None else ""
            raise InputError(f"{self.path} holds no results: it has no {CELLS_FILE}{remedy}")
        tables = self._snapshot(cells)
        if has_manifest and manifest is None:
            note(f"{self.path / MANIFEST_FILE} is damaged. Nothing is lost, since {CELLS_FILE} holds a copy")
        if (lost := _lost_file(tables)) is not None:
            note(f"{self.path / lost} is missing, or from other results; restore it, or run the scenario again")
        return tables

    def _snapshot(self, cells: Path) -> Tables:
        """A writer may merge the parts, or begin another edition, in the middle of a reading. Then it is repeated."""
        for _ in range(_ATTEMPTS):
            try:
                before = cells.read_bytes()
                tables = self.with_contents(parse_cells(cells, before))
                if cells.read_bytes() == before:
                    return tables
            except OSError as error:
                if error.errno not in _FILE_HAS_GONE:
                    raise
        raise InputError(f"{self.path} changes faster than it can be read; try again")

    def cells(self, name: str = CELLS_FILE) -> Tables:
        """The manifest and the cells, with no rows."""
        path = self.path / name
        return parse_cells(path, path.read_bytes())

    def with_contents(self, owner: Tables) -> Tables:
        """These cells with their rows, traces and contours."""

        def read_all(name: str, parts: list[Path], wanted: list[str] | None = None) -> pa.Table | None:
            # The parts were listed first, since a writer deletes them only when the whole table is there.
            whole = [self.path / name] if (self.path / name).exists() else []
            return merged([read_table(path, owner, wanted) for path in whole + parts], owner.cells)

        # Rows come first, since a writer saves them last. So each row's trace is there.
        tables = replace(
            owner,
            rows=read_all(RUNS_FILE, self.parts(Part.RUNS), [columns.CELL, *owner.row_columns]),
            traces=read_all(TRACES_FILE, self.parts(Part.TRACES)),
            contours=read_all(CONTOURS_FILE, []),
        )
        return format_1.without_outgrown_rows(tables) if format_1.is_format_1(owner) else tables

    def states(self, owner: Tables, wanted: list[str] | None = None) -> Iterator[pa.Table]:
        """The saved states of these cells' runs, file by file, since all together may be large.

        A damaged file is passed over. Its runs begin again, and give the same rows.
        """
        for path in self.parts(Part.STATES, Part.CHECKPOINT):
            try:
                table = read_table(path, owner, wanted)
            except Damaged:
                continue
            if table is not None:
                yield table

    def parts(self, *kinds: Part) -> list[Path]:
        """Kind by kind, and the oldest of each first."""
        progress = self.path / PROGRESS_FOLDER
        return [path for kind in kinds for path in sorted(progress.glob(f"{kind}-{'[0-9]' * 9}.parquet"))]

    def table_files(self) -> list[Path]:
        """The files of rows, traces, contours and states."""
        whole = [self.path / name for name in (RUNS_FILE, TRACES_FILE, CONTOURS_FILE)]
        return [path for path in whole if path.exists()] + self.parts(*Part)

    def earlier(self) -> list[Folder]:
        """The results that were displaced from here, the latest first."""
        paths = [cells.parent for cells in (self.path / EARLIER_FOLDER).glob(f"[!.]*/{CELLS_FILE}")]
        return [Folder(path) for path in sorted(paths, key=number_of, reverse=True)]


def _lost_file(tables: Tables) -> str | None:
    """The table that is lacking, though the last run came to its end."""
    if tables.manifest["history"][-1]["computed"] is None:
        return None
    if not tables.complete.all():
        return RUNS_FILE
    return TRACES_FILE if tables.scenario["trace"] is not None and tables.traces is None else None


def number_of(path: Path) -> int:
    """Of a folder such as `earlier/3`. One that the user has renamed counts as 0."""
    return int(path.name) if path.name.isdecimal() else 0
