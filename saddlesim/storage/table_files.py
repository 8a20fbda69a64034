"""One table in one Parquet file, sealed, and marked with the edition of the results that it belongs to."""

import json
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from saddlesim.errors import InputError
from saddlesim.files import replacing
from saddlesim.storage import format_1
from saddlesim.storage.manifest import Manifest
from saddlesim.storage.seals import BLANK_SEAL, has_seal, is_intact, seal
from saddlesim.storage.tables import Tables

_EDITION_KEY = b"edition"
_MANIFEST_KEY = b"manifest"
_SEAL_KEY = b"seal"


class Damaged(InputError):
    """A file is not as it was written."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged. Restore it from a backup, or run the scenario into this folder again: "
            "that sets the file aside, and computes only what is lost"
        )
        self.path = path


def write_table(path: Path, schema: pa.Schema, pieces: Iterable[pa.Table], edition: str) -> None:
    """Write or replace a file, from the pieces of one table."""
    # The numbers in lists hardly ever repeat, and a dictionary of a long list takes many times its memory.
    repetitive = [field.name for field in schema if not pa.types.is_list(field.type)]
    with replacing(path) as draft:
        with pq.ParquetWriter(draft, schema, use_dictionary=repetitive) as writer:
            for piece in pieces:
                writer.write_table(piece)
            writer.add_key_value_metadata({_EDITION_KEY: edition, _SEAL_KEY: BLANK_SEAL})
        seal(draft)


def read_table(path: Path, owner: Tables, wanted: list[str] | None = None) -> pa.Table | None:
    """All of a file's columns or the wanted ones; None if it belongs to another edition than `owner`."""
    contents = path.read_bytes()
    if format_1.is_format_1(owner):
        return _parsed(path, contents, wanted)
    if not is_intact(contents):
        raise Damaged(path)
    if pq.read_metadata(pa.BufferReader(contents)).metadata[_EDITION_KEY].decode() != owner.edition:
        return None
    return _parsed(path, contents, wanted).replace_schema_metadata()


def _parsed(path: Path, contents: bytes, wanted: list[str] | None = None) -> pa.Table:
    try:
        return pq.ParquetFile(pa.BufferReader(contents)).read(columns=wanted)
    except pa.ArrowException, OSError:
        raise Damaged(path) from None


def write_cells(path: Path, tables: Tables) -> None:
    """The cells hold the manifest too, so that one rename changes all that a folder says of itself."""
    cells = pa.Table.from_pandas(tables.cells)
    manifest = json.dumps(tables.manifest, ensure_ascii=False)
    cells = cells.replace_schema_metadata({**cells.schema.metadata, _MANIFEST_KEY: manifest})
    write_table(path, cells.schema, [cells], tables.edition)


def parse_cells(path: Path, contents: bytes) -> Tables:
    """The manifest and the cells, with no rows, from what was read at `path`."""
    if has_seal(contents) and not is_intact(contents):
        raise Damaged(path)
    cells = _parsed(path, contents)
    try:
        manifest: Manifest = json.loads((cells.schema.metadata or {})[_MANIFEST_KEY])
        tables = Tables(manifest, cells.to_pandas())
    except KeyError, ValueError:
        raise Damaged(path) from None
    if format_1.is_format_1(tables):
        return format_1.with_additions(tables)
    if not has_seal(contents):
        raise Damaged(path)
    return tables
