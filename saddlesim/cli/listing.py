"""`saddlesim list`: the components with their parameters, and the shipped scenarios."""

import tomllib

import pandas as pd

from saddlesim.cli.printing import say, show
from saddlesim.components.component import Component
from saddlesim.components.parameters import REQUIRED, ByConvention, Parameter
from saddlesim.scenario.catalogue import built_ins, shipped
from saddlesim.wording import exact

_HEADINGS = {
    "landscape": "Landscapes",
    "noise": "Noise",
    "optimizer": "Optimizers",
    "stop": "Stop rules and milestones",
    "measure": "Measures",
}


def _default(parameter: Parameter) -> str:
    default = parameter.default
    if isinstance(default, ByConvention):
        others = [f"{name}: {exact(value)}" for name, value in default.items() if value != default["torch"]]
        return exact(default["torch"]) + f" ({', '.join(others)})" * bool(others)
    return "required" if default is REQUIRED else "" if default is None else exact(default) or str(default)


def _rows(component: type[Component]) -> list[list[str]]:
    summary = (component.__doc__ or "").splitlines()[0]
    return [[component.name, "", summary]] + [
        [f"  {key}", _default(p), p.doc] for key, p in component.parameters.items()
    ]


def list_everything() -> None:
    for kind, components in built_ins().items():
        say(_HEADINGS[kind], "bold")
        table = pd.DataFrame(
            [row for component in components.values() for row in _rows(component)],
            columns=["name", "default", "meaning"],
        )
        show(table, left=table.columns)
        say()
    say("Scenarios", "bold")
    titles = {name: tomllib.loads(path.read_text(encoding="utf-8"))["title"] for name, path in shipped().items()}
    show(pd.DataFrame({"name": list(titles), "title": list(titles.values())}), left=["name", "title"])
