"""The results folder. Every file appears whole or not at all, and nothing in it is a pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Self

import filelock
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from saddlesim.errors import InputError
from saddlesim.files import DRAFT_PREFIX, replacing
from saddlesim.storage import columns
from saddlesim.storage.manifest import FORMAT, Manifest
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
_LOCK_FILE = ".lock"
_PROGRESS_FOLDER = "progress"

_MANIFEST_METADATA = b"manifest"
_ROWS_AT_ONCE = 50_000


class Part(StrEnum):
    """The kinds of numbered file in `progress/`."""

    RUNS = "runs"
    TRACES = "traces"
    STATES = "states"  # of runs that spent their budget, and can go on under a larger one
    CHECKPOINT = "checkpoint"  # the states of runs that are under way


class Folder:
    """A results folder, which need not exist yet.

    To write one, hold it with `claimed` and call `begin`. Runs then arrive by `append`, as numbered
    parts in `progress/`, and `finish` merges them into `runs.parquet`.

    Parameters
    ----------
    path
        Where it is.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._progress = self.path / _PROGRESS_FOLDER
        self._checkpoint: Path | None = None
        self._last_number = 0

    def has_results(self) -> bool:
        """Whether a run has begun here. A damaged manifest, or a newer format, is refused."""
        if not (self.path / MANIFEST_FILE).exists():
            return False
        self._check_manifest()
        return (self.path / CELLS_FILE).exists()

    def read(self) -> Tables:
        """All that has been saved, with any rows that spent an earlier, smaller budget."""
        self._check_manifest()
        if not (self.path / CELLS_FILE).exists():
            raise InputError(f"{self.path} holds no results yet")
        # A crash can fall between the two files, so the cells keep their own copy of the manifest.
        cells = _read(self.path / CELLS_FILE)
        manifest: Manifest = json.loads(cells.schema.metadata[_MANIFEST_METADATA])
        empty = Tables(manifest, cells.to_pandas())

        def read_all(name: str, parts: list[Path], wanted: list[str] | None = None) -> pa.Table | None:
            paths = [self.path / name, *parts]
            return merged([_read(path, wanted) for path in paths if path.exists()], empty.cells)

        return Tables(
            manifest,
            empty.cells,
            rows=read_all(RUNS_FILE, self._parts(Part.RUNS), [columns.CELL, *empty.row_columns]),
            traces=read_all(TRACES_FILE, self._parts(Part.TRACES)),
            contours=read_all(CONTOURS_FILE, []),
        )

    def states(self, cells: np.ndarray) -> Iterator[pa.Table]:
        """The saved states of the runs of the cells with these numbers, file by file."""
        for path in self._parts(Part.STATES, Part.CHECKPOINT):
            wanted = np.isin(_read(path, [columns.CELL])[columns.CELL].to_numpy(), cells)
            if wanted.any():
                yield _read(path).filter(wanted)

    @contextmanager
    def claimed(self) -> Iterator[Self]:
        """Hold the folder for writing. One with other files, or a live run, is refused."""
        self._check_is_ours()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / _LOCK_FILE).acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(f"{self.path} is in use by another run; wait for it, or choose another folder") from None
        with lock:
            for draft in self.path.rglob(f"{DRAFT_PREFIX}*"):
                draft.unlink()
            self._last_number = max(map(_number_of, self._parts(*Part)), default=0)
            yield self

    def begin(self, tables: Tables) -> None:
        """Write the manifest and the cells, which say what the runs to come belong to."""
        manifest = json.dumps(tables.manifest, indent=2, ensure_ascii=False)
        cells = pa.Table.from_pandas(tables.cells)
        cells = cells.replace_schema_metadata({**cells.schema.metadata, _MANIFEST_METADATA: manifest})
        self.write_text(MANIFEST_FILE, manifest + "\n")
        _write(self.path / CELLS_FILE, cells)

    def append(self, kind: Part, table: pa.Table) -> Path:
        """Write a new part, and return its path."""
        self._progress.mkdir(exist_ok=True)
        self._last_number += 1
        path = self._progress / f"{kind}-{self._last_number:09}.parquet"
        _write(path, table)
        return path

    def checkpoint(self, states: pa.Table) -> None:
        """Write the states of the runs under way, and only then delete the ones that they supersede."""
        previous = self._checkpoint
        self._checkpoint = self.append(Part.CHECKPOINT, states)
        if previous is not None:
            previous.unlink()

    def finish(self, tables: Tables, summary: pd.DataFrame) -> None:
        """Write the whole tables and the summary, and delete the parts that they supersede."""
        if tables.traces is not None:
            _write(self.path / TRACES_FILE, tables.traces)
        if tables.contours is not None:
            _write(self.path / CONTOURS_FILE, tables.contours)
        self._write_runs(tables)
        self.write_text(SUMMARY_FILE, _as_csv(summary))
        for part in self._parts(Part.RUNS, Part.TRACES, Part.CHECKPOINT):
            part.unlink()

    def write_text(self, name: str, text: str) -> None:
        """Write or replace a file in the folder, as UTF-8."""
        with replacing(self.path / name) as draft:
            draft.write_text(text, encoding="utf-8")

    def _write_runs(self, tables: Tables) -> None:
        """In pieces, since every row repeats its cell's columns."""
        schema = tables.wide(0, 1).schema
        with replacing(self.path / RUNS_FILE) as draft, pq.ParquetWriter(draft, schema) as writer:
            for first in range(0, len(tables.positions), _ROWS_AT_ONCE):
                writer.write_table(tables.wide(first, _ROWS_AT_ONCE))

    def _parts(self, *kinds: Part) -> list[Path]:
        """Kind by kind, and the oldest of each first."""
        return [path for kind in kinds for path in sorted(self._progress.glob(f"{kind}-*.parquet"))]

    def _check_manifest(self) -> None:
        path = self.path / MANIFEST_FILE
        if not path.is_file():
            raise InputError(f"{self.path} holds no results: it has no {MANIFEST_FILE}")
        try:
            manifest: Manifest = json.loads(path.read_text(encoding="utf-8"))
            written = int(manifest["format"])
            version = manifest["versions"]["saddlesim"]
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{path} is damaged, or is not saddlesim's") from None
        if written > FORMAT:
            raise InputError(
                f"{self.path} has format {written}, from saddlesim {version}; this one reads up to {FORMAT}. Upgrade it"
            )

    def _check_is_ours(self) -> None:
        """Refuse all but a results folder, an empty folder and a new one."""
        if self.path.is_file():
            raise InputError(f"{self.path} is a file; choose a folder for the results")
        if (self.path / MANIFEST_FILE).exists():
            self._check_manifest()
            return
        for file in self.path.glob("*"):
            if not file.name.startswith("."):
                raise InputError(f"{self.path} holds other files, such as {file.name}; choose a new or empty folder")


def _number_of(part: Path) -> int:
    return int(part.stem.split("-")[-1])


def _read(path: Path, wanted: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            return file.read(columns=wanted)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is damaged ({error}); delete it to have its runs computed again") from None


def _write(path: Path, table: pa.Table) -> None:
    with replacing(path) as draft:
        pq.write_table(table, draft)


def _not_a_formula(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from taking text for a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def _as_csv(table: pd.DataFrame) -> str:
    safe = table.copy()
    for name in table:
        if not pd.api.types.is_numeric_dtype(table[name]):
            safe[name] = table[name].map(_not_a_formula)
    return safe.rename(columns=_not_a_formula).to_csv(index=False, lineterminator="\n")
