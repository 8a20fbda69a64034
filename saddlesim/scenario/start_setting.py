"""The scenario's `start` key: a point, or a table that describes a random one."""

from contextlib import nullcontext

import numpy as np

from saddlesim.components import parameters as declare
from saddlesim.components.declaration import NOT_NEGATIVE, Parameter, Variables
from saddlesim.components.landscape import Landscape
from saddlesim.components.starts import Scatter
from saddlesim.errors import InputError, located, unknown

_KEYS: dict[str, Parameter[object]] = {
    "around": declare.vector(None, "the centre; the landscape's own start if omitted"),
    "random": declare.choice("ball", "the distribution", words=("ball", "gaussian")),
    "radius": declare.number(1.0, "of the ball", NOT_NEGATIVE),
    "std": declare.number(1.0, "of the Gaussian", NOT_NEGATIVE),
}
_SHORT_FORMS = {"random": "ball", "ball": "ball", "gaussian": "gaussian"}  # as in start = "random"


def names(given: object) -> set[str]:
    """The variables that a `start` uses."""
    table = _random_table(given)
    if table is None:
        return _KEYS["around"].names(given)
    return {name for key, value in table.items() for name in _KEYS[key].names(value)}


def resolve(given: object, landscape: Landscape, variables: Variables) -> tuple[np.ndarray, Scatter | None]:
    """One cell's start and, if it is random, how its runs are scattered around that.

    A landscape's own `start` wins over the scenario's point, and is the centre of a random one.
    """
    table = _random_table(given)
    if table is None:
        return _centre(given, landscape, variables), None
    centre = _centre(table.get("around"), landscape, variables, key="around")
    with located("random"):
        distribution = _KEYS["random"].resolve(table["random"], variables)
    key = "radius" if distribution == "ball" else "std"
    with located(key):
        size = _KEYS[key].resolve(table.get(key, _KEYS[key].default), variables)
    return centre, Scatter(distribution, size)


def _random_table(given: object) -> dict[str, object] | None:
    """The keys of a random start, with `random` among them. None if the start is a point."""
    if isinstance(given, str) and given.lower() in _SHORT_FORMS:
        return {"random": _SHORT_FORMS[given.lower()]}
    if not isinstance(given, dict):
        return None
    for key in given:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    distribution = given.get("random", "gaussian" if "std" in given else "ball")
    if (distribution == "ball" and "std" in given) or (distribution == "gaussian" and "radius" in given):
        raise InputError("a ball takes a radius, and a gaussian a std")
    return {**given, "random": distribution}


def _centre(point: object, landscape: Landscape, variables: Variables, key: str | None = None) -> np.ndarray:
    """`key` is the one that holds the point, if it is inside a table."""
    if landscape.start is not None:
        centre = landscape.start
    elif point is not None:
        with located(key) if key else nullcontext():
            centre = _KEYS["around"].resolve(point, variables)
    else:
        default = landscape.checked("default_start", landscape.default_start(), (landscape.d,))
        centre = landscape.project(np.asarray(default, float))
    if not np.array_equal(landscape.project(centre), centre):
        raise InputError("lies outside the landscape's box")
    return centre
