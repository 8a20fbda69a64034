"""The one rule for a folder: afterwards it answers the scenario that was asked, and nothing was deleted.

A kill may fall between any two steps, so they come in this order:

1. Write what the new cells can reuse, under their edition. Readers ignore it so far.
2. Copy every cell that would lose something to `earlier/N`.
3. Write the new cells, which switches the folder to their edition in one rename.
4. Delete the files of the old edition.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from saddlesim.analysis.figure_files import requests_by_file
from saddlesim.analysis.summary import summarise
from saddlesim.notes import note
from saddlesim.running.demand import Demand
from saddlesim.running.differences import why_displaced
from saddlesim.running.inventory import Inventory
from saddlesim.running.reuse import Reuse
from saddlesim.storage import columns, format_1, shelves
from saddlesim.storage.folder import CELLS_FILE, MANIFEST_FILE, SPARE_CELLS_FILE, SUMMARY_FILE, Folder, Part
from saddlesim.storage.manifest import continuing, read_manifest
from saddlesim.storage.table_files import Damaged
from saddlesim.storage.tables import Tables, cell_positions
from saddlesim.storage.writer import Writer, delete
from saddlesim.wording import counted


def hand_over(writer: Writer, asked: Tables) -> Tables:
    """Make a folder that of the cells that are asked for, and return them with all that it can give them.

    Parameters
    ----------
    writer
        The folder, claimed.
    asked
        A manifest and cells, with no rows.
    """
    folder = writer.folder
    on_disk = _sound_contents(folder, asked)
    asked = replace(asked, manifest=continuing(asked.manifest, on_disk.manifest["history"]))
    demand = Demand(asked)
    is_new_edition = on_disk.edition != asked.edition
    superseded = [*folder.table_files(), folder.path / SUMMARY_FILE] if is_new_edition else []

    # Step 1.
    if is_new_edition:
        result = _with_reused(writer, asked, demand, folder, on_disk)
    else:
        result = replace(on_disk, manifest=asked.manifest, cells=asked.cells)
    lacking = demand.unmet_by(result)
    for earlier, saved in _earlier_results(folder, asked, demand.cells_with_any(lacking)):
        result = _taken_back(writer, result, demand, earlier, saved)

    # Step 2.
    results_change = is_new_edition or on_disk.scenario != asked.scenario or lacking.any()
    stale_outputs = shelves.outputs_in(folder, requests_by_file(on_disk)) if results_change else []
    if is_new_edition and (new_earlier := _set_aside(folder, on_disk, result)) is not None:
        shelves.move(stale_outputs, folder.path, new_earlier)
    else:
        shelves.shelve_outdated(folder, stale_outputs)

    # Steps 3 and 4.
    writer.describe(result)
    delete(superseded)
    return result


def _surviving_cells(folder: Folder) -> Tables | None:
    for name in (CELLS_FILE, SPARE_CELLS_FILE):
        with suppress(Damaged, FileNotFoundError):
            return folder.cells(name)
    return None


def _sound_contents(folder: Folder, asked: Tables) -> Tables:
    """What the folder holds, once format 1 and any damaged files are out of the way."""
    cells = _surviving_cells(folder)
    if cells is not None and format_1.is_format_1(cells):
        with suppress(Damaged):
            cells = folder.with_contents(cells)  # the default figure depends on whether there are traces
        path = shelves.shelve_whole(folder, shelves.outputs_in(folder, requests_by_file(cells)))
        note(f"moved the results to {path}: they are in format 1, from a version that gave other bits")
        cells = None

    has_cells = cells is not None
    if cells is None:
        # Any tables may still prove to be of the edition that is asked for.
        manifest = read_manifest(folder.path / MANIFEST_FILE)
        cells = replace(asked, manifest=asked.manifest.copy())
        cells.manifest["history"] = [] if manifest is None else manifest.get("history", [])
    shelves.shelve_damaged(folder, cells, has_cells)
    return folder.with_contents(cells)


def _earlier_results(folder: Folder, tables: Tables, cells: np.ndarray) -> Iterator[tuple[Folder, Tables]]:
    """Those that have the identity of any cell in a mask, the latest first."""
    identities = tables.cells[columns.IDENTITY][cells]
    for earlier in folder.earlier() if cells.any() else []:
        try:
            saved = earlier.cells()
            if saved.cells[columns.IDENTITY].isin(identities).any():
                yield earlier, earlier.with_contents(saved)
        except Damaged as damage:
            note(f"{damage.path} is damaged, so its runs are not taken back; restore it, or move its folder elsewhere")


def _with_reused(writer: Writer, result: Tables, demand: Demand, source: Folder, saved: Tables) -> Tables:
    """The result with what saved tables can add to it. That is written as parts."""
    reuse, lacking = Reuse(source, saved, result), demand.unmet_by(result)
    found = reuse.tables(lacking)
    result = result.joined(found)
    still_lacking = demand.unmet_by(result)
    for kind, states in reuse.states(met=lacking & ~still_lacking, unmet=still_lacking):
        writer.append(kind, states, result.edition)
    for kind, table in ((Part.TRACES, found.traces), (Part.RUNS, found.rows)):
        if table is not None:
            writer.append(kind, table, result.edition)
    return result


def _taken_back(writer: Writer, result: Tables, demand: Demand, earlier: Folder, saved: Tables) -> Tables:
    fuller = _with_reused(writer, result, demand, earlier, saved)
    if gained := len(fuller.positions) - len(result.positions):
        note(f"took {counted(gained, 'run')} back from {earlier.path}")
    return fuller


def _set_aside(folder: Folder, on_disk: Tables, result: Tables) -> Path | None:
    """Keep every cell on the disk that has work which the result lacks. Return the new `earlier/N`, if any."""
    old, new = Inventory(folder, on_disk), Inventory(folder, result)
    displaced = old.cells_with_work_missing_from(new)
    if not displaced.any():
        return None
    reason = why_displaced(on_disk, int(np.argmax(displaced)), result)

    # A cell that was taken back is still where it came from.
    clauses = []
    for earlier, saved in _earlier_results(folder, on_disk, displaced):
        is_there = displaced & ~old.cells_with_work_missing_from(Inventory(earlier, saved))
        if is_there.any():
            clauses.append(f"dropped {counted(is_there.sum(), 'cell')} already kept in {earlier.path}")
            displaced &= ~is_there
    path = None
    if displaced.any():
        left_behind = (states.filter(old.is_ahead(states, new)) for states in folder.states(on_disk))
        path = _write_earlier(folder, on_disk.only(displaced), left_behind)
        clauses.insert(0, f"moved {counted(displaced.sum(), 'cell')} to {path}")
    note(f"{', and '.join(clauses)}: {reason}")
    return path


def _write_earlier(folder: Folder, tables: Tables, states: Iterator[pa.Table]) -> Path:
    path = shelves.next_earlier(folder)
    with shelves.appearing_whole(path) as earlier:
        writer = Writer(earlier)
        writer.describe(tables)
        for table in states:
            of_these_cells = table.filter(cell_positions(table, tables.cells) >= 0)
            if len(of_these_cells):
                writer.append(Part.STATES, of_these_cells, tables.edition)
        writer.finish(tables, summarise(tables))
    return path


def save(writer: Writer, tables: Tables) -> None:
    """Put finished or unfinished results in a folder, under the same rule."""
    saved = hand_over(writer, Tables(tables.manifest, tables.cells)).joined(tables)
    saved.contours = tables.contours
    writer.finish(saved, summarise(saved))
