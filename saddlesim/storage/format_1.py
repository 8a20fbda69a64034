"""How format 1 differs. It has no seals, editions, identities or history, and it may hold outgrown rows."""

from dataclasses import replace
from hashlib import sha256

from saddlesim.storage import columns
from saddlesim.storage.manifest import Provenance
from saddlesim.storage.tables import Tables

_NUMERICS = 1


def is_format_1(tables: Tables) -> bool:
    return tables.manifest["format"] == 1


def with_additions(tables: Tables) -> Tables:
    """With what later formats add to the manifest and the cells. The identities are those of no planned cell."""
    manifest = tables.manifest.copy()
    manifest["numerics"] = _NUMERICS
    manifest["history"] = [
        Provenance(
            written=manifest["written"],
            numerics=_NUMERICS,
            versions=manifest["versions"],
            processor=manifest["processor"],
            computed=None,
        )
    ]
    identities = [sha256(definition.encode()).hexdigest() for definition in tables.cells[columns.DEFINITION]]
    return replace(tables, manifest=manifest, cells=tables.cells.assign(**{columns.IDENTITY: identities}))


def without_outgrown_rows(tables: Tables) -> Tables:
    """A run that was interrupted after max_steps had been raised left rows that spent the smaller budget."""
    budgets = tables.cells[columns.MAX_STEPS].to_numpy()[tables.positions]
    outgrown = tables.has_status(columns.CENSORED, columns.COMPLETED) & (tables.column(columns.STEPS) < budgets)
    if tables.rows is None or not outgrown.any():
        return tables
    return replace(tables, rows=tables.rows.filter(~outgrown))
