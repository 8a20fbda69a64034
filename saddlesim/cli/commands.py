"""The commands. Their imports are lazy, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, cast

import typer

import saddlesim
lazy from saddlesim.cli.critical import print_critical_points
lazy from saddlesim.cli.explain import print_diagnoses
lazy from saddlesim.cli.figure_options import figure_keys
lazy from saddlesim.cli.listing import print_catalogue, print_entry
lazy from saddlesim.cli.new import write_scenario
lazy from saddlesim.cli.run import reproduce_studies, run_scenario
lazy from saddlesim.cli.saved import print_comparison, print_result
lazy from saddlesim.errors import InputError
lazy from saddlesim.files import write_text
lazy from saddlesim.running.execution import prepare
lazy from saddlesim.scenario.changes import parse_settings
lazy from saddlesim.scenario.grid import expand
lazy from saddlesim.scenario.queries import Statistic
lazy from saddlesim.scenario.reading import opened
lazy from saddlesim.storage.folder import LATEX_FILE, MARKDOWN_FILE, REPORT_FILE

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

ScenarioArgument = Annotated[
    str, typer.Argument(help="A TOML file, or the name of a shipped scenario.", show_default=False)
]
FolderArgument = Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.", show_default=False)]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a key, such as runs=256 or optimizer.eps=1e-4."),
]
QuickOption = Annotated[
    bool, typer.Option("--quick", help="Use the smaller variant in [quick], or else fewer runs, cells and steps.")
]
AllOption = Annotated[bool, typer.Option("--all", help="Print every cell, however many there are.")]
ThreadsOption = Annotated[int | None, typer.Option(metavar="N", help="Default: every core.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]


def _print_version(asked: bool) -> None:
    if asked:
        print(saddlesim.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """How stochastic optimizers escape saddle points."""


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="It must not exist yet.", show_default=False)],
    model: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Copy this shipped scenario instead.")
    ] = None,
) -> None:
    """Write a commented scenario to start from."""
    write_scenario(file, model)


@app.command()
def run(
    scenario: ScenarioArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: results/NAME. Runs that are there are reused.")
    ] = None,
    settings: SetOption = None,
    quick: QuickOption = False,
    every_cell: AllOption = False,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Run a scenario, print its summary, and save its results and figures."""
    run_scenario(
        scenario, out, settings or [], quick=quick, every_cell=every_cell, threads=threads, scheduler=scheduler
    )


@app.command()
def show(folder: FolderArgument, every_cell: AllOption = False) -> None:
    """Print saved results, as run does."""
    print_result(saddlesim.load(folder), every_cell=every_cell)


@app.command()
def reproduce(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Studies or their scenarios. Default: all studies.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Each scenario gets a folder in it.")] = Path("results"),
    figures: Annotated[Path | None, typer.Option(metavar="DIR", help="Put all the figures here instead.")] = None,
    quick: QuickOption = False,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Run the shipped studies, draw their figures, and judge their claims."""
    reproduce_studies(names or [], out, figures, quick=quick, threads=threads, scheduler=scheduler)


@app.command()
def explain(
    scenario: ScenarioArgument, settings: SetOption = None, quick: QuickOption = False, every_cell: AllOption = False
) -> None:
    """Check a scenario without running it, and say what theory expects."""
    with opened(scenario, parse_settings(settings or []), quick=quick) as given:
        print_diagnoses(prepare(given, to_run=False), every_cell=every_cell)


@app.command()
def critical(
    scenario: ScenarioArgument,
    settings: SetOption = None,
    radius: Annotated[float, typer.Option(help="How far from the start to look.")] = 2.0,
    tries: Annotated[int, typer.Option(help="How many points to search from.")] = 500,
) -> None:
    """List the critical points of a scenario's landscapes, with their Hessians' eigenvalues."""
    with opened(scenario, parse_settings(settings or [])) as given:
        print_critical_points(expand(given), radius, tries)


@app.command()
def plot(
    folder: FolderArgument,
    file_format: Annotated[str, typer.Option("--format", metavar="png|pdf|svg")] = "png",
    size: Annotated[str | None, typer.Option(metavar="column|page|WxH", help="In inches, as in 3.25x2.4.")] = None,
    style: Annotated[str | None, typer.Option(metavar="NAME", help="A Matplotlib style, or its file.")] = None,
    legend: Annotated[
        str | None, typer.Option(metavar="PLACE|false", help="below, right, or a place such as 'upper left'.")
    ] = None,
) -> None:
    """Draw the figures of saved results, each with its numbers in a CSV file."""
    keys = figure_keys(size, style, legend)
    for path in saddlesim.load(folder).save_figures(folder, file_format.lower().lstrip("."), **keys):
        print(path)


@app.command()
def report(folder: FolderArgument) -> None:
    """Write one HTML page of saved results, and their summary in Markdown and LaTeX."""
    result = saddlesim.load(folder)
    files = {REPORT_FILE: result.to_html(), MARKDOWN_FILE: result.to_markdown(), LATEX_FILE: result.to_latex()}
    for name, text in files.items():
        write_text(folder.expanduser() / name, text)
        print(folder / name)


@app.command()
def compare(
    folder: FolderArgument,
    optimizer: Annotated[str, typer.Argument(help="An optimizer's label.")],
    baseline: Annotated[str, typer.Argument(help="The label to compare it with.")],
    y: Annotated[str | None, typer.Option(metavar="COLUMN", help="What to compare. Default: steps.")] = None,
    over: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Tune each side over this variable. Repeat it for several.")
    ] = None,
    equal: Annotated[
        str | None, typer.Option(metavar="FORMULA", help="With --over: compare where this has the value --at.")
    ] = None,
    at: Annotated[float | None, typer.Option(metavar="VALUE", help="The value for --equal.")] = None,
    statistic: Annotated[str, typer.Option(metavar="median|mean", help="Of each cell's runs.")] = "median",
    where: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="Use only the cells that meet it.")
    ] = None,
) -> None:
    """Show one optimizer's speed-up over another, from paired runs."""
    result = saddlesim.load(folder)
    comparison = result.compare(
        optimizer,
        baseline,
        y,
        over=over or None,
        equal=equal,
        at=at,
        statistic=cast("Statistic", statistic),
        where=where,
    )
    if comparison.empty:
        raise InputError(f"--where leaves no cell of {optimizer}, or none of {baseline}")
    print_comparison(comparison, result.tables)


@app.command("list")
def list_(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="A component, a shipped scenario, or a kind such as optimizers."),
    ] = None,
) -> None:
    """Show the components and the shipped scenarios, or describe one."""
    if name is None:
        print_catalogue()
    else:
        print_entry(name)
