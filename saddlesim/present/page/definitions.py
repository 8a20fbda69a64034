"""The page's definitions of the components that were run, from their docstrings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from saddlesim.components.component import Component
from saddlesim.components.defaults import defaults_of
from saddlesim.components.prose import description
from saddlesim.present.page.statement import value_text
from saddlesim.scenario.catalogue import built_ins
from saddlesim.scenario.changes import Document
from saddlesim.scenario.rerun import tables_of
from saddlesim.scenario.schema import COMPONENT_KINDS
from saddlesim.scenario.stand_ins import FROM_PYTHON, is_stand_in
from saddlesim.storage.tables import Tables

_POINTER_TO_THE_MANUAL = re.compile(r" ?`docs/\S+` [^.]*\.")


class Definition(NamedTuple):
    """A term, with a paragraph on each line of its text."""

    term: str
    text: str


def definitions(tables: Tables, document: Document) -> Iterator[Definition]:
    """A definition of each class of component that was run, from its docstring."""
    uses: dict[type[Component], list[Document]] = {}
    for section, kind in COMPONENT_KINDS.items():
        for table in tables_of(document, section):
            if not is_stand_in(table["name"]):
                uses.setdefault(built_ins()[kind][table["name"]], []).append(table)
                continue
            own = tables.manifest.get("own_classes", {}).get(f"{section}.{table['label']}", "")
            yield Definition(table["label"], f"The author's own {kind}, {table['name'][FROM_PYTHON]}.\n{own}")
    for built_in, its_tables in uses.items():
        prose = _POINTER_TO_THE_MANUAL.sub("", description(built_in)).replace("`", "")
        yield Definition(built_in.name, f"{prose}\n{_parameters(built_in, its_tables, prose)}")


def _parameters(built_in: type[Component], its_tables: list[Document], prose: str) -> str:
    """The meaning of each parameter that was given or that the prose names, with its default if that was used."""
    named = set(re.findall(r"\w+", prose)) | {key for table in its_tables for key in table}
    meanings = []
    for key, parameter in built_in.parameters.items():
        if key not in named:
            continue
        defaults = [defaults_of(built_in.parameters, table).get(key) for table in its_tables if key not in table]
        used = dict.fromkeys(value_text(default) for default in defaults if default is not None)
        if used or any(key in table for table in its_tables):
            meanings.append(f"{key}: {parameter.doc}" + (f" ({' or '.join(used)} unless given)" if used else ""))
    return ". ".join(meanings) + "." if meanings else ""
