"""Works out what was given from a manifest that holds the scenario only with its defaults written out."""

import json
import re
from contextlib import suppress

from saddlesim.components.defaults import defaults_of
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.sources import read_dataset
from saddlesim.errors import InputError
from saddlesim.scenario.changes import Document
from saddlesim.scenario.recorded_classes import built_in_class
from saddlesim.scenario.recording import tidied
from saddlesim.scenario.schema import COMPONENT_KINDS
from saddlesim.scenario.stand_ins import DATA_DIGEST, stand_in
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

_DATA = re.compile(r"(?P<size>[\d,]+ examples) with the digest (?P<digest>\w+)")
_NAMED_DATA = {"200 examples": "moons", "5,000 examples": "mnist"}
_LARGE_ARRAY = "an array of shape"


def rebuilt(tables: Tables) -> Document:
    """The scenario's keys, without those that hold their defaults."""
    document: Document = {}
    for key, value in tables.scenario.items():
        if key == "quick" or value is None:
            continue
        if key == "sweep":
            document[key] = {name: _swept(tables, name, given) for name, given in value.items()}
        elif key in COMPONENT_KINDS:
            document[key] = [_table(tables, key, table) for table in ([value] if key == "stop" else value)]
        else:
            document[key] = _restored(value)
    return tidied(document)


def _swept(tables: Tables, name: str, given: object) -> object:
    """A sweep variable's list or range. Anything else was recorded as text, so its values come from the cells."""
    if isinstance(given, str):
        return tables.cells[name].dropna().drop_duplicates().tolist()
    return _restored(given) if isinstance(given, dict) else given


def _restored(value: object) -> object:
    """A value from JSON as TOML holds it: with infinities that are numbers and not text, and with no nulls."""
    if isinstance(value, dict):
        return {key: _restored(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [float(item) if item in ("inf", "-inf") else _restored(item) for item in value]
    return value


def _table(tables: Tables, section: str, recorded: Document) -> Document:
    built_in = built_in_class(tables, section, recorded["name"])
    if built_in is None:
        # Its defaults are not known, and its values may be objects that were recorded as text.
        return {"name": stand_in(f"the class {recorded['name']}")} | _without(recorded, {"name"})
    defaults = defaults_of(built_in.parameters, recorded) | {"label": recorded["name"]}
    unchanged = {key for key, default in defaults.items() if recorded.get(key) == json.loads(json.dumps(default))}
    if section == "optimizer" and "eta" not in tables.sweep_variables:
        unchanged.discard("eta")  # a reader looks for it, whether or not it was given
    return _without(recorded, {key for key in unchanged if not _hides_a_variable(tables, section, recorded, key)})


def _hides_a_variable(tables: Tables, section: str, recorded: Document, key: str) -> bool:
    """Whether a formula names a sweep variable that its cells do not use, so that the parameter was given."""
    if key not in tables.sweep_variables or section not in columns.LABELS:
        return False
    formulas = json.dumps([value for other, value in recorded.items() if other not in ("name", "label", key)])
    cells = tables.cells[tables.cells[section] == recorded["label"]]
    return key in re.findall(r"\w+", formulas) and bool(cells[key].isna().all())


def _without(recorded: Document, keys: set[str]) -> Document:
    table: Document = {}
    for key, value in recorded.items():
        if key in keys or value is None:
            continue
        if key == "data" and (data := _DATA.fullmatch(str(value))):
            table |= _data_keys(data["size"], data["digest"], recorded)
        elif isinstance(value, str) and value.startswith(_LARGE_ARRAY):
            table[key] = stand_in(value)
        else:
            table[key] = _restored(value)
    return table


def _data_keys(size: str, digest: str, recorded: Document) -> Document:
    """Only a digest was recorded. It may be that of a data set which has a name."""
    if name := _NAMED_DATA.get(size):
        with suppress(InputError):
            if read_dataset(name, Keys(features=recorded.get("features"))).digest == digest:
                return {"data": name}
    return {"data": stand_in(f"the data, {size} from a file or from arrays"), DATA_DIGEST: digest}
