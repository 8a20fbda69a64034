"""The `start` key: a point, or a table that describes a random one."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from saddlesim.components import parameters as declare
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import NOT_NEGATIVE, Variables
from saddlesim.components.starts import Scatter
from saddlesim.errors import InputError, located, unknown

_KEYS = {
    "around": declare.vector(None, "the centre; the landscape's own start if omitted"),
    "random": declare.choice("ball", "the distribution", words=("ball", "gaussian")),
    "radius": declare.number(1.0, "of the ball", NOT_NEGATIVE),
    "std": declare.number(1.0, "of the Gaussian", NOT_NEGATIVE),
}


def _as_table(given: Any) -> dict[str, Any]:
    if isinstance(given, str) and given.lower() in ("random", "ball", "gaussian"):
        return {"random": given.lower().replace("random", "ball")}
    if not isinstance(given, dict):
        return {"around": given}
    for key in given:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    table = {"random": "gaussian" if "std" in given else "ball", **given}
    if {"ball": "std", "gaussian": "radius"}.get(table["random"]) in table:
        raise InputError("a ball takes a radius, and a gaussian a std")
    return table


def names(given: Any) -> set[str]:
    return set().union(*(_KEYS[key].names(value) for key, value in _as_table(given).items()))


def resolve(given: Any, landscape: Landscape, variables: Variables) -> tuple[np.ndarray, Scatter | None]:
    """A landscape's own `start` wins over the scenario's point, and is the centre of a random one."""
    table = _as_table(given)

    def value(key: str) -> Any:
        with located(key) if "random" in table else nullcontext():
            return _KEYS[key].resolve(table.get(key, _KEYS[key].default), variables)

    centre = value("around") if landscape.start is None else landscape.start
    if centre is None:
        centre = landscape.project(
            np.asarray(landscape.checked("default_start", landscape.default_start(), (landscape.d,)), float)
        )
    if not np.array_equal(landscape.project(centre), centre):
        raise InputError("lies outside the landscape's box")
    if "random" not in table:
        return centre, None
    return centre, Scatter(value("random"), value("radius" if value("random") == "ball" else "std"))
