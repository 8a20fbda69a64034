"""Why a saved cell is displaced, in words."""

import json

from saddlesim.scenario.cells import describe
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

_LONGEST_VALUE = 60


def why_displaced(saved: Tables, position: int, wanted: Tables) -> str:
    """The first difference between a saved cell and the wanted one that is most like it."""
    was = saved.cells.iloc[position]
    alike = wanted.cells[wanted.cells[columns.IDENTITY] == was[columns.IDENTITY]]
    has_successor = was.name in wanted.cells.index
    if has_successor:
        now = wanted.cells.loc[was.name]
    elif len(alike):
        now = alike.iloc[0]
    else:
        name = describe(was[list(columns.LABELS)].to_dict(), was[saved.sweep_variables].dropna().to_dict())
        return f"{name} is no longer asked for"

    if now[columns.IDENTITY] == was[columns.IDENTITY]:
        for key in (columns.RUNS, columns.MAX_STEPS):
            if now[key] < was[key] or (key == columns.MAX_STEPS and now[key] != was[key]):
                return f"{key} was {was[key]:,} and is now {now[key]:,}"
        if saved.scenario["trace"] == wanted.scenario["trace"] and now.get(columns.KEPT) != was.get(columns.KEPT):
            return "a name in trace.keep now stands for something else"
        return "the trace has changed"
    if saved.manifest["numerics"] != wanted.manifest["numerics"]:
        return "this version of saddlesim gives other bits for the same seed"
    return _changed_setting(json.loads(was[columns.DEFINITION]), json.loads(now[columns.DEFINITION]))


def _shown(definition: dict[str, object], key: str) -> str:
    text = "not set" if definition.get(key) is None else str(definition[key])
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."


def _changed_setting(before: dict[str, object], after: dict[str, object]) -> str:
    for key in before | after:
        if before.get(key) != after.get(key) and not key.endswith(".class"):
            return f"{key} was {_shown(before, key)} and is now {_shown(after, key)}"
    names = [str(name) for key, name in after.items() if key.endswith((".name", ".class"))]
    return f"the code or the data of a component ({', '.join(names)}) has changed, or a number that it derives"
