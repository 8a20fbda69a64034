from saddlesim.scenario.changes import parse_settings
from saddlesim.scenario.grid import expand
from saddlesim.scenario.reading import locate, read


def test_settings(scenario):
    settings = ["runs=8", "eta=[0.1]", "optimizer.RMSProp.beta=1 - eta", "stop.tau=1e-2", "title=Any words"]
    (entry,) = expand(found := read(scenario, parse_settings(settings))).entries
    assert (entry.runs, entry.cell.optimizer.beta, entry.cell.stop.tau, found.title) == (8, 0.9, 0.01, "Any words")


def test_a_setting_goes_to_the_components_that_have_it():
    assert [method.given.get("eps") for method in read(locate("saddle"), {"optimizer.eps": 0.1}).optimizer] == [
        None,
        None,
        0.1,
    ]
