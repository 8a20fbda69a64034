"""Fills the templates, which escape all text."""

import json
import mimetypes
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
import pandas as pd

from saddlesim.analysis.claims import claim_table
from saddlesim.analysis.summary import summarise
from saddlesim.present import text_tables
from saddlesim.storage.tables import Tables

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def _findings(tables: Tables, most_rows: int) -> dict[str, Any]:
    return {
        "title": tables.scenario["title"],
        "summary": text_tables.summary_text(tables, summarise(tables)),
        "claims": text_tables.claims_text(claim_table(tables)),
        "hints": text_tables.hints(tables),
        "most_rows": most_rows,
        "left": [*tables.keys[:3], "claim", "verdict", "key", "value"],
    }


def _settings(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} = {json.dumps(item, ensure_ascii=False)}" for key, item in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _pairs(pairs: list[tuple[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame([(key, _settings(value)) for key, value in pairs], columns=["key", "value"])


def _scenario(scenario: dict[str, Any]) -> pd.DataFrame:
    pairs: list[tuple[str, Any]] = []
    for key, value in scenario.items():
        if key == "sweep":
            pairs += [(f"sweep.{name}", values) for name, values in value.items()]
        elif isinstance(value, list) and all(isinstance(item, dict | str) for item in value) and key != "start":
            pairs += [(key, item) for item in value]
        elif value is not None and key not in ("title", "quick"):
            pairs.append((key, value))
    return _pairs(pairs)


def notebook_view(tables: Tables) -> str:
    return _TEMPLATES.get_template("notebook.html").render(_findings(tables, most_rows=60))


def page(tables: Tables) -> str:
    """One file with its figures inside it. It loads nothing and runs no script."""
    from saddlesim.present.figures.saving import save_figures

    with TemporaryDirectory() as folder:
        figures = {
            path.stem: f"data:{mimetypes.guess_type(path)[0]};base64,{b64encode(path.read_bytes()).decode()}"
            for path in save_figures(tables, Path(folder))
        }
    manifest = tables.manifest
    provenance = [(key, manifest[key]) for key in ("written", "processor", "format")] + list(
        manifest["versions"].items()
    )
    return _TEMPLATES.get_template("report.html").render(
        _findings(tables, most_rows=2000),
        figures=figures,
        scenario=_scenario(tables.scenario),
        provenance=_pairs(provenance),
    )
