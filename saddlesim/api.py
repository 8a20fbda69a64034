"""The functions that run, explain and load scenarios from Python."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from saddlesim.components.landscape import Landscape
from saddlesim.components.optimizer import Optimizer
from saddlesim.errors import InputError
from saddlesim.result import Result
from saddlesim.running.execution import execute, prepare
from saddlesim.scenario import reading
from saddlesim.scenario.schema import Scenario
from saddlesim.storage.folder import Folder
from saddlesim.theory import Diagnosis, diagnose

# A component may be given as an object, as its class, by a built-in's name, or as the table of a scenario file.
type GivenLandscape = Landscape | type[Landscape] | str | Mapping[str, object]
type GivenOptimizer = Optimizer | type[Optimizer] | str | Mapping[str, object]

# A file repeats a table under a singular key, as in [[figure]]. In Python, a list reads better under the plural.
_SINGULARS = {"milestones": "milestone", "figures": "figure", "claims": "claim"}


def _shows_progress(progress: bool | None) -> bool:
    if progress is not None:
        return progress
    in_notebook = "ipykernel" in sys.modules
    return sys.stderr.isatty() or in_notebook


def _scenario(landscape: object, optimizer: object, keys: Mapping[str, object]) -> Scenario:
    for plural, singular in _SINGULARS.items():
        if plural in keys and singular in keys:
            raise InputError(f"give either {singular} or {plural}")
    as_in_file = {_SINGULARS.get(key, key): value for key, value in keys.items()}
    return Scenario.read({"landscape": landscape, "optimizer": optimizer, **as_in_file})


def simulate(
    landscape: GivenLandscape | Sequence[GivenLandscape],
    optimizer: GivenOptimizer | Sequence[GivenOptimizer],
    *,
    out: str | Path | None = None,
    threads: int | None = None,
    scheduler: object = None,
    progress: bool | None = None,
    **scenario: object,
) -> Result:
    """Run one or several optimizers on one or several landscapes.

    Each combination of a landscape, a noise, an optimizer and a point of the sweep is a *cell*,
    and is run many times with different random draws.

    Parameters
    ----------
    landscape : Landscape, or a list of them
        The function to minimise. A built-in's name, or a dict with its `name` and parameters, also serves.
    optimizer : Optimizer, or a list of them
        The method, given in the same ways.
    out : str or Path, optional
        A folder in which runs are saved as they finish. Those already there are not computed again.
    threads : int, optional
        How many threads to use. The default is one for each core.
    scheduler : distributed.Client, Dask cluster or str, optional
        A Dask client, cluster or scheduler's address, to run on in place of this machine's threads.
    progress : bool, optional
        Whether to show a progress bar. By default it shows in a terminal or a notebook.
    **scenario
        Any key of a scenario file: `noise`, `stop`, `sweep`, `runs`, `max_steps`, `leap`, `seed`, `where`,
        `start`, `rotate`, `milestones`, `measures`, `trace`, `figures`, `claims` and `title`.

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
    plan = prepare(_scenario(landscape, optimizer, scenario))
    return Result(execute(plan, out, threads, scheduler, _shows_progress(progress)))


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
        Whether to use the smaller variant in the file's `[quick]` table.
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
    **scenario
        Keys of a scenario file. If a file is given, these change its own.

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
        plan = prepare(_scenario(landscape, optimizer, scenario))
    elif isinstance(landscape, str | os.PathLike):
        with reading.opened(landscape, scenario) as given:
            plan = prepare(given)
    else:
        raise InputError("explain needs a landscape and an optimizer, or else a scenario file")
    return {str(entry).removeprefix("the cell "): diagnose(entry.cell) for entry in plan.entries}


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
