"""The names of the columns in a result's tables, and the statuses of a run.

These names are the saved format, and users' code reads them, so none may change.
Import the module, and write `columns.STEPS`.
"""

import re

# Which cell a row belongs to. The sweep's variables are further columns, which the user names.
CELL = "cell"  # a number that joins the tables
LANDSCAPE = "landscape"
NOISE = "noise"
OPTIMIZER = "optimizer"
LABELS = (LANDSCAPE, NOISE, OPTIMIZER)
NO_NOISE = "none"  # the label in NOISE of a cell that has none

# The table of cells.
D = "d"
RUNS = "runs"
MAX_STEPS = "max_steps"
LEAP = "leap"  # the error that was accepted for leaps; 0 if every step was taken
F_STAR = "f_star"
METHOD = "method"  # the optimizer's name, whatever its label
DEFINITION = "definition"  # its settings, as JSON, from which a message says what has changed
IDENTITY = "cell.identity"  # a digest of all that decides its rows
KEPT = "cell.kept"  # a digest of what the names in `trace.keep` stand for; only if it names more than x

# The table of runs.
RUN = "run"
STATUS = "status"
STEPS = "steps"
F = "f"
GRAD_NORM = "grad_norm"
LAMBDA_MIN = "lambda_min"
X = "x"
OF_EVERY_RUN = (RUN, STATUS, STEPS, F, GRAD_NORM, LAMBDA_MIN, X)

# The values of STATUS. The summary has a column of the same name for each of the first three.
REACHED = "reached"  # it met the stop rule
CENSORED = "censored"  # it spent its budget first
DIVERGED = "diverged"
COMPLETED = "completed"  # it spent its budget, and there is no stop rule

# The table of traces holds lists: STEP, and F, GRAD_NORM, X and the measures at those steps.
# Each entry of `trace.keep` is a column too. A vector's entries at one step lie together, as those of X do.
STEP = "step"

# The table of contours holds a grid's two axes, and F at its points, row by row.
ACROSS = "across"
UP = "up"

# The tables of states, from which runs go on.
VARIANT = "variant"  # a number for the steps at which the run is traced, and what is kept; 0 if it is not
STATE = "state"
TRACE = "trace"

# The statistics of the summary, beside REACHED. `statistic` gives the name of a column.
ENTRY = "i"  # of a traced vector, from 1
MEDIAN = "median"
MEAN = "mean"
RESTRICTED_MEAN = "restricted_mean"

# The table of survival has STEP, SHARE, LOW and HIGH.
SHARE = "share"
LOW = "low"
HIGH = "high"

# The table of fits.
SLOPE = "slope"
FACTOR = "factor"
POINTS = "points"
LEFT_OUT = "left_out"
TURNS = "turns"  # whether y both rises and falls, as no power law does

# The table of comparisons.
SPEEDUP = "speedup"
AHEAD = "ahead"

# Tables of tuned values.
LEAPT = "with_leaps"  # whether some cell behind a row leapt; only in results that have such a cell
AT_EDGE = "at_edge"  # whether some best value lies at an end of its grid
EDGES = "edges"  # which ones do, in words
UNMATCHED = "unmatched"  # the settings at which `equal` never has the value `at`; only in tables that have one
REASON = "reason"  # why a row has no value; only in tables that have such a row

# Of a figure's numbers, which also have X.
SERIES = "series"
Y = "y"
OVER = "over"  # the variable that a heatmap has up its side
OF_EVERY_FIGURE = ("panel", "title", SERIES, "x_label", "y_label", X, Y)

_PREDICTED = "predicted_"


def milestone(label: str) -> str:
    """The column of the step at which a milestone was first met, as in `steps_escape`."""
    return f"{STEPS}_{label}"


def predicted(time: str) -> str:
    """The column of theory's value for `STEPS` or for a milestone, as in `predicted_steps`."""
    return _PREDICTED + time


def is_predicted(name: str) -> bool:
    """Whether `predicted` gave this name."""
    return name.startswith(_PREDICTED)


def parameter(kind: str, name: str) -> str:
    """The column of a component's parameter, as in `optimizer.beta`."""
    return f"{kind}.{name}"


def parameter_formula(kind: str, name: str) -> str:
    """The column of a parameter that is a formula in t or x, as in `optimizer.beta_formula`."""
    return f"{parameter(kind, name)}_formula"


def coordinate(index: int) -> str:
    """The column of `x[index]`. Users count from 1, so `x[0]` is `x1`."""
    return f"{X}{index + 1}"


def quantile(share: float) -> str:
    """The name of a quantile, as in `q25` for 0.25."""
    return f"q{100 * share:g}"


def statistic(quantity: str, name: str) -> str:
    """The summary's column for a statistic of a quantity, as in `f_median`. That of `STEPS` is just `median`."""
    return name if quantity == STEPS else f"{quantity}_{name}"


def tuned(variable: str) -> tuple[str, str]:
    """A comparison's columns for the best value on each side, as in `best_eta` and `baseline_best_eta`."""
    return f"best_{variable}", f"baseline_best_{variable}"


def taken(variable: str) -> tuple[str, str]:
    """The columns for what an optimizer and a baseline took for a variable that is rescaled, as in `taken_eta`."""
    return f"taken_{variable}", f"baseline_taken_{variable}"


def with_interval(name: str) -> tuple[str, str, str]:
    """The columns of an estimate and of its interval's ends, as in `median`, `median_low` and `median_high`."""
    return name, f"{name}_{LOW}", f"{name}_{HIGH}"


_RESERVED_NAMES = {
    CELL,
    *LABELS,
    RUNS,
    MAX_STEPS,
    F_STAR,
    METHOD,
    DEFINITION,
    IDENTITY,
    KEPT,
    *OF_EVERY_RUN,
    CENSORED,
    DIVERGED,
}
_RESERVED_PREFIXES = (_PREDICTED, milestone(""), statistic(F, MEDIAN))
_STATISTIC_OF_STEPS = re.compile(rf"({REACHED}|{MEDIAN}|{RESTRICTED_MEAN}|q\d+)(_{LOW}|_{HIGH})?")


def is_reserved(name: str) -> bool:
    """Whether the runs or the summary may have this column, so that no sweep variable or measure can take the name."""
    return name in _RESERVED_NAMES or name.startswith(_RESERVED_PREFIXES) or bool(_STATISTIC_OF_STEPS.fullmatch(name))
