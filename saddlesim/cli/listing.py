"""`saddlesim list`: the components with their parameters, and the shipped scenarios."""

import itertools
import json
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from saddlesim.cli.printing import print_text, print_unbroken
from saddlesim.components.component import Component
from saddlesim.components.defaults import default_text
from saddlesim.components.parameters import ANY, REQUIRED, Parameter
from saddlesim.components.prose import paragraphs
from saddlesim.errors import unknown
from saddlesim.scenario.catalogue import built_ins, plain, shipped
from saddlesim.scenario.rerun import tables_of
from saddlesim.scenario.schema import COMPONENT_HEADINGS, COMPONENT_KINDS
from saddlesim.wording import exact

_SCENARIO = "scenario"
_TABLE_HEADERS = {
    "landscape": "[landscape]",
    "noise": "[noise]",
    "optimizer": "[[optimizer]]",
    "stop": "[stop]  # or [[milestone]], to note the step and go on",
    "measure": "[[measures]]",
}
_EXAMPLE_VALUES = {
    ("quadratic", "curvature"): [1, -0.1],
    ("formula", "f"): "x1^2 - x2^2 + x2^4",
    ("softmax_regression", "data"): "moons",
}
_EXAMPLE_NUMBER = 0.01  # for any other parameter that is required


def _written(value: object) -> str:
    return exact(value) or str(value)  # `exact` has no words for a list


def _allowed_text(parameter: Parameter[Any]) -> str:
    interval = [] if parameter.within == ANY else [f"in {parameter.within}"]
    return " or ".join([*interval, *(f'"{word}"' for word in parameter.words)])


def _shared_parameters(first: type[Component], *others: type[Component]) -> list[str]:
    """The names of the parameters that all these components have, with the same default."""
    return [
        key
        for key, parameter in first.parameters.items()
        if all(key in other.parameters and other.parameters[key].default == parameter.default for other in others)
    ]


def _parameters_text(component: type[Component], keys: Iterable[str]) -> str:
    """Some of a component's parameters with their defaults, as in "tau (required), rho = 1, tau_h"."""
    texts = []
    for key in keys:
        default = component.parameters[key].default
        if default is REQUIRED:
            texts.append(f"{key} (required)")
        elif default is None:
            texts.append(key)
        else:
            texts.append(f"{key} = {default_text(key, component.parameters, _written)}")
    return ", ".join(texts)


def _print_kind(kind: str) -> None:
    components = built_ins()[kind]
    first, *others = components.values()
    shared = _shared_parameters(first, *others)
    headings = [COMPONENT_HEADINGS[section] for section, its_kind in COMPONENT_KINDS.items() if its_kind == kind]
    print_text(" and ".join(headings).capitalize(), "bold")
    if shared:
        print_text(f"All take: {_parameters_text(first, shared)}", hang=2)
    for name, component in components.items():
        print_text(f"{name}: {paragraphs(component)[0]}", indent=2, hang=4)
        if own := [key for key in component.parameters if key not in shared]:
            print_text(_parameters_text(component, own), "dim", indent=6)


def _title(scenario: Path) -> str:
    return tomllib.loads(scenario.read_text(encoding="utf-8"))["title"]


def _print_scenarios() -> None:
    print_text("Scenarios", "bold")
    for name, path in shipped().items():
        print_text(f"{name}: {_title(path)}", indent=2, hang=4)


def print_catalogue() -> None:
    """Print every built-in component with its formula and its parameters' defaults, and the shipped scenarios."""
    for kind in built_ins():
        _print_kind(kind)
        print_text()
    _print_scenarios()
    print_text()
    print_text("`saddlesim list NAME` describes any one of these.")


def toml_lines(component: type[Component]) -> list[str]:
    """The table that puts a component in a scenario, with its step size and whatever is required."""
    lines = [_TABLE_HEADERS[component.kind], f'name = "{component.name}"']
    for key, parameter in component.parameters.items():
        if parameter.default is REQUIRED or (component.name, key) in _EXAMPLE_VALUES:
            lines.append(f"{key} = {json.dumps(_EXAMPLE_VALUES.get((component.name, key), _EXAMPLE_NUMBER))}")
        elif key == "eta" and isinstance(parameter.default, float):
            lines.append(f"{key} = {parameter.default}")
    return lines


def _print_component(component: type[Component]) -> None:
    print_text(f"{component.name} ({component.kind}; in Python, ss.{component.__name__})", "bold")
    for text in paragraphs(component):
        if text.startswith(" "):  # equations, one on each line
            for line in text.splitlines():
                print_text(" ".join(line.split()), indent=2, hang=4)
        else:
            print_text(text)
        print_text()
    for key, parameter in component.parameters.items():
        allowed = _allowed_text(parameter)
        heading = _parameters_text(component, [key]) + (f"; {allowed}" if allowed else "")
        print_text(heading, "bold", indent=2, hang=2)
        print_text(parameter.doc, indent=6)
    if component.parameters:
        print_text()
    print_text("In a scenario:")
    for line in toml_lines(component):
        print_unbroken(f"  {line}")


def _print_scenario(name: str) -> None:
    text = shipped()[name].read_text(encoding="utf-8")
    document = tomllib.loads(text)
    print_text(f"{name} (scenario): {document['title']}", "bold", hang=2)
    comment = itertools.takewhile(lambda line: line.startswith("#"), text.splitlines())
    print_text(" ".join(line.removeprefix("#").strip() for line in comment))
    print_text()
    for key in ("landscape", "noise", "optimizer", "stop"):
        if labels := [str(table.get("label", table["name"])) for table in tables_of(document, key)]:
            print_text(f"{key}: {'; '.join(labels)}", hang=2)
    if "sweep" in document:
        print_text(f"sweep: {', '.join(document['sweep'])}", hang=2)
    for claim in document.get("claim", []):
        print_text(f"claim: {claim['text']}", hang=2)
    print_text()
    print_text(f"To run it: saddlesim run {name}")
    print_text(f"To edit a copy: saddlesim new FILE --from {name}")


def print_entry(name: str) -> None:
    """Describe a kind of component, one component, or a shipped scenario. A name such as octopus may be two of them."""
    wanted = plain(name)
    kinds = {"milestone": "stop", **{kind: kind for kind in built_ins()}}
    if wanted.removesuffix("s") == _SCENARIO:
        _print_scenarios()
        return
    if kind := kinds.get(wanted.removesuffix("s")):
        _print_kind(kind)
        return
    everything = [component for of_kind in built_ins().values() for component in of_kind.values()]
    components = [each for each in everything if wanted in (plain(each.name), plain(each.__name__))]
    scenarios = [scenario for scenario in shipped() if plain(scenario) == wanted]
    if not components and not scenarios:
        known = [*(each.name for each in everything), *shipped(), *kinds, _SCENARIO]
        raise unknown("name", name, known, otherwise="`saddlesim list` shows them all")
    for component in components:
        _print_component(component)
    if components and scenarios:
        print_text()
    for scenario in scenarios:
        _print_scenario(scenario)
