"""Sentences that go with the summary, on cells whose numbers might puzzle."""

from collections.abc import Iterator

import numpy as np

from saddlesim.analysis.missing_measures import why_missing
from saddlesim.analysis.naming import name_of, with_taken_values
from saddlesim.analysis.taken_values import taken_columns
from saddlesim.present.waiting import ended_on_corner, has_no_step, why_runs_wait
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

_NO_VALUE_AT_START = (
    "f or its derivatives could not be computed at the start, which lies outside the domain of f "
    "or at a corner such as the root of 0"
)


def _remarks(tables: Tables) -> Iterator[tuple[np.ndarray, str]]:
    """Pairs of a flag for each cell, and a remark on the cells whose flag is set."""
    took_no_step = tables.column(columns.STEPS) == 0
    lambda_min = tables.column(columns.LAMBDA_MIN)

    on_saddle = (tables.column(columns.GRAD_NORM) == 0) & (lambda_min < 0)
    stuck = tables.has_status(columns.CENSORED, columns.COMPLETED) & on_saddle & ~has_no_step(tables)[tables.positions]
    all_stuck = tables.in_every_run(stuck)
    yield (
        all_stuck,
        "every run sits on a saddle, where the gradient is exactly 0. Nothing can move it; add noise or move the start",
    )
    yield (
        tables.in_some_run(stuck) & ~all_stuck & tables.complete,
        "some runs sit on a saddle, where the gradient is exactly 0. Nothing can move them; add noise",
    )
    yield (
        tables.in_every_run(tables.has_status(columns.REACHED) & took_no_step),
        "every run takes 0 steps, because the start already meets the stop rule",
    )
    unexplained = tables.in_every_run(tables.has_status(columns.CENSORED)) & ~all_stuck
    if unexplained.any():
        for applies, cause in why_runs_wait(tables):
            yield unexplained & applies, f"every run is censored{cause}"
            unexplained &= ~applies

    # The step size cannot be to blame before a step is taken. With random starts, a cell can have both kinds.
    diverged = tables.has_status(columns.DIVERGED)
    all_at_start = tables.in_every_run(diverged & took_no_step)
    all_later = tables.in_every_run(diverged & ~took_no_step)
    both_kinds = tables.in_every_run(diverged) & ~all_at_start & ~all_later
    yield all_at_start, f"every run diverged at once: {_NO_VALUE_AT_START}; move the start"
    yield all_later, "every run diverged; try a smaller eta"
    yield both_kinds, f"every run diverged. For some, {_NO_VALUE_AT_START}; for the others, try a smaller eta"

    yield (
        tables.in_some_run(ended_on_corner(tables)),
        "runs ended on a corner of f, where the Hessian could not be computed. "
        "Their lambda_min is null, and their grad_norm is the slope of the steepest side",
    )


def _name_cells(tables: Tables, positions: np.ndarray) -> str:
    first = tables.cells.iloc[positions[0]][tables.keys].dropna().drop(columns.NOISE)
    name = name_of(with_taken_values(tables, taken_columns(tables), first.to_dict(), positions[:1]))
    return name if len(positions) == 1 else f"{name} and {len(positions) - 1:,} more"


def hints(tables: Tables) -> list[str]:
    """What a reader of the summary should be told, such as why every run of a cell diverged, and what to do."""
    sentences = []
    for applies, remark in _remarks(tables):
        if applies.any():
            sentences.append(f"In the cell {_name_cells(tables, np.flatnonzero(applies))}, {remark}.")
    sentences += [f"The measure {reason}." for reason in why_missing(tables).values()]
    if tables.leapt.any():
        sentences.append(
            f"In {tables.leapt.sum():,} of {len(tables.cells):,} cells the runs leap over steps, so their times are "
            "approximate; the column leap has the relative error that was accepted."
        )
    lacking = np.count_nonzero(~tables.complete)
    if lacking:
        sentences.append(
            f"{lacking:,} of {len(tables.cells):,} cells still lack runs and have no estimates; "
            "run again to finish them."
        )
    return sentences
