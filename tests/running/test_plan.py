"""The cells of a sweep share work while they are planned, and each still comes out as it would alone."""

import json

import pytest

import saddlesim as ss
from saddlesim.storage import columns

SWEEP = {"convention": ["torch", "optax"], "a": [0.5, 2.0], "std": [0.1, 1.0], "decays": [False, True]}


def _simulate(sweep):
    method = ss.RMSProp("0.1 / t if decays else 0.1", convention="convention", init="exact")
    keys = {"noise": ss.Gaussian("std"), "start": ["a", 1], "stop": ss.Distance("a"), "runs": 1, "max_steps": 3}
    return ss.simulate(ss.Staib(), method, sweep=sweep, **keys)


@pytest.fixture(scope="module")
def swept():
    return _simulate(SWEEP)


@pytest.mark.parametrize("position", [1, 2, 4, 10, 15])
def test_a_cell_is_the_same_as_alone(swept, position):
    in_sweep = swept.tables.cells.iloc[position]
    alone = _simulate({name: [in_sweep[name]] for name in SWEEP})
    assert alone.tables.cells.iloc[0].to_dict() == in_sweep.dropna().to_dict()
    assert alone.runs["f"].iloc[0] == swept.runs["f"].iloc[position]


def test_a_definition_is_json_as_the_standard_library_writes_it(swept):
    for text in swept.tables.cells[columns.DEFINITION]:
        assert json.dumps(json.loads(text)) == text
