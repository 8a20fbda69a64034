"""Changes to a scenario file's keys, from `--set` and from its `[quick]` table."""

import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from saddlesim.errors import InputError, located, unknown
from saddlesim.scenario.catalogue import find

type Document = dict[str, Any]
"""A TOML file or one of its tables, before anything in it has been checked."""


def parse_settings(settings: Iterable[str]) -> dict[str, object]:
    """The changes that `KEY=VALUE` texts ask for. A value that is not TOML is a formula or a word."""
    changes = {}
    for setting in settings:
        if "=" not in setting:
            raise InputError(f"--set {setting}: write KEY=VALUE")
        key, text = setting.split("=", 1)
        try:
            changes[key.strip()] = tomllib.loads(f"value = {text}")["value"]
        except RecursionError, ValueError:
            changes[key.strip()] = text.strip()
    return changes


def quick_changes(document: Document) -> dict[str, object]:
    """The changes in the `[quick]` table. Its `sweep` replaces only the variables that it names."""
    table = document.get("quick", {})
    if not isinstance(table, dict) or not isinstance(table.get("sweep", {}), dict):
        raise InputError("quick, and any sweep in it, must be a table")
    changes = dict(table)
    for name, values in changes.pop("sweep", {}).items():
        changes[f"sweep.{name}"] = values
    return changes


def apply_changes(document: Document, changes: Mapping[str, object]) -> None:
    """Set some keys of a scenario, in place.

    A key may be `runs`; `sweep.tau`, or just `tau`; `optimizer.eta`, for every optimizer that has an
    `eta`; or `optimizer.LABEL.eta`, for one. A name that is both a key and a sweep variable means the variable.
    """
    for key, value in changes.items():
        with located(f"setting {key}"):
            section, _, rest = key.partition(".")
            if rest:
                label, _, name = rest.rpartition(".")  # a label may hold dots
                for table in _tables_to_change(document, section, label, name):
                    table[name] = value
            elif key in document.get("sweep", {}) and value != key:  # leap = "leap" makes a key follow its variable
                document["sweep"][key] = value
            else:
                document[key] = value


def _label_of(table: Document) -> str:
    return str(table.get("label", table.get("name")))


def _tables_to_change(document: Document, section: str, label: str, name: str) -> list[Document]:
    """A section's tables with this label, or with any if it is empty."""
    found = document.setdefault(section, {})
    tables = found if isinstance(found, list) else [found]
    if not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{section} is not a table")
    if label:
        labels = [_label_of(table) for table in tables]
        if label not in labels:
            raise unknown("label", label, labels)
        tables = [table for table in tables if _label_of(table) == label]
    if not label and section in ("landscape", "noise", "optimizer"):
        with_parameter = [table for table in tables if name in find(section, table.get("name")).parameters]
        # If none has it, all get it, so that reading them reports the unknown key.
        if with_parameter:
            return with_parameter
    return tables
