"""What an editor and a type checker make of a user's code, with saddlesim installed."""

import json
import os
import re
import subprocess
import sys

import jedi
import pytest
from support import ROOT

from scripts import write_stub

# Each line that a type checker must refuse ends in "# wrong".
PROGRAM = """\
from typing import assert_type

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import saddlesim as ss


class Clipped(ss.RMSProp):
    eta = 0.1
    limit: float = 1.0
    floor = ss.parameters.rate(0.0, "the least step")

    def direction(self, g: np.ndarray, here: ss.Iterate) -> np.ndarray:
        assert_type(self.beta, float)
        assert_type(self.limit, float)
        assert_type(self.floor, float)
        print(self.betta)  # wrong
        return np.clip(super().direction(g, here), self.floor, self.limit)


class Slow(ss.AMSGrad):
    def __init__(self, slowness: float) -> None:
        super().__init__(1 / slowness, beta1=0.5)


class Both(ss.AMSGrad, ss.AdamW):
    pass


class Lion(ss.Optimizer):
    beta: float = 0.9


assert_type(ss.RMSProp(eta="eta", beta=0.9), ss.RMSProp)
assert_type(Clipped(0.1, beta=0.9, limit="a", floor=0), Clipped)
adam: ss.Adam = ss.AMSGrad(correct_first=True)
ss.Staib(["-a", 1], box=np.array([-1, 1]))
ss.Formula("a * x1^2", a=2)
ss.RMSProp(betta=0.9)  # wrong
ss.RMSProp(beta=[0.9])  # wrong
ss.RMSProp(0.1, 0.9)  # wrong
ss.Adam(correct_first=True)  # wrong
ss.AMSGrad(weight_decay=0.1)  # wrong
ss.Gaussian(sigma=1)  # wrong
ss.SecondOrder()  # wrong
Clipped(beta=[0.9])  # wrong

methods = [ss.SGD("eta"), Clipped(), Lion(beta="b")]
ss.simulate(ss.Staib(), methods, noise="gaussian", runs="4 * d", max_steps=1e6, sweep={"eta": [0.1]}, figure={"x": "d"})
ss.simulate(ss.Staib(), ss.SGD(), max_step=10)  # wrong
ss.simulate(ss.Staib(), ss.SGD(), stop=ss.Gaussian())  # wrong
ss.simulate(ss.SGD(), "sgd")  # wrong
ss.explain("tau", runs=8, tau=[0.1])
ss.explain(ss.Staib(), ss.SGD(), noise=ss.SGD())  # wrong

result = ss.load("escape")
result.plot().axhline(1)
result.plot(panels="optimizer")[0].axhline(1)
assert_type(result.plot(Figure().add_subplot(), x="eta"), Axes)
result.plot(knid="trace")  # wrong
"""


def manual_examples():
    """Each page's Python, which runs as one program. A comment above a block says that it is no example."""
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        blocks = re.findall(r"(?<! -->\n)^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
        yield page.stem, "\n".join(blocks)
    for notebook in (ROOT / "docs").glob("*.ipynb"):
        cells = json.loads(notebook.read_text("utf-8"))["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        yield notebook.stem, re.sub(r"^[%!].*", "", code, flags=re.MULTILINE)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder that holds the package, as site-packages does."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "saddlesim").symlink_to(ROOT / "saddlesim")
    return folder


def test_the_stub_is_current():
    assert write_stub.STUB.read_text("utf-8") == write_stub.stub_text(), "run `make stub`"


def test_mypy_refuses_the_wrong_lines_and_none_of_the_manual(site, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM, encoding="utf-8")
    for k, (name, code) in enumerate(manual_examples()):
        (tmp_path / f"{name.replace('-', '_')}_{k}.py").write_text(code, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--disable-error-code", "import-untyped", "."],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    wrong = {f"program.py:{k}" for k, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    errors = re.findall(r"^(\S+): error: (.*)", done.stdout, re.MULTILINE)
    # mypy lets no typed function take **keys from a dict of mixed values, unless that dict is annotated.
    refused = {place for place, message in errors if '"**dict[str, object]"' not in message}
    assert refused == wrong, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ss.RMSProp(be", {"beta="}),
        ("ss.AdamW(0.1, be", {"beta1=", "beta2="}),
        ("ss.simulate(ss.Staib(), ss.SGD(), sw", {"sweep="}),
        ("ss.explain('tau', max_", {"max_steps="}),
    ],
)
def test_an_editor_completes_parameters(typed, offered, site, tmp_path, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(site.parent / "jedi"))
    project = jedi.Project(tmp_path, sys_path=[str(site)])
    script = jedi.Script(f"import saddlesim as ss\n{typed}", project=project, environment=jedi.InterpreterEnvironment())
    assert {completion.name for completion in script.complete()} == offered
