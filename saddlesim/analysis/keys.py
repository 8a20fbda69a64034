"""Refuses the keys that a call, a kind of figure or a kind of claim would otherwise ignore."""

from saddlesim.analysis.samples import is_per_run, names_of, of_cells
from saddlesim.errors import InputError
from saddlesim.scenario.queries import Claim, FigureKind, FigureRequest, Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

OF_A_FILE = ("heading", "size", "style", "legend")
_OF_EVERY_FIGURE = {"kind", "name", "title", "caption", "where", "panels", "x_label", "y_label", "lines", *OF_A_FILE}
_LIMITS = {"x_limits", "y_limits"}
_SCALES = {"x_scale", "y_scale"}
_PREDICTION = {"predicted", "predicted_label"}
_REFERENCE = {"slope", "slope_label"}
_SWEPT = {"x", "y", "statistic", "over"} | _SCALES | _PREDICTION
_OF_FIGURES: dict[FigureKind, set[str]] = {
    "scaling": _SWEPT | _REFERENCE | {"equal", "at", "fit"},
    "comparison": {"y", "statistic", "over", "equal", "at", "y_scale"},
    "slopes": _SWEPT | _REFERENCE | {"equal", "at"},
    "exponents": (_SWEPT - {"over"}) | {"along", "marks"},
    "ridge": _SWEPT | _REFERENCE | {"over_label", "fit"},
    "heatmap": _SWEPT | {"over_label", "fit"},
    "survival": {"y"} | _SCALES,
    "trace": {"y"} | _SCALES | _PREDICTION,
    "paths": set(),
    "cloud": set(),
    "animation": set(),
}


def keys_of(kind: FigureKind) -> set[str]:
    """The keys that a kind of figure can use."""
    lacking = {"x_label", "x_limits"} if kind == "comparison" else set()  # its rows are labelled one by one
    return ((_OF_EVERY_FIGURE | _LIMITS) - lacking) | _OF_FIGURES[kind]


def check_keys(tables: Tables, query: Query) -> None:
    """Refuse a query with a key that could have no effect."""
    if isinstance(query, FigureRequest):
        _check_figure(query)
    if isinstance(query, Claim):
        _check_claim(query)
    if isinstance(query, FigureRequest | Claim) and query.kind in ("ridge", "heatmap"):
        _check_two_axes(tables, query)
    for variable in query.tuned:
        _check_tuned(tables, query, variable)
    if query.x and is_per_run(tables, query.x) and (query.equal or len(query.tuned) > 1):
        raise InputError(
            f"x = {query.x!r} is a quantity of the runs, so one variable in over can only order the points"
        )


def _check_figure(figure: FigureRequest) -> None:
    given = figure.model_dump(exclude_defaults=True)
    # These two ask for what the figure does anyway.
    if figure.fit is False:
        del given["fit"]
    if figure.kind == "trace" and figure.x == columns.STEP:
        del given["x"]
    for key in given:
        if key not in keys_of(figure.kind):
            kinds = ", ".join(kind for kind in _OF_FIGURES if key in keys_of(kind))
            raise InputError(f"kind {figure.kind!r} cannot use {key}, which is for {kinds}")
    for key in ("slope", "predicted"):
        if f"{key}_label" in given and key not in given:
            raise InputError(f"{key}_label needs {key}")
    if figure.kind == "scaling" and figure.fit and "linear" in (figure.x_scale, figure.y_scale):
        raise InputError("fit needs logarithmic axes")
    if figure.kind == "heatmap" and figure.panels in (figure.x, *figure.tuned):
        raise InputError(f"panels cannot be {figure.panels}, which is an axis of the heatmap")


def _check_claim(claim: Claim) -> None:
    if claim.against and claim.kind != "ratio":
        raise InputError(f"kind {claim.kind!r} cannot use against, which is for ratio")
    if claim.over and claim.kind == "leap":
        raise InputError("kind 'leap' cannot use over, since it compares cell with cell")
    if claim.equal and claim.kind == "ridge":
        raise InputError("kind 'ridge' cannot use equal, since it is about the least y")
    if claim.points and claim.points > 1 and not claim.x:
        raise InputError("points counts the values of x, so it needs x")


def _check_two_axes(tables: Tables, query: FigureRequest | Claim) -> None:
    if len(query.tuned) > 1:
        raise InputError(f"kind {query.kind!r} has one axis for over, so it takes one variable")
    for formula in (query.x, *query.tuned):
        if formula and of_cells(tables, formula).dtype.kind not in "fiub":
            raise InputError(f"{formula!r} is not a number")


def _check_tuned(tables: Tables, query: Query, variable: str) -> None:
    if is_per_run(tables, variable):
        raise InputError(f"over: {variable!r} differs between the runs of a cell; use a sweep variable")
    names = set(names_of(tables, variable))
    if names & set(columns.LABELS):
        raise InputError(f"over: {variable!r} is a label; use a sweep variable")
    if names.isdisjoint(tables.sweep_variables) and all(tables.cells[name].nunique() < 2 for name in names):
        raise InputError(f"over: {variable!r} is not swept, so it cannot be tuned")
    if query.x and not is_per_run(tables, query.x) and names == set(names_of(tables, query.x)):
        raise InputError(f"over: {variable!r} is fixed by x, so it cannot be tuned")
