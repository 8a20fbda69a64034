"""Why the runs of a cell spent their budget, as far as their last iterates show, and whether more steps can help."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from saddlesim.analysis.grouping import keys_behind
from saddlesim.limits import MAX_DENSE_D
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# These load the compiler, which most results can be printed without.
lazy from saddlesim.components.landscape import Landscape
lazy from saddlesim.components.optimizer import Optimizer
lazy from saddlesim.scenario.recorded_classes import built_ins_by_label

_ETA = columns.parameter(columns.OPTIMIZER, "eta")
_LEVEL = columns.parameter("stop", "f")
_RADIUS = columns.parameter("stop", "radius")
_BATCH = columns.parameter(columns.LANDSCAPE, "batch")

_VANISHING_GRADIENT = 1e-10
_NEGLIGIBLE_SHARE = 1e-12  # of the fall in f, or of the squared distance, that the stop rule still asks for


def _of_cells(tables: Tables, name: str) -> np.ndarray:
    """A column of the cells as numbers, which is all NaN if no cell has it."""
    if name not in tables.cells:
        return np.full(len(tables.cells), np.nan)
    return pd.to_numeric(tables.cells[name], errors="coerce").to_numpy(float, na_value=np.nan)


def _rests_at_minimum(tables: Tables) -> np.ndarray:
    """For each row: whether all that is left of its way down is negligible beside what the rule asks."""
    f, slope, curvature = (tables.column(name) for name in (columns.F, columns.GRAD_NORM, columns.LAMBDA_MIN))
    level, radius = (_of_cells(tables, name)[tables.positions] for name in (_LEVEL, _RADIUS))
    with np.errstate(all="ignore"):
        way_left, fall_left = slope / curvature, slope**2 / (2 * curvature)
        is_near = (fall_left < _NEGLIGIBLE_SHARE * (f - level)) | (way_left**2 < _NEGLIGIBLE_SHARE * radius**2)
    return (slope == 0) | ((curvature > 0) & is_near)


def _is_noiseless(tables: Tables) -> np.ndarray:
    """For each cell: whether its steps are known to draw nothing. A user's method or landscape may draw."""
    cells = tables.cells
    methods = built_ins_by_label(tables, columns.OPTIMIZER, Optimizer)
    landscapes = built_ins_by_label(tables, columns.LANDSCAPE, Landscape)
    quiet = [label for label, method in methods.items() if not method.adds_noise]
    exact = [label for label, landscape in landscapes.items() if not landscape.sampled]
    has_full_batch = cells[columns.LANDSCAPE].isin(landscapes) & (_of_cells(tables, _BATCH) == 0)
    has_exact_gradient = cells[columns.LANDSCAPE].isin(exact) | has_full_batch
    adds_none = (cells[columns.NOISE] == columns.NO_NOISE) & cells[columns.OPTIMIZER].isin(quiet)
    return (adds_none & has_exact_gradient).to_numpy()


def _stalls_at_saddle(tables: Tables) -> np.ndarray:
    """For each cell: whether every run ended where f curves down and is all but flat, with no noise to move it."""
    curves_down = tables.column(columns.LAMBDA_MIN) < 0
    is_flat = tables.column(columns.GRAD_NORM) < _VANISHING_GRADIENT
    is_at_saddle = tables.in_every_run(curves_down & is_flat)
    return is_at_saddle & _is_noiseless(tables) if is_at_saddle.any() else is_at_saddle


def _has_zero_coordinate(tables: Tables) -> np.ndarray:
    """For each row: whether some coordinate of its last iterate is exactly 0."""
    assert tables.rows is not None
    x = tables.rows[columns.X].combine_chunks()
    rows = pc.list_parent_indices(x).filter(pc.equal(x.flatten(), 0)).to_numpy()
    return np.bincount(rows, minlength=len(x)) > 0


def _smaller_step_arrives(tables: Tables) -> np.ndarray:
    """For each cell: whether most runs with a smaller eta, on the same problem, arrive within its budget."""
    cells, eta = tables.cells, _of_cells(tables, _ETA)
    if np.isnan(eta).all():
        return np.full(len(cells), False)
    swept = keys_behind(tables, np.arange(len(cells)), _ETA) - set(columns.LABELS)
    problem = [name for name in cells if name.startswith(("landscape.", "noise.", "stop."))]
    same = [key for key in tables.keys if key not in swept] + problem + [columns.D]
    steps = np.where(tables.has_status(columns.REACHED), tables.column(columns.STEPS), np.inf)
    medians = pd.Series(steps).groupby(tables.positions).median().reindex(range(len(cells))).to_numpy()
    found = pd.DataFrame({"eta": eta, "median": np.where(tables.complete, medians, np.inf)})
    found["series"] = cells.groupby(same, dropna=False).ngroup().to_numpy()
    soonest_so_far = found.dropna().sort_values("eta").groupby("series")["median"].cummin()
    return soonest_so_far.reindex(found.index).to_numpy() < _of_cells(tables, columns.MAX_STEPS)


def ended_on_corner(tables: Tables) -> np.ndarray:
    """For each row: whether its lambda_min is null, though it was not skipped for a large d or large data."""
    is_computed = (_of_cells(tables, columns.D) <= MAX_DENSE_D) & np.isnan(_of_cells(tables, _BATCH))
    is_null = np.isnan(tables.column(columns.LAMBDA_MIN)) & ~tables.has_status(columns.DIVERGED)
    return is_null & is_computed[tables.positions]


def _stalls_on_corner(tables: Tables) -> np.ndarray:
    """For each cell: whether every run ended on a corner, with no noise to move it."""
    is_on_corner = tables.in_every_run(ended_on_corner(tables))
    return is_on_corner & _is_noiseless(tables) if is_on_corner.any() else is_on_corner


def has_no_step(tables: Tables) -> np.ndarray:
    """For each cell: whether its eta is 0, so that not even noise could move it."""
    return _of_cells(tables, _ETA) == 0


def why_runs_wait(tables: Tables) -> Iterator[tuple[np.ndarray, str]]:
    """Pairs of a flag for each cell and a clause to follow "every run is censored". The first that applies counts."""
    curves_down = tables.column(columns.LAMBDA_MIN) < 0
    yield (
        _of_cells(tables, _LEVEL) <= _of_cells(tables, columns.F_STAR),
        ", because the stop rule's f is not above f_star, the least value of f; raise it",
    )
    yield has_no_step(tables), ", because eta is 0"
    yield (
        _stalls_at_saddle(tables),
        ", and has all but stopped at a saddle, which it may never leave without noise; add noise or move the start",
    )
    yield _stalls_on_corner(tables), ", on a corner that it may never leave without noise; add noise or move the start"
    yield (
        tables.in_every_run(_rests_at_minimum(tables)),
        ", and has come to rest where the stop rule is not met; loosen the rule, add noise or move the start",
    )
    yield _smaller_step_arrives(tables), ", though a smaller eta arrives in time; this step is probably too large"
    yield (
        tables.in_every_run(curves_down & _has_zero_coordinate(tables)),
        ", where f curves down and a coordinate is still exactly 0. If the way out lies along that one, "
        "add noise to it or move the start; otherwise raise max_steps",
    )
    yield np.full(len(tables.cells), True), "; raise max_steps and run again to continue them"
