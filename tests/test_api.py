"""The keyword parameters of `simulate` and `explain` are the keys of a scenario."""

import inspect
import re

import pytest

import saddlesim as ss
from saddlesim import api
from saddlesim.scenario.schema import Scenario

PLURALS = {"milestone": "milestones", "figure": "figures", "claim": "claims"}
KEYS = {PLURALS.get(key, key) for key in Scenario.model_fields} - {"quick"}  # only a file is run with --quick
SETTINGS = {"out", "threads", "scheduler", "progress"}


class Prepared(Exception):
    pass


@pytest.fixture
def scenario_of(monkeypatch):
    """A function that gives the scenario that a call would run."""

    def prepare(scenario):
        raise Prepared(scenario)

    def of_call(function, *arguments, **keys):
        with pytest.raises(Prepared) as caught:
            function(*arguments, **keys)
        return caught.value.args[0].as_data()

    monkeypatch.setattr(api, "prepare", prepare)
    return of_call


def named(function):
    return {name: p for name, p in inspect.signature(function).parameters.items() if p.kind is not p.VAR_KEYWORD}


@pytest.mark.parametrize("function", [ss.simulate, ss.explain])
def test_every_key_is_a_documented_parameter(function):
    assert set(named(function)) - SETTINGS == KEYS
    section = inspect.getdoc(function).partition("Parameters\n")[2].partition("Returns\n")[0]
    headings = " ".join(re.findall(r"^\w[\w, ]*", section, re.MULTILINE))
    assert set(re.findall(r"\w+", headings)) == set(named(function))


@pytest.mark.parametrize("function", [ss.simulate, ss.explain])
def test_the_defaults_are_those_of_a_file(function, scenario_of):
    components = {"landscape": "staib", "optimizer": "sgd"}
    defaults = {name: parameter.default for name, parameter in named(function).items()}
    assert scenario_of(function, **defaults | components) == Scenario.read(components).as_data()


def test_every_key_reaches_the_scenario(scenario_of):
    stop = {"name": "value_below", "f": -1}
    document = {
        "landscape": "staib", "optimizer": "sgd", "noise": "sphere", "stop": stop, "sweep": {"a": [1, 2]},
        "where": "a > 1", "runs": 3, "max_steps": 4, "leap": 0.05, "seed": 6, "start": [7, 8], "rotate": 9,
        "milestone": stop, "measures": "regret", "trace": True, "figure": {"x": "a"}, "title": "All keys",
        "claim": {"text": "It grows", "kind": "slope", "x": "a", "predicted": 1, "between": [0, 2]},
    }  # fmt: skip
    keys = {PLURALS.get(key, key): value for key, value in document.items()}
    assert set(keys) == KEYS
    expected = Scenario.read(document).as_data()
    assert scenario_of(ss.simulate, **keys) == scenario_of(ss.simulate, **document) == expected


def test_explain_changes_only_the_keys_that_it_is_given(scenario, scenario_of):
    as_written = scenario_of(ss.explain, scenario)
    changed = scenario_of(ss.explain, scenario, runs=64, noise=None, milestones=ss.ValueBelow(0), eta=[0.1])
    assert {key for key in changed if changed[key] != as_written[key]} == {"runs", "noise", "milestone", "sweep"}


@pytest.mark.parametrize("function", [ss.simulate, ss.explain])
def test_a_wrong_key_is_refused(function):
    with pytest.raises(ss.InputError, match="unknown key 'max_step'; did you mean 'max_steps'"):
        function("staib", "sgd", max_step=10)
    with pytest.raises(ss.InputError, match="give either figure or figures"):
        function("staib", "sgd", figure={}, figures=[])
