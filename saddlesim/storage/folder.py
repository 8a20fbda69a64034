"""The results folder. Every file appears whole or not at all, and nothing in it is a pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from saddlesim.errors import InputError
from saddlesim.files import DRAFT_PREFIX, replacing
from saddlesim.storage.tables import FORMAT, Tables, ordered

_ROWS_AT_ONCE = 50_000


def _read(path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            return file.read(columns)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is damaged ({error}); delete it to have its runs computed again") from None


def _write(path: Path, table: pa.Table) -> None:
    with replacing(path) as draft:
        pq.write_table(table, draft)


class Folder:
    """Runs arrive as numbered parts in `progress/`; `finish` merges them into `runs.parquet`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._progress = self.path / "progress"
        self._checkpoint: Path | None = None
        self._serial = 0

    def _parts(self, kind: str) -> list[Path]:
        return sorted(self._progress.glob(f"{kind}-*.parquet"))

    def manifest(self) -> dict:
        path = self.path / "manifest.json"
        if not path.is_file():
            raise InputError(f"{self.path} holds no results: it has no manifest.json")
        try:
            manifest = json.loads(path.read_text(encoding="utf-8"))
            written, version = int(manifest["format"]), manifest["versions"]["saddlesim"]
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{path} is damaged, or is not saddlesim's") from None
        if written > FORMAT:
            raise InputError(
                f"{self.path} has format {written}, from saddlesim {version}; this one reads up to {FORMAT}. Upgrade it"
            )
        return manifest

    @property
    def has_results(self) -> bool:
        return (
            (self.path / "manifest.json").exists() and bool(self.manifest()) and (self.path / "cells.parquet").exists()
        )

    @contextmanager
    def claimed(self) -> Iterator["Folder"]:
        """Hold the folder for writing. One with other files, or a live run, is refused."""
        if self.path.is_file():
            raise InputError(f"{self.path} is a file; choose a folder for the results")
        if (self.path / "manifest.json").exists():
            self.manifest()
        elif other := next((file for file in self.path.glob("*") if not file.name.startswith(".")), None):
            raise InputError(f"{self.path} holds other files, such as {other.name}; choose a new or empty folder")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / ".lock").acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(f"{self.path} is in use by another run; wait for it, or choose another folder") from None
        with lock:
            for draft in self.path.rglob(DRAFT_PREFIX + "*"):
                draft.unlink()
            self._serial = max((int(part.stem.rpartition("-")[2]) for part in self._parts("*")), default=0)
            yield self

    def read(self) -> Tables:
        """All that has been saved, with any rows that spent an earlier, smaller budget."""
        self.manifest()
        if not self.has_results:
            raise InputError(f"{self.path} holds no results yet")
        # A crash can fall between the two files, so the cells keep their own copy of the manifest.
        stored = _read(self.path / "cells.parquet")
        manifest = json.loads(stored.schema.metadata[b"manifest"])
        tables = Tables(manifest, stored.to_pandas())

        def merged(kind: str, columns: list[str] | None = None) -> pa.Table | None:
            paths = [path for path in (self.path / f"{kind}.parquet", *self._parts(kind)) if path.exists()]
            return ordered([_read(path, columns) for path in paths], tables.cells)

        rows = merged("runs", ["cell", *tables.row_columns])
        return Tables(manifest, tables.cells, rows, merged("traces"), merged("contours"))

    def states(self, cells: np.ndarray) -> Iterator[pa.Table]:
        """The saved states of these cells' runs, file by file."""
        for path in self._parts("states") + self._parts("checkpoint"):
            if np.isin(_read(path, ["cell"])["cell"].to_numpy(), cells).any():
                table = _read(path)
                yield table.filter(np.isin(table["cell"].to_numpy(), cells))

    def begin(self, tables: Tables) -> None:
        text = json.dumps(tables.manifest, indent=2, ensure_ascii=False)
        cells = pa.Table.from_pandas(tables.cells)
        self.write_text("manifest.json", text + "\n")
        _write(self.path / "cells.parquet", cells.replace_schema_metadata({**cells.schema.metadata, "manifest": text}))

    def append(self, kind: str, table: pa.Table) -> Path:
        self._progress.mkdir(exist_ok=True)
        self._serial += 1
        path = self._progress / f"{kind}-{self._serial:09}.parquet"
        _write(path, table)
        return path

    def checkpoint(self, states: pa.Table) -> None:
        previous, self._checkpoint = self._checkpoint, self.append("checkpoint", states)
        if previous:
            previous.unlink()

    def write_text(self, name: str, text: str) -> None:
        with replacing(self.path / name) as draft:
            draft.write_text(text, encoding="utf-8")

    def finish(self, tables: Tables, summary: pd.DataFrame) -> None:
        for name, table in (("traces", tables.traces), ("contours", tables.contours)):
            if table is not None:
                _write(self.path / f"{name}.parquet", table)
        with (
            replacing(self.path / "runs.parquet") as draft,
            pq.ParquetWriter(draft, tables.wide(0, 1).schema) as writer,
        ):
            for first in range(0, len(tables.positions), _ROWS_AT_ONCE):
                writer.write_table(tables.wide(first, _ROWS_AT_ONCE))
        self.write_text("summary.csv", _as_csv(summary))
        for part in self._parts("runs") + self._parts("traces") + self._parts("checkpoint"):
            part.unlink()


def _as_csv(table: pd.DataFrame) -> str:
    """A leading apostrophe stops a spreadsheet from taking a label for a formula."""

    def text(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value

    words = {name: table[name].map(text) for name in table if not pd.api.types.is_numeric_dtype(table[name])}
    return table.assign(**words).rename(columns=text).to_csv(index=False, lineterminator="\n")
