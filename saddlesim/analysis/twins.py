"""Pairs each cell that leapt with the exact cell that is otherwise the same."""

import json

import numpy as np

from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def _without_leap(definition: str) -> str:
    settings = json.loads(definition)
    settings.pop(columns.LEAP, None)
    return json.dumps(settings)


def exact_twins(tables: Tables) -> dict[int, int]:
    """By the position of each leaping cell that has one, that of its exact twin with the most runs."""
    if not tables.leapt.any():
        return {}
    settings = [_without_leap(definition) for definition in tables.cells[columns.DEFINITION]]
    by_runs = np.argsort(tables.counts, kind="stable").tolist()
    exact = {settings[position]: position for position in by_runs if not tables.leapt[position]}
    leaping = np.flatnonzero(tables.leapt).tolist()
    return {position: exact[settings[position]] for position in leaping if settings[position] in exact}
