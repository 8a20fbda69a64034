"""What a simulation returns."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from saddlesim.analysis import bands, comparisons
from saddlesim.analysis.censored import survival
from saddlesim.analysis.claims import claim_table
from saddlesim.analysis.curves import default_x, default_y
from saddlesim.analysis.requests import check_query
from saddlesim.analysis.samples import Samples
from saddlesim.analysis.summary import summarise
from saddlesim.errors import InputError, located
from saddlesim.present import export, text_tables
from saddlesim.running.resume import check_compatible
from saddlesim.scenario.queries import Query
from saddlesim.storage.folder import Folder
from saddlesim.storage.manifest import Manifest
from saddlesim.storage.tables import Tables


class Result:
    """Every interval is a 95% one, and no statistic drops a run that did not finish."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row for each run, as in `runs.parquet`. It is a copy: changing it changes nothing else."""
        return self.tables.wide().to_pandas()

    @property
    def manifest(self) -> Manifest:
        """The format version, the scenario with its defaults, package versions and the processor."""
        return self.tables.manifest

    def summary(self, quantiles: Iterable[float] = (0.25, 0.75)) -> pd.DataFrame:
        """One row for each cell. A quantile that was not reached is infinite."""
        return summarise(self.tables, np.atleast_1d(np.asarray(quantiles, float)))

    def claims(self) -> pd.DataFrame:
        """The scenario's claims: predicted, measured with an interval, and the verdict."""
        return claim_table(self.tables)

    def _query(self, **keys: Any) -> Query:
        query = Query.read(keys)
        check_query(self.tables, query)
        return query

    def fit(self, x: str | None = None, y: str | None = None, **query: Any) -> pd.DataFrame:
        """The power law of the median y against x, for each series. `where` limits the range."""
        if not (x := x or default_x(self.tables)):
            raise InputError("a fit needs x, and no number is swept")
        return comparisons.fit_table(self.tables, self._query(x=x, y=y, **query))

    def compare(self, optimizer: str, baseline: str, y: str | None = None, **query: Any) -> pd.DataFrame:
        """The baseline's median over this optimizer's, from paired runs, and how often it is `ahead`."""
        return comparisons.comparison(self.tables, optimizer, baseline, self._query(y=y, **query))

    def survival(self, y: str | None = None) -> pd.DataFrame:
        """For each cell and each time at which a run arrived, the share that had not yet."""
        tables, parts = self.tables, []
        samples = Samples(tables, y or default_y(tables))
        for position in range(len(tables.cells)):
            times, (share, low, high) = survival(samples.of(position))
            parts.append(bands.with_keys(tables, position, {"step": times, "share": share, "low": low, "high": high}))
        return pd.concat(parts, ignore_index=True)

    def bands(self, y: str = "f", quantiles: Iterable[float] = (0.1, 0.25, 0.5, 0.75, 0.9)) -> pd.DataFrame:
        """Quantiles over the traced runs, for each cell and traced step."""
        return bands.band_table(self.tables, y, np.atleast_1d(np.asarray(quantiles, float)))

    def paths(self) -> pd.DataFrame:
        """The first few runs' positions, at each traced step."""
        return bands.path_table(self.tables)

    def plot(self, ax: Any = None, **figure: Any) -> Any:
        """Draw the scenario's first figure, or the one that these `[[figure]]` keys describe.

        Returns the Axes, or a list of them if there are several panels.
        """
        from saddlesim.present.figures.plotting import plot

        return plot(self.tables, ax, figure)

    def save_figures(self, folder: str | Path, format: str = "png") -> list[Path]:
        """Write the scenario's figures as png, pdf or svg, and return their paths."""
        from saddlesim.present.figures.saving import save_figures

        return save_figures(self.tables, Path(folder), format)

    def save(self, out: str | Path) -> None:
        """Write a results folder. It may hold an earlier part of the same results, but no others."""
        with Folder(out).claimed() as folder:
            if folder.has_results() and (saved := folder.read()).rows:
                with located(out):
                    check_compatible(saved, self.tables.cells)
                if not self.tables.complete.all():
                    raise InputError(f"this result is unfinished, and {out} holds runs; run again to finish it there")
            folder.begin(self.tables)
            folder.finish(self.tables, self.summary())

    def table(self) -> pd.DataFrame:
        """The main columns of the summary, as text."""
        return text_tables.summary_text(self.tables, self.summary())

    def to_markdown(self) -> str:
        """`table` in Markdown."""
        return export.markdown(self.table(), left=self.tables.keys[:3])

    def to_latex(self) -> str:
        """`table` in LaTeX, for the booktabs package."""
        return export.latex(self.table(), left=self.tables.keys[:3])

    def to_html(self) -> str:
        """One self-contained page: the figures, the claims, the summary, the scenario and the provenance."""
        from saddlesim.present.page.rendering import page

        return page(self.tables)

    def _repr_html_(self) -> str:
        from saddlesim.present.page.rendering import notebook_view

        return notebook_view(self.tables)

    def __repr__(self) -> str:
        lines = [
            self.tables.scenario["title"],
            self.table().to_string(index=False, max_rows=60),
            *text_tables.hints(self.tables),
        ]
        return "\n".join(filter(None, lines))
