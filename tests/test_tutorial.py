"""Runs the tutorial in a real Jupyter kernel, and holds its prose to what the cells compute."""

import io
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from pypdf import PdfReader
from support import ROOT

TUTORIAL = ROOT / "docs" / "tutorial.ipynb"
POINTS_PER_INCH = 72

PLAIN_PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
SETTINGS = "import json\nprint(json.dumps({key: repr(value) for key, value in plt.rcParams.items()}))"
# Each of these becomes a cell after the tutorial's own.
PROBES = {
    "plain-plot": PLAIN_PLOT,
    "settings": SETTINGS,
    "predictions": "print([float(found.predictions['steps'].steps) for found in diagnoses.values()])",
    **{
        f"csv-{table}": f"print({table}.to_csv())"
        for table in ("points", "first.summary()", "slopes", "same_step", "best", "tuned")
    },
}


class RecordingClient(NotebookClient):
    """Keeps each message from the kernel, since a notebook holds only the last state of a progress bar."""

    def __init__(self, notebook, **options):
        super().__init__(notebook, **options)
        self.messages = []

    def process_message(self, msg, cell, cell_index):
        self.messages.append((cell.id, msg["msg_type"], msg["content"]))
        return super().process_message(msg, cell, cell_index)


@dataclass
class Executed:
    cells: dict
    messages: list
    folder: Path

    def printed(self, name):
        return "".join(output.text for output in self.cells[name].outputs if output.output_type == "stream")

    def table(self, name):
        return pd.read_csv(io.StringIO(self.printed(f"csv-{name}")))

    def pictures(self, name):
        return [
            output.data["image/png"] for output in self.cells[name].outputs if "image/png" in output.get("data", {})
        ]


def execute(notebook, further_cells, folder):
    for name, source in further_cells.items():
        notebook.cells.append(nbformat.v4.new_code_cell(source))
        notebook.cells[-1].id = name
    # Without MPLBACKEND, a kernel takes the inline backend, as it does for a user.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    client = RecordingClient(notebook, timeout=300, resources={"metadata": {"path": folder}})
    client.execute(env=environment)
    code = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    return Executed(code, client.messages, folder)


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    return execute(nbformat.read(TUTORIAL, 4), PROBES, tmp_path_factory.mktemp("tutorial"))


def test_it_is_stored_without_outputs():
    notebook = nbformat.read(TUTORIAL, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_each_plotting_cell_shows_one_picture_and_no_other_cell_shows_any(tutorial):
    shown = {name: len(tutorial.pictures(name)) for name in tutorial.cells}
    assert shown == {name: int(".plot(" in cell.source) for name, cell in tutorial.cells.items()}
    assert sum(shown.values()) == 5


def test_matplotlib_is_left_as_in_a_plain_notebook(tutorial, tmp_path):
    plain = execute(nbformat.v4.new_notebook(), {"plain-plot": PLAIN_PLOT, "settings": SETTINGS}, tmp_path)
    assert "inline" in json.loads(plain.printed("settings"))["backend"]
    assert json.loads(tutorial.printed("settings")) == json.loads(plain.printed("settings"))
    assert tutorial.pictures("plain-plot") == plain.pictures("plain-plot")


def test_nothing_goes_to_standard_error(tutorial):
    streams = [content for _, kind, content in tutorial.messages if kind == "stream"]
    assert {stream["name"] for stream in streams} == {"stdout"}


def test_a_progress_bar_counts_the_runs_and_leaves_nothing_behind(tutorial):
    drawn = [
        content["data"]["text/plain"]
        for name, kind, content in tutorial.messages
        if name == "run" and kind == "update_display_data"
    ]
    assert any("of 512 runs" in text for text in drawn)
    bar, table = tutorial.cells["run"].outputs
    assert bar.data == {"text/plain": ""}
    assert "<table" in table.data["text/html"]


def test_the_pdf_fits_a_column_and_has_no_type_3_font(tutorial):
    (page,) = PdfReader(tutorial.folder / "paper" / "step_size.pdf").pages
    assert page.mediabox.width == pytest.approx(3.25 * POINTS_PER_INCH)
    kinds = {font.get_object()["/Subtype"] for font in page["/Resources"]["/Font"].values()}
    assert kinds and "/Type3" not in kinds
    assert "η" in page.extract_text() and "$" not in page.extract_text()


def test_the_csv_holds_the_points_of_the_figure(tutorial):
    points = pd.read_csv(tutorial.folder / "paper" / "step_size.csv")
    assert len(points) == 2 * 17
    assert set(tutorial.table("best")["median"]) <= set(points["y"])


def test_the_table_and_the_report_are_made(tutorial):
    assert r"\toprule" in tutorial.printed("latex") and "RMSProp" in tutorial.printed("latex")
    assert "RMSProp" in (tutorial.folder / "paper" / "report.html").read_text(encoding="utf-8")
    assert {path.name for path in tutorial.folder.iterdir()} == {"paper", "tuning"}


def test_there_are_two_minima_and_a_saddle(tutorial):
    points = tutorial.table("points")
    assert sorted(points["kind"]) == ["minimum", "minimum", "saddle"]
    assert points.query("kind == 'saddle'")["f"].item() == pytest.approx(0.25)


def test_theory_expects_six_times_and_is_within_a_few_percent(tutorial):
    predicted = json.loads(tutorial.printed("predictions"))
    assert round(predicted[0] / predicted[1]) == 6
    np.testing.assert_allclose(tutorial.table("first.summary()")["median"], predicted, rtol=0.05)


def test_about_a_quarter_of_sgds_runs_are_censored(tutorial):
    sgd, rmsprop = tutorial.table("first.summary()")["reached"]
    assert 0.2 < 1 - sgd < 0.3 and rmsprop == 1


def test_both_slopes_are_a_little_steeper_than_minus_one(tutorial):
    slopes = tutorial.table("slopes")
    assert len(slopes) == 2
    assert (slopes["slope_low"] > -1.1).all() and (slopes["slope_high"] < -1).all()


def test_at_the_same_step_either_method_can_win(tutorial):
    same_step = tutorial.table("same_step")
    same_step.index = same_step["eta"].round(4)
    assert round(same_step.loc[0.001, "speedup"]) == 6
    assert same_step.loc[0.3162, "speedup_high"] < 1


def test_the_best_steps_lie_inside_the_grid_and_sgds_is_larger(tutorial):
    best = tutorial.table("best").set_index("optimizer")
    assert not best["at_edge"].any()
    assert best.loc["SGD", "eta_low"] > best.loc["RMSProp", "eta_high"]


def test_tuning_cuts_the_lead_to_about_one_and_a_half(tutorial):
    (tuned,) = tutorial.table("tuned").itertuples()
    assert tuned.speedup_low > 1
    assert tuned.speedup == pytest.approx(1.5, abs=0.2)


def test_its_links_lead_somewhere():
    prose = "\n".join(cell.source for cell in nbformat.read(TUTORIAL, 4).cells if cell.cell_type == "markdown")
    targets = re.findall(r"\]\(([^)#]+)", prose)
    assert targets and [target for target in targets if not (TUTORIAL.parent / target).exists()] == []
