"""The report in Chromium: on a desktop, on phones, and on paper."""

import base64
import io
import os
import re
import unicodedata
from itertools import chain

import pypdf
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from support import assert_same_rows, program, saddle

import saddlesim as ss

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
WIDTHS = [320, 390, 600, 700, 800, 1280]
PAPERS = {"A4": (8.27, 11.69), "Letter": (8.5, 11)}
LABELS = ['it\'s <b>"odd"</b> &amp;  spaced\u00a0out', "a_label_that_is_far_too_long_to_fit_on_one_line_of_a_phone"]
CELLS = 90

# Every piece of text or picture that reaches past the window, or past the entry of a table that holds it.
CUT_OFF = """
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
const found = [...document.images].filter(image => image.getBoundingClientRect().right > arguments[0]).map(i => i.alt);
while (walker.nextNode()) {
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const text = range.getBoundingClientRect();
    const holder = (walker.currentNode.parentElement.closest("td, th") ?? document.body).getBoundingClientRect();
    if (text.width && (text.left < holder.left - 1 || text.right > Math.min(holder.right + 1, arguments[0])))
        found.push(walker.currentNode.data);
}
return found;
"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root with it
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@pytest.fixture(scope="module")
def result():
    """Long and wide, with awkward labels."""
    return saddle(
        [ss.RMSProp(f"{k} * eta", beta="beta", eps="a_small_epsilon", label=LABELS[k - 1]) for k in (1, 2)],
        sweep={
            "eta": {"from": 0.002, "to": 0.01, "points": 5, "scale": "log"},
            "beta": [0.9, 0.99, 0.999],
            "a_small_epsilon": [1e-8, 1.234e-6, 1e-4],
        },
        runs=8,
        figures={"x": "eta", "where": "beta == 0.99 and a_small_epsilon == 1e-8", "y": "steps", "fit": False},
        claims=[
            {"text": "Slow", "where": "eta < 0.0021 and beta == 0.9", "predicted": "a great many", "between": [0, 1]},
            {"text": "Never run", "where": "eta > 1", "predicted": 1, "between": [0, 1]},
        ],
    )


@pytest.fixture(scope="module")
def opened(browser, result, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(result.to_html(), encoding="utf-8")

    def at_width(width):
        screen = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": width < 500}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get(path.as_uri())
        return browser

    return at_width


@pytest.mark.parametrize("width", WIDTHS)
def test_nothing_is_cut_off(opened, width):
    page = opened(width)
    assert page.execute_script("return document.documentElement.scrollWidth") <= width
    assert page.execute_script(CUT_OFF, width) == []
    assert len(page.find_elements(By.CSS_SELECTOR, "#summary-table tbody tr")) == CELLS


def test_each_entry_of_a_folded_row_has_its_heading(opened, result):
    page = opened(390)
    entries = page.find_elements(By.CSS_SELECTOR, "#summary-table tbody tr:last-child td")
    shown = page.execute_script("return arguments[0].map(td => getComputedStyle(td, '::before').content)", entries)
    assert shown == [f'"{heading}"' for heading in result.table()]
    assert not page.find_element(By.CSS_SELECTOR, "#summary-table thead").is_displayed()


def test_long_labels_wrap_before_an_interval_does(browser, tmp_path):
    labels = [f"{word} " * 12 for word in ("a long label", "another")]
    methods = [ss.RMSProp("eta", label=label) for label in labels]
    page = saddle(methods, sweep={"eta": [0.003, 0.01]}, figure={"kind": "survival"}).to_html()
    (tmp_path / "report.html").write_text(page, encoding="utf-8")
    screen = {"width": 1280, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get((tmp_path / "report.html").as_uri())
    intervals = browser.find_elements(By.CSS_SELECTOR, "#summary-table .interval")
    drops = [interval.rect["y"] - interval.find_element(By.XPATH, "..").rect["y"] for interval in intervals]
    assert len(drops) == 4 and max(drops) < 10


def test_headings_stay_in_view_above_their_entries(opened):
    page = opened(1280)
    row = page.find_elements(By.CSS_SELECTOR, "#summary-table tbody tr")[CELLS // 2]
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", row)
    headings = page.find_elements(By.CSS_SELECTOR, "#summary-table th")
    for heading, entry in zip(headings, row.find_elements(By.TAG_NAME, "td"), strict=True):
        box = page.execute_script("return arguments[0].getBoundingClientRect()", heading)
        on_top = page.execute_script("return document.elementFromPoint(...arguments)", box["x"] + 3, box["y"] + 3)
        assert on_top == heading and box["bottom"] < 200
        assert heading.rect["x"] == entry.rect["x"]


def test_the_contents_lead_to_every_section_and_figure(opened):
    page = opened(1280)
    reached = []
    for link in page.find_elements(By.CSS_SELECTOR, "nav a"):
        link.click()
        reached.append(page.find_element(By.CSS_SELECTOR, ":target"))
        assert -1 <= page.execute_script("return arguments[0].getBoundingClientRect().top", reached[-1]) < 700
    assert reached == page.find_elements(By.CSS_SELECTOR, "section, figure")


def test_it_loads_nothing_and_its_pictures_show(opened):
    page = opened(1280)
    assert page.execute_script("return performance.getEntriesByType('resource').length + document.scripts.length") == 0
    assert page.execute_script("return [...document.images].map(image => image.naturalWidth > 0)") == [True]


def test_the_scenario_as_it_is_selected_runs_to_the_same_rows(opened, result, tmp_path):
    page = opened(320)  # where its lines are wrapped
    page.find_element(By.TAG_NAME, "pre").click()
    (tmp_path / "copied.toml").write_text(page.execute_script("return getSelection().toString()"), encoding="utf-8")
    assert_same_rows(ss.run(tmp_path / "copied.toml").runs, result.runs)


def test_rescaled_steps_are_explained(opened):
    page = opened(1280)
    assert "eta taken" in page.find_element(By.CSS_SELECTOR, "#summary-table thead").text
    assert "… taken" in [term.text for term in page.find_elements(By.CSS_SELECTOR, "#terms dt")]


def text_on_paper(sheet):
    """Without spaces, since lines break anywhere; and only what begins within the margins."""
    parts = []

    def keep(text, placement, matrix, *font):
        x = matrix[4] * placement[0] + placement[4]
        if 40 < x < sheet.mediabox.width - 40:
            parts.append(text)

    sheet.extract_text(visitor_text=keep)
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", "".join(parts)))  # "fi" is printed as one letter


@pytest.mark.parametrize("paper", PAPERS)
def test_every_row_is_printed_under_its_headings(opened, result, paper):
    width, height = PAPERS[paper]
    pdf = opened(1280).execute_cdp_cmd("Page.printToPDF", {"paperWidth": width, "paperHeight": height})["data"]
    sheets = [text_on_paper(sheet) for sheet in pypdf.PdfReader(io.BytesIO(base64.b64decode(pdf))).pages]
    table = result.table()
    headings = "".join(table.columns).replace(" ", "")
    rows = [re.sub(r"\s", "", "".join(row)) for row in table.to_numpy()]
    # A row that is too wide for the paper folds, and each entry then follows its own heading.
    folded = [re.sub(r"\s", "", "".join(chain(*row.items()))) for row in table.to_dict("records")]
    for row, folded_row in zip(rows, folded, strict=True):
        assert any(folded_row in sheet or (headings in sheet and row in sheet) for sheet in sheets), row
    claims = "".join(sheets).split("Verdicts:")[1].split("Summary")[0]
    assert claims.count("fails") == 1 + 6 and claims.count("nottested") == 1 + 1
