"""Writing to a results folder. Every file appears whole or not at all, and none is a pickle."""

import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa

from saddlesim.files import replacing
from saddlesim.storage.csv_files import write_csv
from saddlesim.storage.folder import (
    CELLS_FILE,
    CONTOURS_FILE,
    MANIFEST_FILE,
    PROGRESS_FOLDER,
    RUNS_FILE,
    SPARE_CELLS_FILE,
    SUMMARY_FILE,
    TRACES_FILE,
    Folder,
    Part,
)
from saddlesim.storage.manifest import write_manifest
from saddlesim.storage.table_files import write_cells, write_table
from saddlesim.storage.tables import Tables

_ROWS_AT_ONCE = 50_000


class Writer:
    """The one process that may change a folder. Get one from `storage.claim.claimed`.

    `describe` says what the folder holds. Runs then arrive by `append`, as numbered parts in `progress/`,
    and `finish` merges them into `runs.parquet`.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._path = folder.path
        self._last_number = max((int(part.stem.split("-")[-1]) for part in folder.parts(*Part)), default=0)

    def describe(self, tables: Tables) -> None:
        """Write the cells and the manifest. From then on, only files of their edition count."""
        write_cells(self._path / CELLS_FILE, tables)
        with replacing(self._path / SPARE_CELLS_FILE) as draft:
            shutil.copyfile(self._path / CELLS_FILE, draft)
        write_manifest(self._path / MANIFEST_FILE, tables.manifest)

    def append(self, kind: Part, table: pa.Table, edition: str) -> None:
        """Write a new part."""
        (self._path / PROGRESS_FOLDER).mkdir(exist_ok=True)
        self._last_number += 1
        path = self._path / PROGRESS_FOLDER / f"{kind}-{self._last_number:09}.parquet"
        write_table(path, table.schema, [table], edition)

    def checkpoint(self, states: pa.Table, edition: str) -> None:
        """Write the states of all the runs under way, and only then delete the ones that they supersede."""
        superseded = self.folder.parts(Part.CHECKPOINT)
        self.append(Part.CHECKPOINT, states, edition)
        delete(superseded)

    def finish(self, tables: Tables, summary: pd.DataFrame) -> None:
        """Write the whole tables and the summary, and delete the parts that they supersede."""
        for name, table in ((TRACES_FILE, tables.traces), (CONTOURS_FILE, tables.contours)):
            if table is not None:
                write_table(self._path / name, table.schema, [table], tables.edition)
        # In pieces, since every row repeats its cell's columns.
        pieces = (tables.wide(first, _ROWS_AT_ONCE) for first in range(0, len(tables.positions), _ROWS_AT_ONCE))
        write_table(self._path / RUNS_FILE, tables.wide(0, 1).schema, pieces, tables.edition)
        write_csv(self._path / SUMMARY_FILE, summary)
        delete(self.folder.parts(Part.RUNS, Part.TRACES))
        if tables.complete.all():
            delete(self.folder.parts(Part.CHECKPOINT))


def delete(paths: list[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
