"""The functions that run, explain and load scenarios from Python."""

import inspect
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from saddlesim.arrays import ArrayOrFormulas
from saddlesim.components.landscape import Landscape
from saddlesim.components.measure import Measure
from saddlesim.components.noise import Noise
from saddlesim.components.optimizer import Optimizer
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.result import Result
from saddlesim.running.execution import execute, prepare
from saddlesim.scenario import reading
from saddlesim.scenario.schema import Scenario
from saddlesim.storage.folder import Folder
from saddlesim.theory import Diagnosis, diagnose

type Table = Mapping[str, Any]
"""The keys and values of one of a scenario file's tables."""

# A component may be given as an object, as its class, by a built-in's name, or as the table of a scenario file.
type GivenLandscape = Landscape | type[Landscape] | str | Table
type GivenOptimizer = Optimizer | type[Optimizer] | str | Table
type GivenNoise = Noise | type[Noise] | str | Table
type GivenStop = Stop | type[Stop] | str | Table
type GivenMeasure = Measure | type[Measure] | str | Table

# A file repeats a table under a singular key, as in [[figure]]. In Python, a list reads better under the plural.
_SINGULARS = {"milestones": "milestone", "figures": "figure", "claims": "claim"}


class _SingularKeys(TypedDict, total=False):
    milestone: GivenStop | Sequence[GivenStop]
    figure: Table | Sequence[Table]
    claim: Table | Sequence[Table]


def _shows_progress(progress: bool | None) -> bool:
    if progress is not None:
        return progress
    in_notebook = "ipykernel" in sys.modules
    return sys.stderr.isatty() or in_notebook


def _as_in_file(keys: Mapping[str, object]) -> dict[str, object]:
    """Keyword arguments, under the names that a scenario file gives them."""
    document = dict(keys)
    for plural, singular in _SINGULARS.items():
        if plural in document:
            tables = document.pop(plural)
            if tables is not None and singular in document:
                raise InputError(f"give either {singular} or {plural}")
            document.setdefault(singular, tables)
    if "sweep" in document and document["sweep"] is None:
        document["sweep"] = {}
    return document


def _scenario(**keys: object) -> Scenario:
    return Scenario.read(_as_in_file(keys))


def simulate(
    landscape: GivenLandscape | Sequence[GivenLandscape],
    optimizer: GivenOptimizer | Sequence[GivenOptimizer],
    *,
    noise: GivenNoise | Sequence[GivenNoise] | None = None,
    stop: GivenStop | None = None,
    sweep: Table | None = None,
    where: str | Sequence[str] | None = None,
    runs: int | float | str = 64,
    max_steps: int | float | str = 10**6,
    leap: float | str = 0,
    seed: int = 0,
    start: ArrayOrFormulas | Table | None = None,
    rotate: float | str | None = None,
    milestones: GivenStop | Sequence[GivenStop] | None = None,
    measures: GivenMeasure | Sequence[GivenMeasure] | None = None,
    trace: bool | Table | None = None,
    figures: Table | Sequence[Table] | None = None,
    claims: Table | Sequence[Table] | None = None,
    title: str = "",
    out: str | Path | None = None,
    threads: int | None = None,
    scheduler: object = None,
    progress: bool | None = None,
    **singular: Unpack[_SingularKeys],
) -> Result:
    """Run one or several optimizers on one or several landscapes.

    Each combination of a landscape, a noise, an optimizer and a point of the sweep is a *cell*,
    and is run many times with different random draws.

    Parameters
    ----------
    landscape : Landscape, or a list of them
        The function to minimise. A built-in's name, or a dict with its `name` and parameters, also serves.
    optimizer : Optimizer, or a list of them
        The method, given in the same ways, as is every other component.
    noise : Noise, or a list of them, optional
        What is added to each gradient.
    stop : Stop, optional
        The rule that ends a run. Without one, every run takes `max_steps`.
    sweep : dict, optional
        Variables for formulas, each with a list of values or a range, as in ``{"eta": [0.003, 0.01]}`` or
        ``{"tau": {"from": 0.1, "to": 0.01, "points": 5}}``. A variable is crossed only with the cells that use it.
    where : str, or a list of them, optional
        Conditions that a cell must meet, such as ``"eta < tau"``.
    runs : int or formula, default 64
        The runs of each cell.
    max_steps : int or formula, default 1000000
        The most steps that a run may take.
    leap : float or formula, default 0
        The relative error in times that you accept, such as 0.01, so that runs may leap over steps.
        With 0 they take every step.
    seed : int, default 0
        The seed of all random draws.
    start : vector, "random" or dict, optional
        Where runs start: a point, or a random one such as ``{"random": "ball", "radius": 0.1}`` or
        ``{"random": "gaussian", "std": 0.1}``. The default is the landscape's start.
    rotate : float, formula or "random", optional
        The angle, in degrees, by which the landscape and its noise are turned.
    milestones : Stop, or a list of them, optional
        Rules that do not end a run, but note its first step that passes, in the column `steps_LABEL`.
    measures : Measure, or a list of them, optional
        Numbers to accumulate over each run. Each becomes a column.
    trace : bool or dict, optional
        Whether to record runs along the way. A dict sets `points`, `scale`, `until`, `runs`, `paths` or `keep`.
    figures : dict, or a list of them, optional
        The figures to draw, each with the keys of a scenario file's `[[figure]]`.
    claims : dict, or a list of them, optional
        The statements to test, each with the keys of a scenario file's `[[claim]]`.
    title : str, optional
        For figures and reports.
    out : str or Path, optional
        A folder in which runs are saved as they finish. Those already there are not computed again.
    threads : int, optional
        How many threads to use. The default is one for each core.
    scheduler : distributed.Client, Dask cluster or str, optional
        A Dask client, cluster or scheduler's address, to run on in place of this machine's threads.
    progress : bool, optional
        Whether to show a progress bar. By default it shows in a terminal or a notebook.
    **singular
        `milestone`, `figure` and `claim`, as a scenario file spells them, may stand for their plurals.

    Returns
    -------
    Result
        The runs, with their statistics and figures.

    Raises
    ------
    InputError
        If the input cannot be run. The message names the place, the cause and the remedy.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.simulate(
    ...     ss.Staib(),
    ...     [ss.SGD("eta"), ss.RMSProp("eta")],
    ...     noise=ss.Gaussian([1, 0.1]),
    ...     stop=ss.SecondOrder(1e-3),
    ...     sweep={"eta": [0.003, 0.01]},
    ...     runs=32,
    ... )
    >>> len(result.summary()), len(result.runs)
    (4, 128)
    """
    scenario = _scenario(
        landscape=landscape,
        optimizer=optimizer,
        noise=noise,
        stop=stop,
        sweep=sweep,
        where=where,
        runs=runs,
        max_steps=max_steps,
        leap=leap,
        seed=seed,
        start=start,
        rotate=rotate,
        milestones=milestones,
        measures=measures,
        trace=trace,
        figures=figures,
        claims=claims,
        title=title,
        **singular,
    )
    return Result(execute(prepare(scenario), out, threads, scheduler, _shows_progress(progress)))


def run(
    scenario: str | Path,
    out: str | Path | None = None,
    *,
    set: Mapping[str, object] | None = None,
    quick: bool = False,
    threads: int | None = None,
    scheduler: object = None,
    progress: bool | None = None,
) -> Result:
    """Run a scenario file, or a shipped scenario.

    Parameters
    ----------
    scenario : str or Path
        A TOML file, or one of the names that `saddlesim list` shows.
    out : str or Path, optional
        A folder in which runs are saved as they finish. Those already there are not computed again.
    set : dict, optional
        Keys to change, as with `--set`: for example ``{"runs": 256, "optimizer.eps": 1e-4}``.
    quick : bool
        Whether to run a smaller variant: the file's `[quick]` table, or without one at most 16 runs in each cell,
        with a large sweep thinned and a long budget cut. A note says what changed.
    threads, scheduler, progress
        As in `simulate`.

    Returns
    -------
    Result
        The runs, with their statistics and figures.

    Raises
    ------
    InputError
        If the file cannot be found, read or run.

    Examples
    --------
    >>> import saddlesim as ss
    >>> result = ss.run("eps_floor", set={"runs": 16})
    >>> result.summary()["runs"].unique().tolist()
    [16]
    """
    with reading.opened(scenario, set, quick=quick) as given:
        plan = prepare(given)
    return Result(execute(plan, out, threads, scheduler, _shows_progress(progress)))


def explain(
    landscape: GivenLandscape | Sequence[GivenLandscape] | Path,
    optimizer: GivenOptimizer | Sequence[GivenOptimizer] | None = None,
    **scenario: object,
) -> dict[str, Diagnosis]:
    """Say what theory expects of each cell, without running anything.

    Parameters
    ----------
    landscape : Landscape, a list of them, str or Path
        As in `simulate`. Without an `optimizer`, it is a scenario file or the name of a shipped scenario.
    optimizer : Optimizer, or a list of them, optional
        As in `simulate`.
    noise, stop, sweep, where, runs, max_steps, leap, seed
        As in `simulate`. With a file, those that you give change its own, and the others are the file's.
    start, rotate, milestones, measures, trace, figures, claims, title
        Likewise.
    **scenario
        With a file, any other change that `--set` takes, such as ``tau=[0.1, 0.05]`` for a sweep variable.

    Returns
    -------
    dict of str to Diagnosis
        For each cell, by its labels and sweep values: the spectra at its start, suggested
        parameters, the predicted numbers of steps, and remarks.

    Examples
    --------
    >>> import saddlesim as ss
    >>> diagnoses = ss.explain(ss.Staib(), ss.SGD(1e-3), noise=ss.Gaussian([1, 0.1]))
    >>> diagnoses["staib, gaussian, sgd"].hessian.tolist()
    [-0.1, 1.0]
    """
    if optimizer is not None:
        plan = prepare(_scenario(landscape=landscape, optimizer=optimizer, **scenario))
    elif isinstance(landscape, str | os.PathLike):
        with reading.opened(landscape, _as_in_file(scenario)) as given:
            plan = prepare(given)
    else:
        raise InputError("explain needs a landscape and an optimizer, or else a scenario file")
    return {str(entry).removeprefix("the cell "): diagnose(entry.cell) for entry in plan.entries}


def _with_keys_of_simulate(signature: inspect.Signature) -> inspect.Signature:
    """A signature that ends in `**scenario`, with the scenario's keys spelt out before that."""
    *own, rest = signature.parameters.values()
    keys = [
        parameter
        for name, parameter in inspect.signature(simulate).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY and _SINGULARS.get(name, name) in Scenario.model_fields
    ]
    return signature.replace(parameters=[*own, *keys, rest])


# With defaults of its own, `explain` could not tell a key that is to change a file from one that was left out.
explain.__signature__ = _with_keys_of_simulate(inspect.signature(explain))  # type: ignore[attr-defined]


def load(folder: str | Path) -> Result:
    """Open saved results, whether or not their run has finished.

    Parameters
    ----------
    folder : str or Path
        A folder that was given as `out`, or to `Result.save`.

    Returns
    -------
    Result
        The runs that have been saved. A cell that still lacks runs has no estimates.

    Raises
    ------
    InputError
        If the folder holds no results, is damaged, or was written in a newer format.

    Examples
    --------
    >>> import saddlesim as ss
    >>> saved = ss.run("eps_floor", out="floor")
    >>> ss.load("floor").summary().equals(saved.summary())
    True
    """
    return Result(Folder(folder).read())
