"""Why a measure has no estimates."""

import numpy as np

from saddlesim.components.measure import Measure
from saddlesim.measures.tail_f import TailF
from saddlesim.scenario.recorded_classes import built_ins_by_label
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def why_missing(tables: Tables) -> dict[str, str]:
    """For each measure that no cell has an estimate of, or that the stop rule cuts short, the cause and the remedy."""
    has_finite_end = ~tables.has_status(columns.DIVERGED)
    reasons = {}
    for label in tables.measures:
        lacks_value = has_finite_end & np.isnan(tables.column(label))
        if not lacks_value.any():
            continue
        built_in = built_ins_by_label(tables, "measures", Measure).get(label)
        is_in_no_cell = np.isin(tables.positions[has_finite_end], tables.positions[lacks_value]).all()
        if built_in is TailF and tables.has_status(columns.REACHED).any():
            reasons[label] = (
                f"{label} is the mean of f over the last tenth of max_steps, so a run that meets the stop rule has "
                "none. Make that rule a milestone, which notes the step and lets the run go on"
            )
        elif is_in_no_cell and built_in is None:
            reasons[label] = f"{label} has no estimate, since its result is NaN in every cell; check that method"
        elif is_in_no_cell and built_in is not None:
            reasons[label] = (
                f"{label} has no estimate, since in every cell it does not apply to some runs; "
                f"`saddlesim list {built_in.name}` says what it needs"
            )
    return reasons
