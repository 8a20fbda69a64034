"""The page's statement of what was run."""

from typing import NamedTuple

from saddlesim.present.captions import listed
from saddlesim.scenario.changes import Document
from saddlesim.scenario.rerun import tables_of
from saddlesim.scenario.schema import COMPONENT_HEADINGS
from saddlesim.scenario.stand_ins import DATA_DIGEST, FROM_PYTHON, is_stand_in
from saddlesim.scenario.toml_text import inline
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import counted, span, swept_values

_IF_ABSENT = {
    "noise": "None is added. A landscape that draws batches has its own.",
    "stop": "None: a run takes all of max_steps, unless it diverges.",
}
# What is said of one run, and of several.
_ENDINGS = {
    columns.REACHED: ("reached the stop rule", "reached the stop rule"),
    columns.CENSORED: ("was censored at max_steps", "were censored at max_steps"),
    columns.COMPLETED: ("ran to max_steps", "ran to max_steps"),
    columns.DIVERGED: ("diverged", "diverged"),
}
_NOT_DONE = ("is still to be done", "are still to be done")
_LONGEST_VALUE = 200  # characters; the scenario has the rest


class Item(NamedTuple):
    """One line of the statement, such as an optimizer."""

    text: str
    label: str = ""


def _outcome(tables: Tables, total: int) -> str:
    """A sentence on how the runs ended, without its full stop."""
    counts = {_ENDINGS[status]: tables.has_status(status).sum() for status in _ENDINGS}
    counts[_NOT_DONE] = total - tables.counts.sum()
    endings = [(count, of_one if count == 1 else of_many) for (of_one, of_many), count in counts.items() if count]
    if len(endings) > 1:
        return f"Of those, {listed([f'{count:,} {ending}' for count, ending in endings])}"
    ((count, ending),) = endings
    return f"It {ending}" if count == 1 else f"All {count:,} {ending}"


def opening(tables: Tables) -> str:
    """Two sentences, on how much was run and how the runs ended."""
    cells = tables.cells
    optimizers, landscapes = (counted(cells[key].nunique(), key) for key in (columns.OPTIMIZER, columns.LANDSCAPE))
    swept = f", over a sweep of {listed(tables.sweep_variables)}" if tables.sweep_variables else ""
    total = cells[columns.RUNS].sum()
    return (
        f"A simulation of {optimizers} on {landscapes}{swept}: {counted(len(cells), 'cell')}, with "
        f"{counted(total, 'run')}. {_outcome(tables, total)}."
    )


def statement(tables: Tables, document: Document) -> dict[str, list[Item]]:
    """The components, the sweep and the runs, under their headings."""
    parts = {}
    for section, heading in COMPONENT_HEADINGS.items():
        if items := [_component(table) for table in tables_of(document, section)]:
            parts[heading] = items
        elif section in _IF_ABSENT:
            parts[heading] = [Item(_IF_ABSENT[section])]
    if tables.sweep_variables:
        values = {name: tables.cells[name].dropna().unique().tolist() for name in tables.sweep_variables}
        parts["Sweep"] = [Item(swept_values(its_values), name) for name, its_values in values.items()]
        parts["Sweep"] += [Item(f"Only where {condition}") for condition in document.get("where", [])]
    if geometry := {key: value for key, value in document.items() if key in ("start", "rotate")}:
        parts["Start"] = [Item(_settings(geometry))]
    runs, budget = (span(tables.cells[key]) for key in (columns.RUNS, columns.MAX_STEPS))
    parts["Runs"] = [Item(f"{runs} in each cell, with max_steps of {budget} and the seed {tables.scenario['seed']}")]
    return parts


def value_text(value: object) -> str:
    if is_stand_in(value):
        return f"({value[FROM_PYTHON]})"
    text = value if isinstance(value, str) else inline(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "… (in full in the scenario)"


def _settings(table: Document) -> str:
    return ", ".join(f"{key} swept" if value == key else f"{key} = {value_text(value)}" for key, value in table.items())


def _component(table: Document) -> Item:
    name = table["name"][FROM_PYTHON] if is_stand_in(table["name"]) else table["name"]
    settings = _settings({key: value for key, value in table.items() if key not in ("name", "label", DATA_DIGEST)})
    if "label" not in table:
        return Item(settings, name)
    return Item(f"{name}, with {settings}" if settings else name, table["label"])
