"""Sentences that say what a figure draws, and what a claim measures."""

from collections.abc import Callable, Iterator, Sequence

from saddlesim.analysis.defaults import default_x, default_y
from saddlesim.analysis.figure_files import with_default_x
from saddlesim.analysis.power_laws import asks_for_fit
from saddlesim.analysis.samples import is_per_run, select
from saddlesim.scenario.queries import Claim, FigureRequest, Query
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact, number

_LONGEST_FORMULA = 40
_BARS = "Bars are 95% intervals."
_PLANE = "the plane of the first and last coordinates"


def listed(items: Sequence[str]) -> str:
    """As in "eta, beta and eps"."""
    return " and ".join(part for part in (", ".join(items[:-1]), *items[-1:]) if part)


def _quantity(tables: Tables, formula: str) -> str:
    """A column or a formula, as a sentence names it."""
    if formula == columns.STEPS and tables.has_stop_rule:
        return "number of steps to the stop rule"
    for milestone in tables.scenario["milestone"]:
        if formula == columns.milestone(milestone["label"]):
            return f"number of steps to the milestone “{milestone['label']}”"
    return formula if formula.replace(".", "_").isidentifier() else f"“{formula}”"


def statistic_of(tables: Tables, statistic: str, formula: str) -> str:
    """As in "median number of steps to the stop rule" and "mean of tail_f"."""
    words = _quantity(tables, formula)
    return f"{statistic} {words}" if formula in tables.times else f"{statistic} of {words}"


def _label_for(formula: str, query: Query, key: str) -> str | None:
    """The user's label for an axis, where its formula is too long for a sentence."""
    label = getattr(query, key, None)
    return f"“{label}”" if label and len(formula) > _LONGEST_FORMULA else None


def _y(tables: Tables, query: Query) -> str:
    y = query.y or default_y(tables)
    return _label_for(y, query, "y_label") or f"the {statistic_of(tables, query.statistic, y)}"


def _x(tables: Tables, query: Query) -> str:
    x = query.x or default_x(tables, query.tuned) or ""
    if x and is_per_run(tables, x):
        return f"the {statistic_of(tables, query.statistic, x)}"
    return _label_for(x, query, "x_label") or x


def _tuning(tables: Tables, query: Query) -> Iterator[str]:
    if not query.over:
        return
    first, *others = query.tuned
    if query.x and is_per_run(tables, query.x):
        yield f"Each point is one value of {first}."
    elif query.equal:
        yield (
            f"Each value is interpolated to the {first} at which "
            f"the {statistic_of(tables, query.statistic, query.equal)} is {number(query.at)}."
        )
        if others:
            yield f"It is the least over {listed(others)}, where a method uses them."
    else:
        yield f"Each value is the least over {listed(query.tuned)}, so that each series is at its own best."


def _conditions(conditions: list[str]) -> str:
    return listed([f"“{condition}”" for condition in conditions])


def _fitted(tables: Tables, figure: FigureRequest) -> str:
    points = "all the finite points of a curve"
    if isinstance(figure.fit, tuple):
        low, high = figure.fit
        points = f"the points with {_x(tables, figure)} from {exact(low)} to {exact(high)}"
    return f"Any slope that is given is fitted to {points}; a claim about another range may find another."


def _scaling(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield f"Points show {_y(tables, figure)}, against {_x(tables, figure)}."
    yield from _tuning(tables, figure)
    yield _BARS


def _comparison(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield f"Each row is one series, and its point shows {_y(tables, figure)}."
    yield from _tuning(tables, figure)
    yield _BARS


def _slopes(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield (
        f"Points show the local slope of {_y(tables, figure)} against {_x(tables, figure)}, "
        "fitted through each three neighbouring points."
    )
    yield from _tuning(tables, figure)
    yield _BARS


def _exponents(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield (
        f"Points show the slope of {_y(tables, figure)} against {_x(tables, figure)}, for each value of {figure.along}."
    )
    yield _BARS
    if figure.marks:
        yield f"The scenario adds the marked points {listed([f'“{label}”' for label in figure.marks])}."


def _ridge(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield f"Points show the {figure.tuned[0]} at which {_y(tables, figure)} is least, against {_x(tables, figure)}."
    yield _BARS


def _heatmap(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield f"Colour shows {_y(tables, figure)}, with {_x(tables, figure)} across and {figure.tuned[0]} up."
    if figure.fit is not False:
        yield f"Points mark the {figure.tuned[0]} at which it is least, where that lies inside the grid."
        yield _BARS


def _survival(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    y = figure.y or default_y(tables)
    yield f"Each curve shows the share of a cell's runs whose {_quantity(tables, y)} is above the value on the axis."
    yield "Its band is a 95% interval at each point, not for the whole curve at once."


def _trace(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    y = _quantity(tables, figure.y or columns.F)
    yield f"Each curve shows the median of {y} over a cell's traced runs, step by step."
    yield "Its band holds the middle half of the runs: it is their spread, and not an interval for the median."
    if tables.has_stop_rule:
        yield "A run that has stopped keeps its last value."


def _paths(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    contours = "" if tables.contours is None else ", over the contours of f"
    yield f"Lines show the paths of each cell's first few runs in {_PLANE}{contours}."


def _animation(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    contours = "" if tables.contours is None else ", over the contours of f"
    yield f"An animation: each dot is one run, moving in {_PLANE}{contours}. On paper it is a single frame."


def _cloud(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield (
        f"Each dot is one step of one run, divided by −eta, in {_PLANE}. "
        "That is A g, the noisy gradient g as the method has reshaped it."
    )
    yield "The ellipse lies at two standard deviations."


_WHAT_IS_DRAWN: dict[str, Callable[[Tables, FigureRequest], Iterator[str]]] = {
    "scaling": _scaling,
    "comparison": _comparison,
    "slopes": _slopes,
    "exponents": _exponents,
    "ridge": _ridge,
    "heatmap": _heatmap,
    "survival": _survival,
    "trace": _trace,
    "paths": _paths,
    "animation": _animation,
    "cloud": _cloud,
}


def _sentences(tables: Tables, figure: FigureRequest) -> Iterator[str]:
    yield from _WHAT_IS_DRAWN[figure.kind](tables, figure)
    if asks_for_fit(tables, figure) and figure.kind != "exponents":  # there the slopes are the points themselves
        yield _fitted(tables, figure)
    if figure.panels:
        yield f"There is a panel for each value of {figure.panels}."
    if figure.predicted:
        is_long = len(figure.predicted) > _LONGEST_FORMULA
        source = "a formula in the scenario" if is_long else _quantity(tables, figure.predicted)
        yield f"Dashed lines are predictions, from {source}."
    if figure.slope is not None:
        yield f"The dotted line marks a slope of {number(figure.slope)}, for reference."
    if figure.lines:
        yield f"Vertical lines mark {listed([f'“{label}” at {place}' for label, place in figure.lines.items()])}."
    if tables.leapt[select(tables, figure.where, undecided=True)].any():
        yield "What is marked “with leaps” is approximate."
    if figure.where:
        yield f"Only cells that meet {_conditions(figure.where)} are shown."


def figure_caption(tables: Tables, parts: list[FigureRequest]) -> list[str]:
    """The paragraphs under one file's figure: the user's own captions, and then what is drawn.

    A figure in several parts has a paragraph for each, and one for what holds for all.
    """
    own = " ".join(dict.fromkeys(part.caption for part in parts if part.caption))
    by_part = [list(_sentences(tables, with_default_x(tables, part))) for part in parts]
    drawn = _without_repeats(by_part) if len(parts) > 1 else [" ".join(by_part[0])]
    return [own, *drawn] if own else drawn


def _without_repeats(by_part: list[list[str]]) -> list[str]:
    shared = [sentence for sentence in by_part[0] if all(sentence in sentences for sentences in by_part)]
    paragraphs = []
    for place, sentences in enumerate(by_part, 1):
        if its_own := [sentence for sentence in sentences if sentence not in shared]:
            paragraphs.append(" ".join([f"Part {place}:", *its_own]))
    if shared:
        says_what_is_drawn = by_part[0][0] in shared
        paragraphs.insert(0 if says_what_is_drawn else len(paragraphs), " ".join(["In every part:", *shared]))
    return paragraphs


def claim_caption(tables: Tables, claim: Claim) -> str:
    """What a claim measures, and in which cells."""
    y = _y(tables, claim)
    cells = f" in the cells that meet {_conditions(claim.where)}" if claim.where else ""
    match claim.kind:
        case "value":
            sentences = [f"Measures {y}{cells}."]
        case "ratio":
            sentences = [f"Measures {y}{cells}, divided by the same in those that meet {_conditions(claim.against)}."]
        case "slope":
            sentences = [f"Measures the slope of {y} against {_x(tables, claim)}{cells}."]
        case "ridge":
            best = f"the {claim.tuned[0]} at which {y} is least"
            sentences = [f"Measures the slope, against {_x(tables, claim)}, of {best}{cells}."]
        case "leap":
            sentences = [f"Measures {y} with leaps, divided by the same without them{cells}."]
    if claim.kind != "ridge":
        sentences += _tuning(tables, claim)
    if claim.x and claim.kind not in ("slope", "ridge"):
        sentences.append(f"It is judged at each {claim.x}, and the worst point is shown.")
    return " ".join(sentences)
