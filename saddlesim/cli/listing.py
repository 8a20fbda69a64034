"""`saddlesim list`: the components with their parameters, and the shipped scenarios."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from saddlesim.cli.printing import print_table, print_text
from saddlesim.components.component import Component
from saddlesim.components.parameters import REQUIRED, ByConvention
from saddlesim.scenario.catalogue import built_ins, shipped
from saddlesim.wording import exact

_HEADINGS = {
    "landscape": "Landscapes",
    "noise": "Noise",
    "optimizer": "Optimizers",
    "stop": "Stop rules and milestones",
    "measure": "Measures",
}


def _default_text(default: object) -> str:
    if default is REQUIRED:
        return "required"
    if default is None:
        return ""
    if isinstance(default, ByConvention):
        usual = default["torch"]
        others = [f"{convention}: {exact(value)}" for convention, value in default.items() if value != usual]
        return f"{exact(usual)} ({', '.join(others)})" if others else exact(usual)
    return exact(default) or str(default)  # `exact` has no words for a list


def _print_components(components: Iterable[type[Component]]) -> None:
    rows = []
    for component in components:
        first_line = (component.__doc__ or "").splitlines()[0]
        rows.append((component.name, "", first_line))
        for key, parameter in component.parameters.items():
            rows.append((f"  {key}", _default_text(parameter.default), parameter.doc))
    headings = ["name", "default", "meaning"]
    print_table(pd.DataFrame(rows, columns=headings), left=headings)


def _title(scenario: Path) -> str:
    return tomllib.loads(scenario.read_text(encoding="utf-8"))["title"]


def print_catalogue() -> None:
    """Print a table for each kind of built-in component, and one of the shipped scenarios."""
    for kind, components in built_ins().items():
        print_text(_HEADINGS[kind], "bold")
        _print_components(components.values())
        print_text()
    print_text("Scenarios", "bold")
    rows = [(name, _title(path)) for name, path in shipped().items()]
    headings = ["name", "title"]
    print_table(pd.DataFrame(rows, columns=headings), left=headings)
