import pytest

import saddlesim as ss
from saddlesim.running.execution import prepare
from saddlesim.scenario.catalogue import shipped
from saddlesim.scenario.reading import read


@pytest.mark.parametrize("name", [name for name in shipped() if name != "mnist"])
def test_every_shipped_scenario_is_valid(name):
    whole = read(shipped()[name])
    assert whole.figure
    assert whole.title
    quick = prepare(read(shipped()[name], quick=True))  # this refuses a faulty cell, figure or claim
    assert quick.entries


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"figures": {"x": "etta"}}, "figure 1: x: unknown column 'etta'; did you mean 'eta'"),
        ({"figures": {"kind": "trace"}}, r"add a \[trace\]"),
        ({"figures": {"kind": "heatmap"}}, "needs x"),
        ({"figures": {"where": "optimizer == 'RMSprop'"}}, "did you mean 'rmsprop'"),
        ({"figures": {"name": "../up"}}, "figure 1: name: .*pattern"),
        ({"figures": {"where": "steps > 5"}}, "never drop a run"),
        ({"figures": {"panels": "nothing"}}, "unknown column"),
        ({"claims": {"text": "", "predicted": 1, "between": [2, 1]}}, r"claim 1: between must be \[low, high\]"),
        ({"figures": {"x": "optimizer"}}, "not a number"),
    ],
)
def test_a_faulty_figure_or_claim_is_refused_before_the_runs(keys, message):
    with pytest.raises(ss.InputError, match=message):
        ss.explain(ss.Staib(), ss.RMSProp("eta"), sweep={"eta": [0.1, 0.2]}, **keys)
