from saddlesim.scenario.changes import apply_changes, parse_settings
from saddlesim.scenario.grid import expand
from saddlesim.scenario.reading import locate, read


def test_each_form_of_setting(scenario):
    settings = ["runs=8", "eta=[0.1]", "optimizer.RMSProp.beta=1 - eta", "stop.tau=1e-2", "title=Any words"]
    changed = read(scenario, parse_settings(settings))
    (entry,) = expand(changed).entries
    assert entry.runs == 8
    assert entry.cell.optimizer.beta == 0.9
    assert entry.cell.stop.tau == 0.01
    assert changed.title == "Any words"


def test_a_setting_goes_to_the_components_that_have_it():
    optimizers = read(locate("saddle"), {"optimizer.eps": 0.1}).optimizer
    found = [(optimizer.name, optimizer.given.get("eps")) for optimizer in optimizers]
    assert found == [("sgd", None), ("sgd", None), ("rmsprop", 0.1)]


def test_a_setting_with_a_label_goes_to_that_component_alone():
    first, *others = read(locate("saddle")).optimizer
    changed = read(locate("saddle"), {f"optimizer.{first.label}.eta": 7}).optimizer
    assert [optimizer.given["eta"] for optimizer in changed] == [7, *(other.given["eta"] for other in others)]


def test_a_sweep_variable_is_set_in_place_of_the_key_that_follows_it():
    document = {"sweep": {"leap": [0, 0.01]}}
    apply_changes(document, parse_settings(["leap=leap"]))
    apply_changes(document, parse_settings(["leap=[0,0.02]"]))
    assert document == {"leap": "leap", "sweep": {"leap": [0, 0.02]}}
