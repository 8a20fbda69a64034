"""Runs the manual's examples, and holds its references to the code."""

import re

import pytest
from support import ROOT, script

import saddlesim as ss
from saddlesim import limits
from saddlesim.formulas.operations import FUNCTIONS
from saddlesim.running.execution import prepare
from saddlesim.scenario.catalogue import built_ins, shipped
from saddlesim.scenario.queries import Claim, FigureRequest
from saddlesim.scenario.ranges import Range
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.trace import Trace

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def examples(page, language):
    """Those that can run: a comment above a block says why it cannot."""
    return re.findall(rf"(?<! -->\n)^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")])
def test_python_examples_run(page, tmp_path):
    # Dask's worker processes import the script again, so all of it goes under the guard.
    lines = "\n".join(examples(page, "python")).splitlines()
    script("if __name__ == '__main__':\n" + "\n".join("    " + line for line in lines), tmp_path)


@pytest.mark.parametrize(
    "source", [source for page in PAGES for source in examples(page, "toml")], ids=lambda s: s[:20]
)
def test_scenario_examples_run(source, tmp_path):
    (tmp_path / "example.toml").write_text(source, encoding="utf-8")
    result = ss.run(tmp_path / "example.toml")
    assert result.save_figures(tmp_path) and set(result.claims()["verdict"]) <= {"holds"}
    assert not result.summary()["diverged"].any()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https)([^)#]+)", text(page)):
        assert (PAGES[page].parent / target).exists(), target


def test_the_reference_is_complete():
    words = set(re.findall(r"\w+", text("scenarios.md")))
    models = (Scenario, Range, Trace, FigureRequest, Claim)
    assert {field.alias or name for model in models for name, field in model.model_fields.items()} <= words
    assert {name for name in FUNCTIONS if not name.startswith("arc")} <= words
    for name, limit in vars(limits).items():
        assert not name.startswith("MAX") or f"{limit:,}" in text("scenarios.md") or limit in (1e15, 1e18), name
    kinds = built_ins()
    assert {*kinds["optimizer"], *kinds["stop"], *kinds["measure"]} <= set(re.findall(r"\w+", text("model.md")))
    assert set(shipped()) <= set(re.findall(r"\w+", text("studies.md")))


def test_the_architectures_excerpts_are_real():
    scenario = Scenario.read({"landscape": ss.Staib(d=10), "optimizer": ss.RMSProp(), "noise": ss.Gaussian()})
    kernel = prepare(scenario).groups[0].group.kernels(32).step
    files = ("optimizers/rmsprop.py", "compiler/operations/functions.py")
    sources = kernel.source.text + "".join((ROOT / "saddlesim" / name).read_text("utf-8") for name in files)
    excerpts = re.findall(r"excerpt -->\n```python\n(.*?)^```", text("architecture.md"), re.DOTALL | re.MULTILINE)
    assert len(excerpts) == 4
    numbered = re.compile(r"(?<=\b[vrcin])\d+")  # a kernel's variables, whose numbers are of no account
    for line in "".join(excerpts).splitlines():
        assert numbered.sub("", line.partition("#")[0].strip()) in numbered.sub("", sources)
