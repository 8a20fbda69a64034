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
from saddlesim.storage.folder import MANIFEST_FILE, SUMMARY_FILE, Folder, Part
from saddlesim.storage.manifest import continuing, read_manifest
from saddlesim.storage.table_files import Damaged
from saddlesim.storage.tables import Tables, cell_positions
from saddlesim.storage.writer import Writer, delete


def hand_over(writer: Writer, wanted: Tables) -> Tables:
    """Make a folder that of the wanted cells, and return them with all that it can give them.

    Parameters
    ----------
    writer
        The folder, claimed.
    wanted
        A manifest and cells, with no rows.
    """
    folder = writer.folder
    held = _sound_contents(folder, wanted)
    wanted = replace(wanted, manifest=continuing(wanted.manifest, held.manifest["history"]))
    demand = Demand(wanted)
    outputs = shelves.outputs_in(folder, requests_by_file(held))
    is_new_edition = held.edition != wanted.edition
    superseded = []

    if not is_new_edition:
        tables = replace(held, manifest=wanted.manifest, cells=wanted.cells)
        if held.scenario == wanted.scenario and not demand.unmet_by(tables).any():
            outputs = []
    else:
        superseded = [*folder.table_files(), folder.path / SUMMARY_FILE]
        tables = _with_reused(writer, wanted, demand, folder, held)

    if (lacking := demand.unmet_by(tables)).any():
        lacks_runs = np.logical_or.reduceat(lacking, demand.index_of(np.arange(len(wanted.cells)), 0))
        for earlier, saved in _earlier_results(folder, wanted, lacks_runs):
            tables = _with_reused(writer, tables, demand, earlier, saved)

    if is_new_edition and (earlier_path := _set_aside(folder, held, tables)) is not None:
        shelves.move(outputs, folder.path, earlier_path)
    else:
        shelves.shelve_outdated(folder, outputs)
    writer.describe(tables)
    delete(superseded)
    return tables


def _sound_contents(folder: Folder, wanted: Tables) -> Tables:
    """What the folder holds, once format 1 and any damaged files are out of the way."""
    try:
        owner = folder.cells()
    except Damaged, FileNotFoundError:
        # The files may still prove to be of the wanted edition.
        manifest = read_manifest(folder.path / MANIFEST_FILE)
        owner = replace(wanted, manifest=wanted.manifest.copy())
        owner.manifest["history"] = [] if manifest is None else manifest.get("history", [])
        shelves.shelve_damaged(folder, owner, cells_are_sound=False)
        return folder.with_contents(owner)

    if format_1.is_format_1(owner):
        with suppress(Damaged):
            owner = folder.with_contents(owner)  # the default figure depends on whether there are traces
        path = shelves.shelve_whole(folder, shelves.outputs_in(folder, requests_by_file(owner)))
        note(f"moved the results to {path}: they are in format 1, from a version that gave other bits")
        return _sound_contents(folder, wanted)
    shelves.shelve_damaged(folder, owner, cells_are_sound=True)
    return folder.with_contents(owner)


def _earlier_results(folder: Folder, tables: Tables, cells: np.ndarray) -> Iterator[tuple[Folder, Tables]]:
    """Those that have the identity of any cell in a mask, the latest first."""
    identities = tables.cells[columns.IDENTITY][cells]
    for earlier in folder.earlier():
        try:
            saved = earlier.cells()
            if saved.cells[columns.IDENTITY].isin(identities).any():
                saved = earlier.with_contents(saved)
                list(earlier.states(saved, [columns.CELL]))  # any damage must show now
                yield earlier, saved
        except Damaged, FileNotFoundError, NotADirectoryError:
            note(f"{earlier.path} is damaged or incomplete, so nothing is taken back from it")


def _with_reused(writer: Writer, tables: Tables, demand: Demand, source: Folder, saved: Tables) -> Tables:
    """The tables with what saved ones can add to them. That is written as parts."""
    reuse, lacking = Reuse(source, saved, tables), demand.unmet_by(tables)
    found = reuse.tables(lacking)
    tables = tables.joined(found)
    still_lacking = demand.unmet_by(tables)
    for kind, states in reuse.states(met=lacking & ~still_lacking, unmet=still_lacking):
        writer.append(kind, states, tables.edition)
    for kind, table in ((Part.TRACES, found.traces), (Part.RUNS, found.rows)):
        if table is not None:
            writer.append(kind, table, tables.edition)
    return tables


def _set_aside(folder: Folder, held: Tables, kept: Tables) -> Path | None:
    """Keep every held cell that has work which `kept` lacks. Return the new `earlier/N`, if one is needed."""
    inventory, of_kept = Inventory(folder, held), Inventory(folder, kept)
    displaced = inventory.cells_beyond(of_kept)
    if not displaced.any():
        return None
    count = np.count_nonzero(displaced)
    cells = f"{count:,} cells" if count > 1 else "1 cell"
    reason = why_displaced(held, int(np.argmax(displaced)), kept)

    # A cell that was taken back is still where it came from.
    homes = []
    for earlier, saved in _earlier_results(folder, held, displaced):
        is_there = displaced & ~inventory.cells_beyond(Inventory(earlier, saved))
        if is_there.any():
            homes.append(earlier.path)
            displaced &= ~is_there
    new_home = None
    if displaced.any():
        own_states = (states.filter(inventory.is_ahead(states, of_kept)) for states in folder.states(held))
        new_home = _write_earlier(folder, held.only(displaced), own_states)
        homes.insert(0, new_home)
    note(f"moved {cells} to {' and '.join(map(str, homes))}: {reason}")
    return new_home


def _write_earlier(folder: Folder, tables: Tables, states: Iterator[pa.Table]) -> Path:
    with shelves.new_earlier(folder) as earlier:
        writer = Writer(earlier)
        writer.describe(tables)
        for table in states:
            of_these_cells = table.filter(cell_positions(table, tables.cells) >= 0)
            if len(of_these_cells):
                writer.append(Part.STATES, of_these_cells, tables.edition)
        writer.finish(tables, summarise(tables))
    return folder.earlier()[0].path


def save(writer: Writer, tables: Tables) -> None:
    """Put finished or unfinished results in a folder, under the same rule."""
    saved = hand_over(writer, Tables(tables.manifest, tables.cells)).joined(tables)
    saved.contours = tables.contours
    writer.finish(saved, summarise(saved))
