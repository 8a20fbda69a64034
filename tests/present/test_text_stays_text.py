import csv
import re

import pytest
from support import command, saddle

import saddlesim as ss

LABELS = ["=1+1", "_a $\\frac$ b_", "<b>[red]x|y[/]</b> & 5%"]
TITLE = "<script>alert(1)</script> costs $5 and $\\nope"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("odd")
    saddle(
        [ss.RMSProp(0.003, label=label) for label in LABELS],
        title=TITLE,
        claims={"text": LABELS[2], "predicted": "<i>", "between": [0, 1]},
        out=out,
    )
    assert command("report", out).returncode == 0
    return out


def test_in_the_figure(folder, tmp_path):
    svg = ss.load(folder).save_figures(tmp_path, "svg")[0].read_text(encoding="utf-8")
    drawn = re.findall(r"<!-- (.*?) -->", svg)
    assert "_a $\\frac$ b_" in drawn and "=1+1" in drawn


def test_in_a_spreadsheet_markdown_and_latex(folder):
    with (folder / "summary.csv").open(encoding="utf-8") as file:
        assert [row["optimizer"] for row in csv.DictReader(file)] == ["'=1+1", *LABELS[1:]]
    assert r"| \<b\>\[red\]x\|y\[/\]\</b\> \& 5% |" in (folder / "summary.md").read_text(encoding="utf-8")
    assert r"\_a \$\textbackslash{}frac\$ b\_ & 32 & 100\%" in (folder / "summary.tex").read_text(encoding="utf-8")


def test_in_the_terminal(scenario, tmp_path):
    done = command(
        "run",
        scenario,
        "--out",
        tmp_path / "out",
        "--set",
        f"optimizer.label={LABELS[2]}",
        "--set",
        "title=[bold]T\x1b[31m",
    )
    assert LABELS[2] in done.stdout and "[bold]T" in done.stdout and "\x1b" not in done.stdout
