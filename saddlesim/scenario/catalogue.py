"""The built-in components and the shipped scenarios, by name."""

import importlib
import pkgutil
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from saddlesim import landscapes, measures, noise, optimizers, stops
from saddlesim.components.component import BUILT_IN, Component
from saddlesim.errors import unknown

_KINDS = ("landscape", "noise", "optimizer", "stop", "measure")


@cache
def built_ins() -> dict[str, dict[str, type[Component]]]:
    """The built-in components, by kind and name."""
    # A class enters BUILT_IN when its module is imported, so a new built-in is one new file.
    for package in (landscapes, noise, optimizers, stops, measures):
        for module in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{module.name}")
    return {kind: dict(sorted(BUILT_IN[kind].items())) for kind in _KINDS}


def plain(name: object) -> str:
    """A name without its capitals and separators, so that "Second-Order" matches "second_order"."""
    return re.sub(r"[-_\s]", "", str(name)).lower()


def find(kind: str, name: object) -> type[Component]:
    """The built-in of this kind and name, however the name is capitalised or hyphenated."""
    for known, component in built_ins()[kind].items():
        if plain(known) == plain(name):
            return component
    raise unknown(kind, str(name), built_ins()[kind])


def shipped() -> dict[str, Path]:
    """The scenario files that are installed with the package, by name."""
    folder = Path(str(files("saddlesim_scenarios")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def find_shipped(name: object) -> Path:
    """The shipped scenario of this name, however the name is capitalised or hyphenated."""
    for known, file in shipped().items():
        if plain(known) == plain(name):
            return file
    raise unknown("scenario", str(name), shipped())
