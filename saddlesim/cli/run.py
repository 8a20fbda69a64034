"""`saddlesim run` and `saddlesim reproduce`."""

import time
from pathlib import Path

import pandas as pd

from saddlesim import api
from saddlesim.cli.printing import print_text, print_unbroken
from saddlesim.cli.saved import print_claims, print_result
from saddlesim.errors import unknown
from saddlesim.present.text_tables import VERDICT
from saddlesim.scenario.catalogue import plain, shipped
from saddlesim.scenario.changes import parse_settings
from saddlesim.scenario.reading import locate
from saddlesim.storage.folder import RUNS_FILE, SUMMARY_FILE

# A study is the shipped scenarios whose names begin with its own. The quickest comes first.
STUDIES = ("saddle", "why", "eps", "beta", "adam", "tau")


def _folder_name(scenario_name: str, quick: bool) -> str:
    return f"{scenario_name}-quick" if quick else scenario_name


def run_scenario(
    scenario: str,
    out: Path | None,
    settings: list[str],
    *,
    quick: bool,
    every_cell: bool,
    threads: int | None,
    scheduler: str | None,
) -> None:
    """Run one scenario, print its result, and save its figures with it."""
    if out is None:
        out = Path("results", _folder_name(locate(scenario).stem, quick))
    result = api.run(scenario, out, set=parse_settings(settings), quick=quick, threads=threads, scheduler=scheduler)
    print_result(result, every_cell=every_cell)
    files = [RUNS_FILE, SUMMARY_FILE] + [path.name for path in result.save_figures(out)]
    print_unbroken(f"Saved in {out}:")
    print_text(f"{', '.join(files)}, and each figure's numbers as CSV", indent=2)


def _study_of(scenario_name: str) -> str:
    return scenario_name.partition("_")[0]


def _scenarios_named(names: list[str]) -> list[str]:
    """The shipped scenarios that these names of studies or of scenarios stand for, each once."""
    chosen: list[str] = []
    for name in names:
        matching = [scenario for scenario in shipped() if plain(name) in (plain(scenario), _study_of(scenario))]
        if not matching:
            raise unknown("study", name, dict.fromkeys([*STUDIES, *shipped()]))
        chosen += [scenario for scenario in matching if scenario not in chosen]
    return chosen


def reproduce_studies(
    names: list[str], out: Path, figures: Path | None, *, quick: bool, threads: int | None, scheduler: str | None
) -> None:
    """Run the named studies, or all, save their figures, and end with one table of their claims."""
    claims_by_scenario = []
    for name in _scenarios_named(names or list(STUDIES)):
        began = time.monotonic()
        folder = out / _folder_name(name, quick)
        result = api.run(shipped()[name], folder, quick=quick, threads=threads, scheduler=scheduler)
        paths = result.save_figures(figures or folder)
        claims_by_scenario.append(result.claims())
        print_text(f"{name}: {time.monotonic() - began:.0f} s")
        for path in paths:
            print_unbroken(f"  {path}")
    claims = pd.concat(claims_by_scenario, ignore_index=True)
    print_claims(claims)
    if not claims.empty:
        counts = claims[VERDICT].value_counts()
        print_text()
        print_text("; ".join(f"{verdict}: {count}" for verdict, count in counts.items()))
