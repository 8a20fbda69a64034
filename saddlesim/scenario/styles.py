"""A figure's `style`: names of Matplotlib's styles, and tables of its settings.

A style file is read at once into such a table, so that saved results can be drawn again without the file.
"""

from collections.abc import Iterator, Mapping
from enum import Enum
from pathlib import Path
from typing import Any

lazy import matplotlib as mpl
lazy from cycler import Cycler
lazy from matplotlib.style import library
lazy from matplotlib.typing import RcKeyType

from saddlesim.errors import InputError, located, unknown

type Style = list[str | dict[str, Any]]
"""Names and tables. A later one overrides an earlier one."""

_NO_PART_OF_A_LOOK = ("backend", "interactive")


def is_style_file(part: object) -> bool:
    return isinstance(part, Path) or (isinstance(part, str) and part.endswith(".mplstyle"))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `font.size = 8` as a table in a table."""
    for key in table.keys() - _NO_PART_OF_A_LOOK:  # looking up the backend would start one
        if isinstance(table[key], Mapping):
            yield from _flattened(table[key], f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", table[key]


def _as_data(key: str, value: object) -> object:
    """A setting in the types that JSON and TOML have, in a form that Matplotlib reads back."""
    if isinstance(value, Cycler):
        return repr(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, list | tuple):
        return [_as_data(key, entry) for entry in value]
    if value is None or isinstance(value, str | int | float):
        return value
    raise InputError(f"{key} holds an object, which cannot be saved with a figure; set it in Matplotlib's rcParams")


def _checked(table: Mapping[str, Any]) -> dict[str, Any]:
    settings = {key: _as_data(key, value) for key, value in sorted(_flattened(table))}
    for key in settings:
        if key not in mpl.rcParams:
            raise InputError(f"{key!r} is not one of Matplotlib's rcParams")
    try:
        mpl.RcParams(settings)
    except (ValueError, TypeError) as error:
        raise InputError(str(error)) from None
    return settings


def _from_file(path: Path) -> Mapping[Any, Any]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        return mpl.rc_params_from_file(path, fail_on_error=True, use_default_template=False)
    except (ValueError, OSError) as error:
        raise InputError(f"{path} cannot be read as a style: {error}") from None


def read_style(parts: list[Any]) -> Style:
    """Check the names, files and tables that a user gave."""
    style: Style = []
    for part in parts:
        if is_style_file(part):
            style.append(_checked(_from_file(Path(part).expanduser())))
        elif isinstance(part, Mapping):
            style.append(_checked(part))
        elif isinstance(part, str):
            style.append(part)  # it is looked up when it is used, since another machine may have other styles
        else:
            raise InputError(f"is {part!r}, but must be a style's name, a .mplstyle file, or a table of settings")
    return style


def _named(name: str) -> mpl.RcParams:
    if name == "default":
        return mpl.rcParamsDefault
    if name not in library:
        raise unknown("style", name, ["default", *sorted(known for known in library if not known.startswith("_"))])
    return library[name]


def settings_of(style: Style) -> dict[RcKeyType, Any]:
    """All the rcParams that a style sets."""
    settings: dict[RcKeyType, Any] = {}
    with located("style"):
        for part in style:
            table = _named(part) if isinstance(part, str) else mpl.RcParams(part)
            settings |= {key: table[key] for key in table if key not in _NO_PART_OF_A_LOOK}
    return settings
