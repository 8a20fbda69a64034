"""Checks a scenario's figures and claims against its cells, so that none fails after the runs."""

import re

from saddlesim.analysis.bands import require_trace
from saddlesim.analysis.defaults import default_x
from saddlesim.analysis.figure_files import look_of, requests_by_file
from saddlesim.analysis.keys import check_keys
from saddlesim.analysis.samples import Samples, names_of, of_cells, select
from saddlesim.analysis.traced_formulas import TracedFormula
from saddlesim.errors import InputError, check_backslashes, located, unknown
from saddlesim.formulas.conditions import check_words
from saddlesim.scenario.queries import FigureRequest, Query
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.styles import settings_of
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

_PREDICTED_TIME = re.compile(rf"\b{columns.predicted(columns.STEPS)}")  # a milestone's column begins alike


def wants_predictions(scenario: Scenario) -> bool:
    """Whether a figure or a claim names one of theory's times, which are worked out only then."""
    return any(_PREDICTED_TIME.search(query.model_dump_json()) for query in [*scenario.figure, *scenario.claim])


def check_requests(scenario: Scenario, tables: Tables) -> None:
    """Refuse the first faulty figure or claim, by its number. `tables` need hold no rows yet."""
    for number, figure in enumerate(scenario.figure, 1):
        with located(f"figure {number}"):
            check_query(tables, figure)
    if scenario.figure:
        for name, requests in requests_by_file(tables).items():
            with located(f"figure {name}"):
                look_of(requests)  # refuses parts that disagree
    for number, claim in enumerate(scenario.claim, 1):
        with located(f"claim {number}"):
            check_query(tables, claim)


def check_query(tables: Tables, query: Query) -> None:
    """Refuse a query that these cells could not answer. `tables` need hold no rows yet."""
    _check_conditions(tables, query.conditions())
    for variable in query.tuned:
        with located("over"):
            names_of(tables, variable)
    is_trace = isinstance(query, FigureRequest) and query.kind == "trace"
    for key, formula in query.formulas().items():
        if not formula:
            continue
        # Each is worked out only for the faults that this shows.
        with located(key):
            if is_trace:
                require_trace(tables)
                TracedFormula(tables, formula)
            else:
                Samples(tables, formula)
    check_keys(tables, query)
    if isinstance(query, FigureRequest):
        _check_figure(tables, query)


def _check_conditions(tables: Tables, conditions: list[str]) -> None:
    # `where` may have removed all the cells with some label, so the labels come from the scenario.
    labels = {columns.NO_NOISE}
    for kind in columns.LABELS:
        labels.update(component["label"] for component in tables.scenario[kind])
    for condition in conditions:
        words = set(labels)
        for name in names_of(tables, condition):
            if name in tables.cells:
                words.update(value for value in tables.cells[name].unique() if isinstance(value, str))
        check_words(condition, sorted(words))
    select(tables, conditions, undecided=True)


def _check_figure(tables: Tables, figure: FigureRequest) -> None:
    if figure.panels and figure.panels not in tables.cells:
        raise unknown("column", figure.panels, tables.cells)
    if figure.along and figure.along not in tables.sweep_variables:
        raise unknown("sweep variable", figure.along, tables.sweep_variables)
    if figure.kind == "cloud" and tables.leapt[select(tables, figure.where, undecided=True)].any():
        raise InputError("kind 'cloud' shows single steps, and a leap skips them; add where = 'leap == 0'")
    if figure.kind == "trace":
        require_trace(tables)
    if figure.kind in ("paths", "cloud", "animation"):
        require_trace(tables)
        trace = tables.scenario["trace"]
        has_no_paths = trace is not None and trace.get("paths") == 0
        if has_no_paths or tables.cells[columns.D].min() < 2:
            raise InputError(f"kind {figure.kind!r} needs d of 2 or more, and a trace with some paths")
    if figure.kind in ("scaling", "slopes") and not (figure.x or default_x(tables, figure.tuned)):
        raise InputError(f"kind {figure.kind!r} needs x, since no {'other ' if figure.over else ''}number is swept")
    for key in ("title", "heading", "x_label", "y_label", "over_label", "slope_label", "predicted_label"):
        with located(key):
            check_backslashes(getattr(figure, key) or "")
    if figure.style:
        settings_of(figure.style)
    for formula in figure.lines.values():
        of_cells(tables, str(formula))
