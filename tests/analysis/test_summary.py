import numpy as np
from support import saddle

import saddlesim as ss
from saddlesim.storage.tables import Tables


def with_outcomes(steps, statuses):
    """A result of one cell, with a budget of 100, whose runs ended so."""
    tables = saddle(runs=len(steps), max_steps=100).tables
    rows = tables.rows.drop_columns(["steps", "status"])
    rows = rows.append_column("steps", [steps]).append_column("status", [statuses])
    return ss.Result(Tables(tables.manifest, tables.cells, rows))


def test_censored_runs_count():
    summary = with_outcomes([10, 20, 30, 100, 100], ["reached"] * 3 + ["censored"] * 2).summary().iloc[0]
    assert summary[["median", "restricted_mean", "reached", "q25", "q75"]].tolist() == [30, 52, 0.6, 20, np.inf]


def test_a_run_that_diverged_never_arrives():
    result = with_outcomes([10, 1, 1], ["reached", "diverged", "diverged"])
    assert result.summary().iloc[0][["median", "restricted_mean", "diverged"]].tolist() == [np.inf, 70, 2]
    assert result.table()["median steps"][0] == "diverged"
