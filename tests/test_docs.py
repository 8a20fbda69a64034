"""Runs the manual's examples, and holds its lists to the code. `make docs` checks its links."""

import re
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from support import ROOT, script
from typer.testing import CliRunner

import saddlesim as ss
from saddlesim import limits
from saddlesim.cli.commands import app
from saddlesim.formulas.operations import FUNCTIONS
from saddlesim.running.execution import prepare
from saddlesim.scenario.catalogue import built_ins, shipped
from saddlesim.scenario.queries import Claim, FigureRequest
from saddlesim.scenario.ranges import Range
from saddlesim.scenario.schema import Scenario
from saddlesim.scenario.trace import Trace

DOCS = ROOT / "docs"
PAGES = ["../README.md", *sorted(path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md"))]


def text(page):
    return (DOCS / page).read_text(encoding="utf-8")


def words(page):
    return set(re.findall(r"\w+", text(page)))


def examples(page):
    """The language and the source of each one that can run. A comment above a block says why it cannot."""
    return re.findall(r"(?<! -->\n)^```(python|toml|sh)\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


def run_python(source, names):
    if "__main__" in source:  # Dask's worker processes import the script again
        script(source, Path.cwd())
        return
    file = Path(f"example_{len(list(Path().iterdir()))}.py").resolve()  # the compiler reads a component's source
    file.write_text(source, encoding="utf-8")
    exec(compile(source, file, "exec"), names)


def run_scenario(source):
    """A first line such as `# escape.toml` names the file, for the page's later examples."""
    named = re.match(r"# (\w+\.toml)\n", source)
    file = Path(named[1] if named else "example.toml")
    file.write_text(source, encoding="utf-8")
    result = ss.run(file)
    assert result.save_figures("drawn")
    assert set(result.claims()["verdict"]) <= {"holds"}
    assert not result.summary()["diverged"].any()


def run_commands(source):
    for line in source.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "saddlesim", line
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    request.addfinalizer(lambda: plt.close("all"))
    names = {"__name__": "__main__"}
    for language, source in examples(page):
        match language:
            case "python":
                run_python(source, names)
            case "toml":
                run_scenario(source)
            case "sh":
                run_commands(source)


@pytest.mark.parametrize("section", [Scenario, Range, Trace, FigureRequest, Claim])
def test_every_key_of_a_scenario_is_listed(section):
    keys = {field.alias or name for name, field in section.model_fields.items()}
    in_code_font = " ".join(re.findall(r"`([^`\n]+)`", text("scenarios.md")))
    assert keys <= set(re.findall(r"\w+", in_code_font))


def test_every_function_of_a_formula_is_listed():
    assert {name for name in FUNCTIONS if not name.startswith("arc")} <= words("formulas.md")


def test_every_limit_is_listed():
    stated = {float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:[.e]\d+)?", text("limits.md"))}
    assert {limit for name, limit in vars(limits).items() if name.startswith("MAX")} <= stated


def test_every_optimizer_is_said_to_leap_or_not():
    assert set(built_ins()["optimizer"]) <= words("leaps.md")


def test_every_shipped_scenario_is_described():
    assert set(shipped()) <= words("studies.md")


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_links_from_the_root_work_in_the_repository(name):
    """The site shows these pages inside docs/, where a link that lacks that prefix would work too."""
    for target in re.findall(r"\]\((?!https)([^)#]+)", (ROOT / name).read_text("utf-8")):
        assert (ROOT / target).exists(), target


def test_the_code_names_only_pages_that_exist():
    files = [*ROOT.glob("saddlesim/**/*.py"), *ROOT.glob("benchmarks/*.py"), *ROOT.glob("scenarios/*.toml")]
    named = {page for file in files for page in re.findall(r"docs/([\w/-]+\.md)", file.read_text("utf-8"))}
    assert named and named <= set(PAGES)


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
