"""Which classes made a saved result. Only a built-in can be found again, since a result holds no code."""

import json
import re

from saddlesim.components.component import Component
from saddlesim.scenario.catalogue import built_ins
from saddlesim.scenario.schema import COMPONENT_KINDS
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def built_in_class(tables: Tables, section: str, name: str) -> type[Component] | None:
    """The built-in that a name under this key of the scenario stands for, or None if it is a user's class.

    A user's class may have the name of a built-in. The cells' definitions tell them apart.
    """
    mention = rf'"{section.removesuffix("s")}[.\d]*\.class": {re.escape(json.dumps(name))}'
    if tables.cells[columns.DEFINITION].str.contains(mention).any():
        return None
    return built_ins()[COMPONENT_KINDS[section]].get(name)


def built_ins_by_label[Kind: Component](tables: Tables, section: str, kind: type[Kind]) -> dict[str, type[Kind]]:
    """The class of each built-in under a key of the scenario that holds a list. Users' classes are left out."""
    classes = {table["label"]: built_in_class(tables, section, table["name"]) for table in tables.scenario[section]}
    return {label: found for label, found in classes.items() if found is not None and issubclass(found, kind)}
