"""The figure that a call asks for: one of the scenario's, with some keys changed.

A key changes only that key. The one exception is a key that the change would make false or useless, such as
the `x_label` of another x: it is dropped.
"""

from collections.abc import Mapping
from typing import Any, get_args

from saddlesim.analysis.absent_values import note_absent_values
from saddlesim.analysis.figure_files import default_request, file_name, look_of, requests_by_file
from saddlesim.analysis.keys import OF_A_FILE, keys_of
from saddlesim.analysis.requests import check_query
from saddlesim.analysis.samples import is_per_run, names_of
from saddlesim.errors import unknown
from saddlesim.scenario.queries import FigureKind, FigureRequest
from saddlesim.storage.tables import Tables

type Keys = Mapping[str, Any]
"""Keys of a figure, as they were passed. None stands for a key's default."""

# For each key, the keys that describe its value.
_DESCRIBED_BY = {
    "kind": {"y_label", "y_limits", "y_scale", "slope", "slope_label", "caption"},
    "x": {"x_label", "x_limits", "lines", "marks", "slope", "slope_label", "caption"},
    "y": {"y_label", "y_limits", "marks", "slope", "slope_label", "predicted", "predicted_label", "caption"},
    "over": {"over_label", "caption"},
    "along": {"x_label", "x_limits", "lines", "marks", "predicted", "predicted_label", "caption"},
    "statistic": {"y_label"},
    "slope": {"slope_label"},
    "predicted": {"predicted_label"},
}
_WHAT_IS_DRAWN = {"kind", "x", "y", "over", "along"}
_KINDS_WITH_X_ACROSS = {"scaling", "slopes", "ridge", "heatmap"}


def _changed(request: FigureRequest, keys: Keys) -> set[str]:
    present = request.model_dump()
    return {key for key, value in keys.items() if value != present.get(key)}


def _kind_for(request: FigureRequest, keys: Keys) -> FigureKind:
    """The figure's own kind, unless it cannot use the keys and the default kind can, as with x for a trace."""
    kinds = get_args(FigureKind.__value__)
    if kind := keys.get("kind"):
        if kind not in kinds:
            raise unknown("kind", str(kind), kinds)
        return kind
    given = {key for key in _changed(request, keys) if keys[key] is not None}
    return "scaling" if not given <= keys_of(request.kind) and given <= keys_of("scaling") else request.kind


def _lost_with_the_kind(old: FigureKind, new: FigureKind) -> set[str]:
    lost = set(FigureRequest.model_fields) - keys_of(new)
    if not {old, new} <= _KINDS_WITH_X_ACROSS:
        lost |= {"x_label", "x_limits", "x_scale", "lines", "predicted", "predicted_label"}
    if "trace" in (old, new):  # its formulas are in the traced quantities, and not in the runs' columns
        lost |= {"x", "y"}
    return lost


def _variables(tables: Tables, formulas: object) -> set[str]:
    """The columns of the cells that the value of x, `over` or `panels` names."""
    listed = formulas if isinstance(formulas, list | tuple) else [formulas]
    exact = [formula for formula in listed if isinstance(formula, str) and not is_per_run(tables, formula)]
    return {name for formula in exact for name in names_of(tables, formula)}


def _displaced(tables: Tables, request: FigureRequest, keys: Keys) -> set[str]:
    """A variable has one role. If the keys give it another, the key of its old role is dropped."""
    roles = ("x", "over", "panels")
    reassigned = {name for role in roles for name in _variables(tables, keys.get(role))}
    return {role for role in roles if role not in keys and _variables(tables, getattr(request, role)) & reassigned}


def _dropped(tables: Tables, request: FigureRequest, keys: Keys) -> set[str]:
    """The keys of a request that these changes make false or useless."""
    dropped = _displaced(tables, request, keys)
    changed = _changed(request, keys) | dropped
    for key in changed:
        dropped |= _DESCRIBED_BY.get(key, set())
    if "x" in changed and isinstance(request.fit, tuple):
        dropped.add("fit")
    if "over" in changed and not keys.get("over"):
        dropped |= {"equal", "at"}
    if "kind" in changed:
        dropped |= _lost_with_the_kind(request.kind, keys["kind"])
    return dropped


def _amended(tables: Tables, request: FigureRequest, keys: Keys) -> FigureRequest:
    keys = {**keys, "kind": _kind_for(request, keys)}
    dropped = _dropped(tables, request, keys)
    kept = {key: value for key, value in request.model_dump(exclude_defaults=True).items() if key not in dropped}
    amended = FigureRequest.read({key: value for key, value in (kept | keys).items() if value is not None})
    check_query(tables, amended)
    if "where" in keys:
        note_absent_values(tables, amended.where)
    return amended


def amended_file(tables: Tables, parts: list[FigureRequest], keys: Keys) -> list[FigureRequest]:
    """The parts of one file, with these keys changed. If they change what is drawn, only one part is left."""
    look = look_of(parts).model_dump(include=set(OF_A_FILE))
    of_that_kind = [part for part in parts if part.kind == keys.get("kind")]
    first = of_that_kind[0] if of_that_kind else parts[0]
    if "kind" in keys or _changed(first, keys) & _WHAT_IS_DRAWN:
        parts = [first]
    return [_amended(tables, part, look | dict(keys)) for part in parts]


def _chosen_file(files: dict[str, list[FigureRequest]], keys: Keys) -> str:
    """The one of that name, or else the first of that kind, or else the first."""
    for name in files:
        if name.removesuffix(".gif") == keys.get("name"):
            return name
    for name, parts in files.items():
        if any(part.kind == keys.get("kind") for part in parts):
            return name
    return next(iter(files))


def _without_a_figure(tables: Tables, keys: Keys) -> FigureRequest:
    """Where the scenario has no figure, `kind` or `x` describes a new one, and other keys amend the default."""
    if "kind" in keys or "x" in keys:
        return _amended(tables, FigureRequest(), keys)
    default = default_request(tables)
    if "over" in keys:  # the default may be a heatmap, which has its own use for `over`
        default = FigureRequest(panels=default.panels)
    return _amended(tables, default, keys)


def chosen_figure(tables: Tables, keys: Keys) -> tuple[str, list[FigureRequest]]:
    """The name of a figure's file, and its parts, for the keys of `Result.plot`."""
    if not tables.scenario["figure"]:
        request = _without_a_figure(tables, keys)
        return file_name(request, request.name), [request]
    files = requests_by_file(tables)
    name = _chosen_file(files, keys)
    if not keys:
        return name, files[name]
    parts = amended_file(tables, files[name], keys)
    has_another_kind = all(part.kind != parts[0].kind for part in files[name])
    if keys.get("name") or has_another_kind:
        name = file_name(parts[0], keys.get("name"))
    return name, parts
