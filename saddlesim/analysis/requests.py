"""Checks a scenario's figures and claims against its cells, so that none fails after the runs."""

import re
from collections.abc import Iterator

from saddlesim.analysis.bands import require_trace, traced_names
from saddlesim.analysis.curves import default_x
from saddlesim.analysis.samples import Samples, names_of, of_cells, select
from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas.conditions import check_words
from saddlesim.scenario.queries import Claim, Figure, Query
from saddlesim.scenario.schema import Scenario
from saddlesim.storage.tables import Tables


def _queries(scenario: Scenario) -> Iterator[tuple[str, Query]]:
    for key in ("figure", "claim"):
        yield from ((f"{key} {number}", query) for number, query in enumerate(getattr(scenario, key), 1))


def wants_predictions(scenario: Scenario) -> bool:
    return any(re.search(r"\bpredicted_steps", query.model_dump_json()) for _, query in _queries(scenario))


def _check_figure(tables: Tables, figure: Figure) -> None:
    if figure.panels and figure.panels not in tables.cells:
        raise unknown("column", figure.panels, tables.cells)
    if figure.kind in ("paths", "cloud", "animation"):
        require_trace(tables)
        if tables.cells["d"].min() < 2 or (tables.scenario["trace"] or {}).get("paths") == 0:
            raise InputError(f"kind {figure.kind!r} needs d of 2 or more, and a trace with some paths")
    if figure.kind in ("scaling", "slopes") and not (figure.x or default_x(tables)):
        raise InputError(f"kind {figure.kind!r} needs x, since no number is swept")
    for formula in figure.lines.values():
        of_cells(tables, str(formula))


def check_query(tables: Tables, query: Query) -> None:
    """`tables` need hold no rows yet."""
    # A smaller variant may leave out the cells of a claim, so the words come from the whole scenario.
    words = {"none", *(part["label"] for kind in tables.keys[:3] for part in tables.scenario[kind])}
    conditions = query.where + (query.against if isinstance(query, Claim) else [])
    for condition in conditions:
        named = [name for name in names_of(tables, condition) if name in tables.cells]
        values = {value for name in named for value in tables.cells[name].unique() if isinstance(value, str)}
        check_words(condition, words | values)
    select(tables, conditions, undecided=True)
    for key in ("x", "y", "over", "equal", *["predicted"] * isinstance(query, Figure)):
        with located(key):
            if formula := getattr(query, key):
                traced = isinstance(query, Figure) and query.kind == "trace"
                traced_names(tables, formula) if traced else Samples(tables, formula)
    if isinstance(query, Figure):
        _check_figure(tables, query)
        if query.kind == "trace":
            require_trace(tables)


def check_requests(scenario: Scenario, tables: Tables) -> None:
    for place, query in _queries(scenario):
        with located(place):
            check_query(tables, query)
