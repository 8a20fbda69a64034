"""Fills the HTML templates, which escape all text."""

import json
import mimetypes
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
import pandas as pd

from saddlesim.analysis.claims import claim_table
from saddlesim.analysis.summary import summarise
from saddlesim.present import text_tables
from saddlesim.present.hints import hints
from saddlesim.storage.folder import SUMMARY_FILE
from saddlesim.storage.manifest import Manifest
from saddlesim.storage.tables import Tables
lazy from saddlesim.present.figures.saving import save_figures  # the notebook's view must not wait for Matplotlib

_MOST_ROWS_IN_NOTEBOOK = 60
_MOST_ROWS_IN_REPORT = 2000
_SETTING_HEADINGS = ["key", "value"]

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.globals["summary_file"] = SUMMARY_FILE


def _findings(tables: Tables, most_rows: int) -> dict[str, object]:
    """The variables that both templates use."""
    return {
        "title": tables.title,
        "summary": text_tables.summary_text(tables, summarise(tables)),
        "claims": text_tables.claims_text(claim_table(tables)),
        "hints": hints(tables),
        "most_rows": most_rows,
        "left": [*text_tables.WORD_HEADINGS, *_SETTING_HEADINGS],
    }


def _setting_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return ", ".join(f"{key} = {json.dumps(item, ensure_ascii=False)}" for key, item in value.items())
    return json.dumps(value, ensure_ascii=False)


def _settings_table(settings: Iterable[tuple[str, object]]) -> pd.DataFrame:
    return pd.DataFrame([(key, _setting_text(value)) for key, value in settings], columns=_SETTING_HEADINGS)


def _scenario_settings(scenario: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """Each sweep variable, component, condition, figure and claim is a setting of its own."""
    for key, value in scenario.items():
        if value is None or key in ("title", "quick"):
            continue
        if key == "sweep" and isinstance(value, dict):
            for name, values in value.items():
                yield f"sweep.{name}", values
        elif key != "start" and isinstance(value, list) and all(isinstance(item, dict | str) for item in value):
            for item in value:
                yield key, item
        else:
            yield key, value


def _provenance(manifest: Manifest) -> Iterator[tuple[str, object]]:
    """One setting for each run into the folder, named by its time."""
    yield "format", manifest["format"]
    for run in manifest["history"]:
        work = "" if run["computed"] is None else f"computed {run['computed']:,} runs "
        versions = ", ".join(f"{package} {version}" for package, version in run["versions"].items())
        yield run["written"], f"{work}on {run['processor']}, with numerics {run['numerics']}, {versions}"


def _data_url(path: Path) -> str:
    media_type, _ = mimetypes.guess_type(path)
    return f"data:{media_type};base64,{b64encode(path.read_bytes()).decode()}"


def notebook_view(tables: Tables) -> str:
    """The title, the summary, its hints and the claims, as a fragment of HTML."""
    return _TEMPLATES.get_template("notebook.html").render(_findings(tables, _MOST_ROWS_IN_NOTEBOOK))


def report_page(tables: Tables) -> str:
    """A whole page, with its figures inside it. It loads nothing and runs no script."""
    with TemporaryDirectory() as folder:
        figures = {path.stem: _data_url(path) for path in save_figures(tables, Path(folder))}
    return _TEMPLATES.get_template("report.html").render(
        _findings(tables, _MOST_ROWS_IN_REPORT),
        figures=figures,
        scenario=_settings_table(_scenario_settings(tables.scenario)),
        provenance=_settings_table(_provenance(tables.manifest)),
    )
