"""`saddlesim run` and `saddlesim reproduce`."""

import time
from pathlib import Path
from typing import Any

import pandas as pd

from saddlesim import api
from saddlesim.cli.printing import say, show
from saddlesim.errors import unknown
from saddlesim.present.text_tables import claims_text, hints
from saddlesim.result import Result
from saddlesim.scenario.catalogue import plain, shipped

# A study is the shipped scenarios whose names begin with its own. The quickest comes first.
STUDIES = ("saddle", "why", "eps", "beta", "adam", "tau")


def _show_claims(claims: pd.DataFrame) -> None:
    if len(claims):
        say()
        show(claims_text(claims), left=["claim", "verdict"])


def run(scenario: str, out: Path, **options: Any) -> None:
    result = api.run(scenario, out, **options)
    if title := result.manifest["scenario"]["title"]:
        say(title, "bold")
    show(result.table(), left=result.tables.keys[:3])
    for hint in hints(result.tables):
        say(hint, "yellow")
    _show_claims(result.claims())
    figures = result.save_figures(out)
    say(
        f"\nBrackets hold 95% intervals. Saved in {out}: runs.parquet, summary.csv, "
        f"{', '.join(path.name for path in figures)}"
    )


def _scenarios(names: list[str]) -> list[str]:
    chosen: list[str] = []
    for name in names or STUDIES:
        found = [known for known in shipped() if plain(name) in (plain(known), known.partition("_")[0])]
        if not found and names:
            raise unknown("study", name, dict.fromkeys([*STUDIES, *shipped()]))
        chosen += found
    return list(dict.fromkeys(chosen))


def reproduce(names: list[str], out: Path, figures: Path | None, quick: bool, **options: Any) -> None:
    claims = []
    for name in _scenarios(names):
        began, folder = time.monotonic(), out / (name + "-quick" * quick)
        result: Result = api.run(shipped()[name], folder, quick=quick, **options)
        paths = result.save_figures(figures or folder)
        claims.append(result.claims())
        say(f"{name}: {time.monotonic() - began:.0f} s, {', '.join(map(str, paths))}")
    table = pd.concat(claims, ignore_index=True)
    _show_claims(table)
    if len(table):
        say("\n" + "; ".join(f"{verdict}: {count}" for verdict, count in table["verdict"].value_counts().items()))
