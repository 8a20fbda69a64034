"""Reads a figure's `style` into Matplotlib settings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.typing import RcKeyType

from saddlesim.errors import InputError, located, unknown

_FILE_SUFFIX = ".mplstyle"


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `font.size = 8` as a table in a table."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _from_table(table: Mapping[str, Any]) -> mpl.RcParams:
    settings = dict(_flattened(table))
    for key in settings:
        if key not in mpl.rcParams:
            raise InputError(f"{key!r} is not one of Matplotlib's rcParams")
    try:
        return mpl.RcParams(settings)
    except (ValueError, TypeError) as error:
        raise InputError(str(error)) from None


def _from_name(name: str) -> mpl.RcParams:
    if name == "default":
        return mpl.rcParamsDefault
    if name in mpl.style.library:
        return mpl.style.library[name]
    path = Path(name).expanduser()
    if path.is_file():
        try:
            return mpl.rc_params_from_file(path, fail_on_error=True, use_default_template=False)
        except (ValueError, OSError) as error:
            raise InputError(f"{path} cannot be read as a style: {error}") from None
    if path.suffix == _FILE_SUFFIX:
        raise InputError(f"{path}: no such file")
    raise unknown("style", name, ["default", *mpl.style.available])


def settings_of(style: list[str | dict[str, Any]]) -> dict[RcKeyType, Any]:
    """The settings of some styles, each a name, a file or a table. A later one overrides an earlier one."""
    settings: dict[RcKeyType, Any] = {}
    with located("style"):
        for part in style:
            read = _from_name(part) if isinstance(part, str) else _from_table(part)
            # Looking up the backend would start one, and it is no part of a figure's look.
            settings |= {key: read[key] for key in read if key not in ("backend", "interactive")}
    return settings
