"""Turns the options of `saddlesim plot` into the keys of a figure."""

from contextlib import suppress
from typing import cast

from saddlesim.scenario.queries import FigureKeys


def _size(text: str) -> object:
    with suppress(ValueError):
        return [float(side) for side in text.lower().split("x")]
    return text


def figure_keys(size: str | None, style: str | None, legend: str | None) -> FigureKeys:
    """The figure's keys for the options that were given. Their values are checked when the figure is read."""
    keys: dict[str, object] = {}
    if size is not None:
        keys["size"] = _size(size)
    if style is not None:
        keys["style"] = style
    if legend is not None:
        keys["legend"] = {"true": True, "false": False}.get(legend.lower(), legend)
    return cast(FigureKeys, keys)
