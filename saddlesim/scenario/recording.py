"""What the manifest keeps of a scenario as it was given, so that it can be run again and explained."""

import os
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import NoReturn, cast

import numpy as np

from saddlesim.components.component import Component
from saddlesim.components.prose import description
from saddlesim.datasets.dataset import Dataset
from saddlesim.limits import MAX_D
from saddlesim.scenario.changes import Document
from saddlesim.scenario.schema import COMPONENT_KINDS, Scenario
from saddlesim.scenario.section import Section, as_list
from saddlesim.scenario.stand_ins import DATA_DIGEST, stand_in
from saddlesim.scenario.sweep import Sweep
from saddlesim.scenario.toml_text import toml_text
from saddlesim.storage import columns

_FIRST_KEYS = ("name", "title", "text", "kind", "x", "y")  # of a figure or a claim


class _UnwritableError(Exception):
    """TOML cannot hold a value. The message says what the value is."""


def as_given(scenario: Scenario, sweep: Sweep) -> str:
    """The scenario in TOML, with no default of a component that was not given.

    A default cannot be written out safely: some parameters exclude each other, and in a formula
    a parameter that was given hides a sweep variable of the same name.

    Parameters
    ----------
    scenario
        From a file or from Python, after any changes.
    sweep
        Its variables' values. They stand for an array, or for an iterator that is now used up.
    """
    data_names = _data_names(scenario)
    document: Document = {}
    for key, value in scenario:
        if key == "quick" or value is None:
            continue
        if key == "sweep":
            document[key] = {name: _swept(given, sweep[name]) for name, given in value.items()}
        elif key in COMPONENT_KINDS:
            document[key] = [_table(component, data_names) for component in _components(scenario, key)]
        else:
            document[key] = _plain(value)
    return toml_text(tidied(document))


def tidied(document: Document) -> Document:
    """The document without the keys that are empty or hold defaults, and with the others in their shortest forms."""
    tidy: Document = {}
    for key, value in document.items():
        if key == "trace":
            tidy[key] = value or True
        elif value in ([], Scenario.model_fields[key].default):
            continue
        elif key in (*columns.LABELS, "stop") and len(value) == 1:
            tidy[key] = value[0]
        elif key == "measures" and all(len(table) == 1 for table in value):
            tidy[key] = [table["name"] for table in value]
        elif key in ("figure", "claim"):
            tidy[key] = [{first: table[first] for first in _FIRST_KEYS if first in table} | table for table in value]
        else:
            tidy[key] = value
    return tidy


def own_classes(scenario: Scenario) -> dict[str, str]:
    """The description of each of the user's classes, by a key such as "optimizer.LABEL"."""
    return {
        f"{section}.{component.label}": description(type(component))
        for section in COMPONENT_KINDS
        for component in _components(scenario, section)
        if not component.is_built_in()
    }


def _components(scenario: Scenario, section: str) -> list[Component]:
    return cast(list[Component], as_list(getattr(scenario, section)))


def _swept(given: object, values: object) -> object:
    return _plain(given if isinstance(given, dict | list | tuple | str) else values)


def _data_names(scenario: Scenario) -> dict[str | Path, str]:
    """What to write for each source of data. Files are named from the folder that holds them all."""
    datasets = [landscape.given.get("data") for landscape in scenario.landscape]
    sources = [dataset.source for dataset in datasets if isinstance(dataset, Dataset)]
    names: dict[str | Path, str] = {source: source for source in sources if isinstance(source, str)}
    files = [source for source in sources if isinstance(source, Path)]
    if len({file.name for file in files}) == len(set(files)):
        return names | {file: file.name for file in files}
    shared = takewhile(lambda parts: len(set(parts)) == 1, zip(*(file.parts for file in files), strict=False))
    depth = len(list(shared))
    return names | {file: Path(*file.parts[depth:]).as_posix() for file in files}


def _table(component: Component, data_names: Mapping[str | Path, str]) -> Document:
    # A user's class may be called as a built-in is, so its name alone would run another method.
    name = component.name if component.is_built_in() else stand_in(f"the class {type(component).__name__}")
    table: Document = {"name": name}
    if component.label != name:
        table["label"] = component.label
    for key, value in component.given.items():
        if isinstance(value, Dataset) and key == "data":
            table |= _data_keys(value, data_names)
        elif value is not None or component.parameters[key].default is not None:
            try:
                table[key] = _plain(value)
            except _UnwritableError as error:
                table[key] = stand_in(str(error))
    return table


def _data_keys(dataset: Dataset, data_names: Mapping[str | Path, str]) -> Document:
    if isinstance(dataset.source, str):
        return {"data": dataset.source}
    data = data_names[dataset.source] if dataset.source else stand_in(f"the data, {len(dataset.labels):,} examples")
    return {"data": data, DATA_DIGEST: dataset.digest}


def _refuse(value: object) -> NoReturn:
    if isinstance(value, np.ndarray):
        raise _UnwritableError(f"an array of shape {value.shape}")
    raise _UnwritableError("the value None" if value is None else f"an object of type {type(value).__name__}")


def _plain(value: object) -> object:
    """A value in the types that TOML has."""
    if isinstance(value, Section):
        return _plain(value.model_dump(by_alias=True, exclude_defaults=True))
    if isinstance(value, float | np.floating):
        return float(value)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        is_short = array.size <= MAX_D  # as every vector is, and every d x d matrix
        return _plain(array.tolist()) if is_short else _refuse(array)
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value if isinstance(value, int | str) else _refuse(value)
