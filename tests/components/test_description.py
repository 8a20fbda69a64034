"""What `help` and `inspect.signature` show of a component."""

import doctest
import inspect
import pydoc
import re

import numpy as np
import pytest

import saddlesim as ss
from saddlesim import api
from saddlesim.components.component import Component
from saddlesim.scenario.catalogue import built_ins

BUILT_INS = [component for kind in built_ins().values() for component in kind.values()]


class Damped(ss.Adaptive):
    """Damps the step.

    Parameters
    ----------
    rows
        How x is read.

    Notes
    -----
    Kept as written.
    """

    rows: int = 2
    decay: float = 0.9
    gain = ss.parameters.number(ss.parameters.REQUIRED, "the gain", "(0, 2]")
    m: np.ndarray


def entries(component):
    """From the Parameters section: each name's type and meaning."""
    section = re.search(r"Parameters\n-+\n(.*?)(\n\n|\Z)", component.__doc__, re.DOTALL)[1]
    found = re.findall(r"^\**(\w+)(?: : (.*))?((?:\n +.*)*)", section, re.MULTILINE)
    assert len(found) == len({name for name, _, _ in found})
    return {name: (kind, meaning.strip()) for name, kind, meaning in found}


def test_help_shows_each_default_type_and_meaning():
    text = pydoc.render_doc(ss.RMSProp, renderer=pydoc.plaintext)
    assert "beta: float | str = 0.99" in text
    assert "beta : float or formula in t, default 0.99 (optax: 0.9)" in text
    assert "The decay of the average v. Range: [0, 1)." in text


@pytest.mark.parametrize("component", BUILT_INS)
def test_a_built_in_documents_what_it_takes(component):
    documented = entries(component)
    assert list(documented) == list(inspect.signature(component).parameters)
    assert {*component.parameters, "label"} <= set(documented)
    assert all(meaning and not meaning.startswith("Range") for _, meaning in documented.values())


@pytest.mark.parametrize("component", [c for c in BUILT_INS if c.parameters and c is not ss.Formula])
def test_the_signature_has_the_true_positional_parameter(component):
    first, *others = inspect.signature(component).parameters.values()
    assert list(component("moons" if first.name == "data" else 1).given) == [first.name]
    assert all(parameter.kind is parameter.KEYWORD_ONLY for parameter in others)


@pytest.mark.parametrize("component", built_ins()["optimizer"].values())
def test_the_signature_has_the_defaults_that_run(component):
    resolved = component().resolve({"d": 2})
    for name, parameter in inspect.signature(component).parameters.items():
        assert name == "label" or getattr(resolved, name) == parameter.default


def test_a_users_class_has_its_own_and_its_inherited_parameters():
    signature = inspect.signature(Damped)
    assert list(signature.parameters)[:6] == ["eta", "rows", "decay", "gain", "eps", "eps_inside"]
    assert "m" not in signature.parameters
    assert signature.parameters["decay"].default == 0.9
    with pytest.raises(TypeError, match="gain"):
        signature.bind(0.1)

    documented = entries(Damped)
    assert documented["rows"] == ("int, default 2", "How x is read.")
    assert documented["gain"] == ("float, required", "The gain. Range: (0, 2].")
    assert Damped.__doc__.startswith("Damps the step.\n") and Damped.__doc__.endswith("-----\nKept as written.\n")


def test_the_defaults_follow_a_subclasss_convention():
    class AsOptax(ss.RMSProp):
        convention = "optax"

    assert inspect.signature(AsOptax).parameters["beta"].default == 0.9
    assert entries(AsOptax)["beta"][0].endswith("default 0.9 (torch: 0.99, paper: 0.99)")


def test_a_class_with_its_own_init_keeps_that_signature():
    class Slow(ss.SGD):
        def __init__(self, slowness=10):
            super().__init__(eta=1 / slowness)

    assert str(inspect.signature(Slow)) == "(slowness=10)"


PUBLIC = [getattr(ss, name) for name in ss.__all__ if name[0].isupper() and issubclass(getattr(ss, name), Component)]


@pytest.mark.parametrize("component", PUBLIC)
def test_its_example_is_accepted_as_a_reader_would_paste_it(component, monkeypatch):
    """The scenario is checked and its step recorded, but not compiled, which would take minutes for all."""
    monkeypatch.setattr(api, "execute", lambda *arguments: None)
    monkeypatch.setattr(api, "Result", lambda tables: None)
    example = doctest.DocTestParser().get_doctest(component.__doc__, {"__name__": "__main__"}, component.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_the_manifest_has_the_defaults_of_a_classs_own_convention():
    class Optax(ss.RMSProp):
        convention = "optax"

    result = ss.simulate(ss.Staib(), Optax(), runs=1, max_steps=1)
    (recorded,) = result.manifest["scenario"]["optimizer"]
    assert recorded["beta"] == result.tables.cells["optimizer.beta"].item() == 0.9
