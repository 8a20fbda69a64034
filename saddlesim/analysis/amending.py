"""The figure that a call asks for: one of the scenario's, with some keys changed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_args

from saddlesim.analysis.figure_files import default_request, file_name, requests_by_file
from saddlesim.analysis.keys import OF_A_FILE, keys_of
from saddlesim.analysis.requests import check_query
from saddlesim.errors import InputError, unknown
from saddlesim.scenario.queries import FigureKind, FigureRequest
from saddlesim.storage.tables import Tables

# The keys that say what is drawn, each with the keys that would no longer be true if it changed.
_DEPENDANTS = {
    "kind": ("y_label", "y_scale", "slope", "caption"),
    "x": ("x_label", "lines", "marks", "slope", "caption"),
    "y": ("y_label", "marks", "slope", "predicted", "caption"),
    "over": ("over_label", "caption"),
    "along": ("x_label", "lines", "marks", "predicted", "caption"),
}
_KINDS_WITH_X_ACROSS = ("scaling", "slopes", "ridge", "heatmap")


def _stale_keys(request: FigureRequest, keys: Mapping[str, Any], kind: FigureKind) -> set[str]:
    """The keys of a request that these changes make false or useless."""
    given = request.model_dump()
    changed = {key for key, value in keys.items() if value != given.get(key)}
    stale = {dependant for key in changed for dependant in _DEPENDANTS.get(key, ())}
    if "statistic" in changed and request.statistic in (request.y_label or ""):
        stale.add("y_label")
    if "x" in changed and isinstance(request.fit, tuple):
        stale.add("fit")
    if "over" in changed and not keys["over"]:
        stale |= {"equal", "at"}
    if kind != request.kind:
        stale |= set(given) - keys_of(kind)
        if not (kind in _KINDS_WITH_X_ACROSS and request.kind in _KINDS_WITH_X_ACROSS):
            stale |= {"x_label", "x_scale", "lines", "predicted"}
        if "trace" in (kind, request.kind):  # its formulas are in the traced quantities, not in the runs' columns
            stale |= {"x", "y"}
    return stale | {f"{key}_label" for key in ("slope", "predicted") if key in stale | changed}


def _amended(tables: Tables, request: FigureRequest, keys: Mapping[str, Any]) -> FigureRequest:
    given = {key: value for key, value in keys.items() if value is not None}
    kind = given.get("kind", request.kind)
    if kind not in get_args(FigureKind.__value__):
        raise unknown("kind", str(kind), get_args(FigureKind.__value__))
    dropped = _stale_keys(request, keys, kind) | set(keys)
    kept = {key: value for key, value in request.model_dump(exclude_defaults=True).items() if key not in dropped}
    amended = FigureRequest.read(kept | given)
    check_query(tables, amended)
    return amended


def _new_request(tables: Tables, keys: Mapping[str, Any]) -> FigureRequest:
    """Keys with neither `kind` nor `x` amend the default figure."""
    if "kind" in keys or "x" in keys:
        return _amended(tables, FigureRequest(), keys)
    default = default_request(tables)
    if "over" in keys:  # the default may be of a kind that cannot tune, or have that variable for x
        default = FigureRequest(panels=default.panels)
    return _amended(tables, default, keys)


def _chosen_file(files: dict[str, list[FigureRequest]], keys: Mapping[str, Any]) -> str:
    """The one of that name, or else the first of that kind, or else the first."""
    by_name = [name for name in files if keys.get("name") in (name, name.removesuffix(".gif"))] or list(files)
    by_kind = [name for name in by_name if any(part.kind == keys.get("kind") for part in files[name])]
    return (by_kind or by_name)[0]


def amended_file(tables: Tables, requests: list[FigureRequest], keys: Mapping[str, Any]) -> list[FigureRequest]:
    """The parts of one file, with these keys changed. Keys that say what is drawn make it a file of one part."""
    if _DEPENDANTS.keys().isdisjoint(keys):
        parts = requests
    else:
        parts = [next((part for part in requests if part.kind == keys.get("kind")), requests[0])]
    look = {key: getattr(part, key) for part in requests for key in OF_A_FILE if getattr(part, key) is not None}
    with suppress(InputError):
        return [_amended(tables, part, look | dict(keys)) for part in parts]
    # The scenario's figure cannot take the keys, as a trace cannot take x, so they describe another.
    return [_new_request(tables, look | dict(keys))]


def chosen_figure(tables: Tables, keys: Mapping[str, Any]) -> tuple[str, list[FigureRequest]]:
    """The name of a figure's file, and its parts, for the keys of `Result.plot`."""
    if not tables.scenario["figure"]:
        parts = [_new_request(tables, keys)]
        return file_name(parts[0], parts[0].name), parts
    files = requests_by_file(tables)
    name = _chosen_file(files, keys)
    if not keys:
        return name, files[name]
    parts = amended_file(tables, files[name], keys)
    is_renamed = keys.get("name") or parts[0].kind not in [part.kind for part in files[name]]
    return (file_name(parts[0], keys.get("name")) if is_renamed else name), parts
