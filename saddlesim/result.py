"""What a simulation returns."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from saddlesim.analysis import bands, comparisons
from saddlesim.analysis.absent_values import note_absent_values
from saddlesim.analysis.censored import survival
from saddlesim.analysis.claims import claim_table
from saddlesim.analysis.defaults import default_x, default_y
from saddlesim.analysis.requests import check_query
from saddlesim.analysis.samples import Samples
from saddlesim.analysis.summary import summarise
from saddlesim.errors import InputError, unknown
from saddlesim.present import export
from saddlesim.present.chosen_columns import Columns, chosen_table
from saddlesim.scenario.queries import FigureKeys, Query, Statistic
from saddlesim.storage import columns
from saddlesim.storage.claim import claimed
from saddlesim.storage.folder import FIGURE_FORMATS
from saddlesim.storage.manifest import Manifest
from saddlesim.storage.tables import Tables
lazy from saddlesim.present.figures.plotting import plot
lazy from saddlesim.present.figures.saving import save_figures
lazy from saddlesim.present.page.rendering import notebook_view, report_page
lazy from saddlesim.present.terminal.result_text import result_lines
lazy from saddlesim.present.terminal.wrapping import terminal_width
lazy from saddlesim.running.handover import save  # it loads the compiler, which reading results does not need
lazy from saddlesim.scenario.rerun import scenario_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS_IN_REPR = 60
_FIGURE_SUFFIXES = (*FIGURE_FORMATS, "gif", "eps", "jpg", "jpeg")


def _shares(quantiles: ArrayLike) -> Sequence[float]:
    """One quantile or several, as a list."""
    return np.atleast_1d(np.asarray(quantiles, float)).tolist()


def _checks_keywords[**Arguments, Returned](method: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Refuse a keyword that the method lacks with an `InputError`, which names the one that was probably meant."""
    known = list(inspect.signature(method).parameters)[1:]

    @wraps(method)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        for key in keywords:
            if key == "x" and key not in known:
                raise InputError(
                    f"{method.__name__} cannot use x: every variable that is not in over gets its own rows"
                )
            if key not in known:
                raise unknown("key", key, known)
        return method(*arguments, **keywords)

    return checked


class Result:
    """The runs of a scenario, with their statistics, figures and tables.

    `simulate`, `run` and `load` each return one. A *cell* is one combination of a landscape, a noise,
    an optimizer and a point of the sweep. Every interval is a 95% one. No statistic drops a run:
    one that spent its budget or diverged counts as never arriving.

    Parameters
    ----------
    tables : Tables
        The tables that it is a view of.

    Examples
    --------
    The examples of the methods below use this result.

    >>> import saddlesim as ss
    >>> result = ss.simulate(
    ...     ss.Staib(),
    ...     [ss.SGD("eta"), ss.RMSProp("eta")],
    ...     noise=ss.Gaussian([1, 0.1]),
    ...     stop=ss.SecondOrder(1e-3),
    ...     sweep={"eta": [0.003, 0.006, 0.01]},
    ...     runs=32,
    ...     trace=True,
    ... )
    """

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row for each run, as in `runs.parquet`. It is a copy: changing it changes nothing else.

        Examples
        --------
        >>> result.runs.groupby("optimizer").size().to_dict()
        {'rmsprop': 96, 'sgd': 96}
        """
        return self.tables.wide().to_pandas()

    @property
    def manifest(self) -> Manifest:
        """The format version, the scenario with its defaults, package versions, the processor, and the `history`.

        Examples
        --------
        >>> result.manifest["scenario"]["seed"]
        0
        """
        return self.tables.manifest

    def summary(self, quantiles: ArrayLike = (0.25, 0.75)) -> pd.DataFrame:
        """Summarise the runs of each cell.

        Parameters
        ----------
        quantiles : float or list of floats
            The quantiles of the number of steps to give beside the median, each between 0 and 1.

        Returns
        -------
        DataFrame
            One row for each cell: its counts of runs, and statistics of the steps, milestones, measures
            and f. The ends of each interval are in columns that end in `_low` and `_high`.
            A quantile that was not reached is infinite.

        Examples
        --------
        >>> result.summary(quantiles=0.9).filter(like="q90").columns.tolist()
        ['q90', 'q90_low', 'q90_high']
        """
        return summarise(self.tables, _shares(quantiles))

    def claims(self) -> pd.DataFrame:
        """Judge the scenario's claims.

        Returns
        -------
        DataFrame
            One row for each claim and series: what was `predicted`, the accepted range, what was
            `measured` with its interval, and the `verdict`. That is "holds" if the whole interval is
            accepted, "fails" if none of it is, and otherwise "unclear", or "not tested" if cells are lacking.
            `at_edge` marks a finding that rests on a best value at an end of its grid, and `reason` says
            why nothing was measured, if `equal` never has the value `at`.

        Examples
        --------
        >>> ss.run("eps_floor").claims()["verdict"].tolist()
        ['holds', 'holds']
        """
        return claim_table(self.tables)

    def _query(self, **keys: object) -> Query:
        query = Query.read(keys)
        check_query(self.tables, query)
        note_absent_values(self.tables, query.where)
        return query

    @_checks_keywords
    def fit(
        self,
        x: str | None = None,
        y: str | None = None,
        *,
        where: str | Sequence[str] | None = None,
        statistic: Statistic = "median",
        over: str | Sequence[str] | None = None,
        equal: str | None = None,
        at: float | None = None,
    ) -> pd.DataFrame:
        """Fit a power law to the median of y against x, for each series of cells.

        Parameters
        ----------
        x : str, optional
            A sweep variable, or a formula in the cells' columns. The default is the first number that is swept.
        y : str, optional
            A formula in the columns of `runs`. The default is `steps`, or without a stop rule the first
            milestone or measure, or else f.
        where : str or list of str, optional
            Conditions that the cells must meet, such as ``"eta < 0.01"``.
        statistic : {"median", "mean"}
            What to take of each cell's runs.
        over : str or list of str, optional
            Sweep variables to tune: at each x, y is taken where it is least.
        equal : str, optional
            With `over` and `at`: y is taken where this quantity has the value `at`, and not where it is least.
        at : float, optional
            The value for `equal`.

        Returns
        -------
        DataFrame
            One row for each series: the `slope` with its interval, the `factor`, the number of `points`,
            and how many were `left_out` because they were 0 or not reached. With `over`, `at_edge` says
            whether some best value is at an end of its grid. `turns` says that y surely both rises and falls,
            so that no slope describes it.

        Examples
        --------
        >>> result.fit("eta", where="eta < 0.01")[["optimizer", "points"]].values.tolist()
        [['sgd', 2], ['rmsprop', 2]]
        """
        tuned = Query.read({"over": over}).tuned
        x = x or default_x(self.tables, tuned)
        if not x:
            raise InputError(f"a fit needs x, and no {'other ' if tuned else ''}number is swept")
        query = self._query(x=x, y=y, where=where, statistic=statistic, over=over, equal=equal, at=at)
        return comparisons.fit_table(self.tables, query)

    @_checks_keywords
    def best(
        self,
        over: str | Sequence[str],
        y: str | None = None,
        *,
        where: str | Sequence[str] | None = None,
        statistic: Statistic = "median",
        equal: str | None = None,
        at: float | None = None,
    ) -> pd.DataFrame:
        """Find the setting at which y is least, for each series of cells.

        Parameters
        ----------
        over : str or list of str
            The sweep variables to tune. Each series is tuned over those that it uses.
        y : str, optional
            What to make least, with the same default as in `fit`.
        where, statistic, equal, at
            As in `fit`.

        Returns
        -------
        DataFrame
            One row for each series: the best value on each variable's grid, and the `median` (or `mean`)
            of y there, each with its interval. `at_edge` says whether a best value is at an end of its
            grid, and so may be no optimum, and `edges` names those variables. If an optimizer rescales a
            variable, as with ``eta="100 * eta"``, `taken_eta` has the value that it took. If `equal` never
            has the value `at`, `reason` says so. `unmatched` names the settings that are left out for missing it.

        Examples
        --------
        >>> result.best(over="eta")[["optimizer", "eta", "at_edge"]].values.tolist()
        [['sgd', 0.01, True], ['rmsprop', 0.006, False]]
        """
        if over is None:
            raise InputError("best needs over, the variables to tune")
        query = self._query(over=over, y=y, where=where, statistic=statistic, equal=equal, at=at)
        return comparisons.best_table(self.tables, query)

    @_checks_keywords
    def compare(
        self,
        optimizer: str,
        baseline: str,
        y: str | None = None,
        *,
        where: str | Sequence[str] | None = None,
        statistic: Statistic = "median",
        over: str | Sequence[str] | None = None,
        equal: str | None = None,
        at: float | None = None,
    ) -> pd.DataFrame:
        """Measure one optimizer's speed-up over another, from runs that had the same random draws.

        Parameters
        ----------
        optimizer, baseline : str
            The labels of the two optimizers.
        y : str, optional
            What to compare, with the same default as in `fit`. Less is better.
        where, statistic
            As in `fit`.
        over : str or list of str, optional
            Sweep variables to tune, which puts each side at its own best, as `best` finds it.
        equal, at
            With `over`: each side is taken where the quantity `equal` has the value `at`.

        Returns
        -------
        DataFrame
            One row for each pair of cells. `speedup` is the baseline's median divided by the optimizer's,
            with its interval. `ahead` is the share of paired runs in which the optimizer's y is less.
            With ``over="eta"``, `best_eta` and `baseline_best_eta` hold each side's setting, and `at_edge`,
            `edges`, `reason`, `unmatched`, `taken_eta` and `baseline_taken_eta` are as in `best`.

        Examples
        --------
        >>> (result.compare("rmsprop", "sgd")["speedup"] > 1).tolist()
        [True, True, True]
        >>> result.compare("rmsprop", "sgd", over="eta")["edges"].tolist()
        ['eta of sgd']
        """
        query = self._query(y=y, where=where, statistic=statistic, over=over, equal=equal, at=at)
        return comparisons.comparison(self.tables, optimizer, baseline, query)

    def survival(self, y: str | None = None) -> pd.DataFrame:
        """Give the share of each cell's runs that had not yet arrived, at each step at which one did.

        Parameters
        ----------
        y : str, optional
            The time of arrival, such as a milestone's column. The default is as in `fit`.

        Returns
        -------
        DataFrame
            The cell's labels and sweep values, the `step`, and the `share` with its interval, `low` to `high`.

        Examples
        --------
        >>> result.survival().columns.tolist()
        ['landscape', 'noise', 'optimizer', 'eta', 'step', 'share', 'low', 'high']
        """
        samples = Samples(self.tables, y or default_y(self.tables))
        curves = []
        for position in range(len(self.tables.cells)):
            steps, (share, low, high) = survival(samples.of(position))
            curve = {columns.STEP: steps, columns.SHARE: share, columns.LOW: low, columns.HIGH: high}
            curves.append(bands.with_keys(self.tables, position, curve))
        return pd.concat(curves, ignore_index=True)

    def bands(self, y: str = columns.F, quantiles: ArrayLike = (0.1, 0.25, 0.5, 0.75, 0.9)) -> pd.DataFrame:
        """Give quantiles of a traced quantity over the runs, step by step. The scenario needs a trace.

        Parameters
        ----------
        y : str
            "f", "grad_norm", a measure's label, an entry of the trace's `keep`, or a formula in those and the cells'
            columns. Of a vector, "optimizer.v[2]" or "x2" is one entry.
        quantiles : float or list of floats
            Each between 0 and 1.

        Returns
        -------
        DataFrame
            One row for each cell and traced `step`, with a column for each quantile.
            A vector has a row for each of its entries, which the column `i` numbers from 1.

        Examples
        --------
        >>> result.bands("f - f_star", quantiles=[0.1, 0.5]).columns.tolist()
        ['landscape', 'noise', 'optimizer', 'eta', 'step', 'q10', 'median']
        """
        return bands.band_table(self.tables, y, _shares(quantiles))

    def paths(self) -> pd.DataFrame:
        """Give the iterates of each cell's first few runs. The scenario needs a trace, whose `paths` says how many.

        Returns
        -------
        DataFrame
            One row for each cell, `run` and traced `step`, with the coordinates in `x1`, `x2` and so on.

        Examples
        --------
        >>> result.paths().columns.tolist()
        ['landscape', 'noise', 'optimizer', 'eta', 'run', 'step', 'x1', 'x2']
        """
        return bands.path_table(self.tables)

    @overload
    def plot(self, ax: Axes, **figure: Unpack[FigureKeys]) -> Axes: ...

    # The number of panels is known only when it runs, so the type is Any, as for Matplotlib's `subplots`.
    @overload
    def plot(self, ax: None = None, **figure: Unpack[FigureKeys]) -> Any: ...

    def plot(self, ax: Axes | None = None, **figure: Unpack[FigureKeys]) -> Axes | list[Axes]:
        """Draw the scenario's first figure, with any of its keys changed.

        It follows your rcParams, and changes none of them. So to save a figure of your own as a PDF without
        Type 3 fonts, which publishers refuse, set ``rcParams["pdf.fonttype"] = 42``.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw a figure that has one panel. Of a figure with several parts, only the first is drawn.
            By default, a new pyplot figure is made.
        **figure
            The keys of a scenario's `[[figure]]` table, such as `kind`, `x`, `y`, `where`, `panels`, `size`,
            `style` and `legend`. Each changes only that key, and drops what it would make false: a new `x`
            drops `x_label`. None restores a key's default. `name` picks another of the scenario's figures,
            and `kind` the first of that kind. Keys that its kind cannot use make it a scaling figure.

        Returns
        -------
        Axes, or a list of them
            A list if there are several panels.

        Raises
        ------
        InputError
            If the figure is an animation, which only `save_figures` can make, or if `ax` is given
            with several panels, a `size` or a `heading`.

        Examples
        --------
        >>> result.plot(x="eta").get_ylabel()
        'median steps to stop'
        >>> [ax.get_title() for ax in result.plot(kind="survival", panels="optimizer")]
        ['sgd', 'rmsprop']
        """
        return plot(self.tables, ax, figure)

    def save_figures(self, folder: str | Path, format: str = "png", **figure: Unpack[FigureKeys]) -> list[Path]:
        """Write the scenario's figures as files, each with its numbers in a CSV file beside it.

        If the scenario has no figure, one is chosen from what is swept.

        Parameters
        ----------
        folder : str or Path
            Where to write them. It is made if need be.
        format : {"png", "pdf", "svg"}
            An animation is a GIF, whatever the format, and has no CSV file.
        **figure
            As in `plot`. `size`, `style`, `legend` and `heading` alone apply to all the figures.
            With any other key, only the figure that `plot` would draw is written, and `name` names its file.

        Returns
        -------
        list of Path
            The figures that were written, without the CSV files.

        Examples
        --------
        >>> [path.name for path in result.save_figures("figures", format="pdf", size="column", heading=False)]
        ['scaling.pdf']
        """
        path = Path(folder).expanduser()
        suffix = path.suffix.lower().removeprefix(".")
        if suffix in _FIGURE_SUFFIXES and not path.is_dir():
            chosen = suffix if suffix in FIGURE_FORMATS else format
            call = f"save_figures({str(path.parent)!r}, format={chosen!r}, name={path.stem!r})"
            raise InputError(f"{folder} names a file, but figures are saved into a folder; write {call}")
        return save_figures(self.tables, path, format, figure)

    def save(self, out: str | Path) -> None:
        """Write a results folder, which `load` can open.

        Parameters
        ----------
        out : str or Path
            A new or empty folder, or a results folder. Other results in it move to `earlier/`.

        Raises
        ------
        InputError
            If the folder holds other files, or another run is writing to it.

        Examples
        --------
        >>> result.save("escape")
        >>> len(ss.load("escape").runs)
        192
        """
        with claimed(out) as writer:
            save(writer, self.tables)

    @_checks_keywords
    def table(
        self,
        columns: Columns | None = None,
        digits: int | None = None,
        *,
        where: str | Sequence[str] | None = None,
        over: str | Sequence[str] | None = None,
        y: str | None = None,
        statistic: Statistic = "median",
        equal: str | None = None,
        at: float | None = None,
    ) -> pd.DataFrame:
        """Give the summary as text. By default it has the main columns, which `saddlesim run` prints.

        Parameters
        ----------
        columns : list of str, or dict of str to str, optional
            The columns to give, in this order: any of the default ones, those of `summary` such as "q90",
            and parameters such as "optimizer.beta". A statistic comes with its interval, unless an end of
            that is chosen too. A dict also gives each column its heading. If an optimizer rescales a variable,
            as with ``eta="eta / 10"``, "eta" shows the value that it took, unless "eta taken" is chosen too.
        digits : int, optional
            The significant digits of each estimate. Counts and sweep values stay as they are.
            By default there are three, or as many as tell an estimate from the ends of its interval.
        where : str or list of str, optional
            Conditions that the cells must meet, such as ``"eta < 0.01"``.
        over : str or list of str, optional
            Sweep variables to tune. Each series then has one row, at the setting that `best` finds, and "median"
            (or "mean") is y there. A best value at an end of its grid is marked "(at edge)".
        y, statistic, equal, at
            With `over`: as in `best`.

        Returns
        -------
        DataFrame
            One row for each cell, or with `over` for each series, with rounded numbers and intervals in brackets.

        Examples
        --------
        >>> result.table().columns.tolist()
        ['optimizer', 'eta', 'runs', 'reached', 'median steps', 'restricted mean']
        >>> result.table({"optimizer": "method", "q90": "90% quantile"}, digits=2).columns.tolist()
        ['method', '90% quantile']
        >>> result.table(["optimizer", "eta"], over="eta").values.tolist()
        [['sgd', '0.01 (at edge)'], ['rmsprop', '0.006']]
        """
        query = self._query(where=where, over=over, y=y, statistic=statistic, equal=equal, at=at)
        table, _ = chosen_table(self.tables, columns, digits, query)
        return table

    @_checks_keywords
    def to_markdown(
        self,
        columns: Columns | None = None,
        digits: int | None = None,
        *,
        where: str | Sequence[str] | None = None,
        over: str | Sequence[str] | None = None,
        y: str | None = None,
        statistic: Statistic = "median",
        equal: str | None = None,
        at: float | None = None,
    ) -> str:
        """Give `table` in Markdown. ``$...$`` in a label or a heading stays mathematics, and all else is escaped.

        Parameters
        ----------
        columns, digits, where, over, y, statistic, equal, at
            As in `table`.

        Examples
        --------
        >>> result.to_markdown().splitlines()[0]
        '| optimizer | eta | runs | reached | median steps | restricted mean |'
        """
        query = self._query(where=where, over=over, y=y, statistic=statistic, equal=equal, at=at)
        return export.markdown(*chosen_table(self.tables, columns, digits, query))

    @_checks_keywords
    def to_latex(
        self,
        columns: Columns | None = None,
        digits: int | None = None,
        *,
        where: str | Sequence[str] | None = None,
        over: str | Sequence[str] | None = None,
        y: str | None = None,
        statistic: Statistic = "median",
        equal: str | None = None,
        at: float | None = None,
    ) -> str:
        r"""Give `table` in LaTeX. It compiles under pdflatex, and needs only the booktabs package.

        Greek letters, accents and signs become commands, and ``$...$`` in a label or a heading is set as
        mathematics. A character that pdflatex lacks is written as its code point. A table of more than
        40 rows comes as several tabulars, so that it can go on over pages.

        Commands that would need another package are replaced: ``\mathbb`` becomes ``\mathbf``, and
        ``\mathscr`` becomes ``\mathcal``. Brackets after ``\left`` and ``\right`` do not grow.

        Parameters
        ----------
        columns, digits, where, over, y, statistic, equal, at
            As in `table`.

        Examples
        --------
        >>> latex = result.to_latex({"optimizer": "method", "eta": r"$\eta$", "median": "steps"}, digits=2)
        >>> print(*latex.splitlines()[:3], sep="\n")
        \begin{tabular}{lrr}
        \toprule
        method & $\eta$ & steps \\
        """
        query = self._query(where=where, over=over, y=y, statistic=statistic, equal=equal, at=at)
        return export.latex(*chosen_table(self.tables, columns, digits, query))

    def to_toml(self) -> str:
        """Give the scenario as a TOML file that runs again to the same rows.

        Its first comments say what else it needs, if anything.

        Examples
        --------
        >>> 'name = "staib"' in result.to_toml()
        True
        """
        return scenario_file(self.tables).text

    def to_html(self) -> str:
        """Give one self-contained page, with the figures, claims, summary, scenario and provenance.

        Examples
        --------
        >>> "Summary</h2>" in result.to_html()
        True
        """
        return report_page(self.tables)

    def _repr_html_(self) -> str:
        return notebook_view(self.tables)

    def __repr__(self) -> str:
        lines = result_lines(self.tables, terminal_width(), _MOST_ROWS_IN_REPR, "use result.table()")
        return "\n".join(line.plain for line in lines)
