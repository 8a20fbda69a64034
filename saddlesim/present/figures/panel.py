"""One set of axes, with the cells that it shows, the entries of its legend, and the numbers that were drawn."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from saddlesim.analysis.censored import Estimate
from saddlesim.analysis.curves import Answers, Curve
from saddlesim.analysis.grouping import series
from saddlesim.analysis.power_laws import Fit
from saddlesim.present.figures.labels import name_in_words, quantity, typeset
from saddlesim.present.figures.palette import Palette
from saddlesim.present.figures.scales import scale_for, set_swept_scale
from saddlesim.present.figures.style import GUIDE_COLOUR, LineOptions, paper, thin_line
from saddlesim.present.text_tables import WITH_LEAPS
from saddlesim.scenario.queries import FigureRequest
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

_MARKER_SPACING = 0.25  # along a curve of many points, as a share of the panel's diagonal


@dataclass
class LegendEntries:
    """What a panel's legend must explain: its series, and the kinds of line or mark that they share."""

    series: dict[str, Line2D] = field(default_factory=dict)  # by label
    marks: dict[str, Line2D] = field(default_factory=dict)
    fits: dict[str, Fit] = field(default_factory=dict)  # by the label of a series

    def add_series(self, label: str, **style: Unpack[LineOptions]) -> None:
        style.pop("markevery", None)
        self.series[label] = Line2D([], [], **style)

    def add_mark(self, label: str, **style: Unpack[LineOptions]) -> None:
        style.setdefault("color", GUIDE_COLOUR)
        self.marks[label] = Line2D([], [], **style)


@dataclass
class Panel:
    """What each kind of figure draws on. Its labels are as a user typed them, until `typeset` hands them on."""

    ax: Axes
    request: FigureRequest
    answers: Answers
    name: Mapping[str, object]  # the labels and sweep values that set it apart from the other panels
    positions: np.ndarray  # of the cells that it shows
    all_positions: np.ndarray  # of the cells in all panels of the same request
    legend: LegendEntries = field(default_factory=LegendEntries)
    title: str = ""
    x_label: str = ""
    y_label: str = ""  # of the quantity y, which a heatmap has on its colour bar and a comparison across
    numbers: list[pd.DataFrame] = field(default_factory=list)

    @property
    def tables(self) -> Tables:
        return self.answers.tables

    @property
    def shows_time(self) -> bool:
        """Whether y is a number of steps, which max_steps can cut short."""
        return self.answers.y in (columns.STEPS, *self.tables.milestones)

    @property
    def budgets(self) -> np.ndarray:
        """The max_steps of every cell in the result, by position."""
        return self.tables.cells[columns.MAX_STEPS].to_numpy(float)

    @property
    def x_symbol(self) -> str:
        """A short name for x: its label, unless that is longer than its formula."""
        return min(self.x_label, quantity(self.tables, self.request.x or ""), key=len)

    def label(self, name: Mapping[str, object], positions: np.ndarray) -> str:
        """The name of a series, without what has only one value in the panel. If nothing is left, its optimizer."""
        cells = self.tables.cells.iloc[self.positions]
        name = {key: value for key, value in name.items() if cells[key].nunique() > 1}
        name = name or {columns.OPTIMIZER: self.tables.cells[columns.OPTIMIZER].iloc[positions[0]]}
        return name_in_words(self.tables, name, positions)

    def each_cell(self) -> Iterator[tuple[str, int, LineOptions]]:
        """The label, the position and the style of every cell, for kinds that draw one line for each.

        Each line has a few markers, in places of its own, so that lines which coincide all show.
        """
        parts = series(self.tables, self.positions)
        styles = Palette(self.tables).styles([name for name, _ in parts], [cells[0] for _, cells in parts])
        for index, ((name, cells), style) in enumerate(zip(parts, styles, strict=True)):
            if len(parts) > 1:
                style["markevery"] = (_MARKER_SPACING * (index + 0.5) / len(parts), _MARKER_SPACING)
            else:
                style["marker"] = ""
            label, position = self.label(name, cells), cells[0]
            if self.tables.leapt[position] and not self.tables.leapt[self.positions].all() and columns.LEAP not in name:
                label = f"{label}, {WITH_LEAPS}"
            yield label, position, style

    def styled_curves(self) -> list[tuple[str, Curve, LineOptions]]:
        """The label, the curve and the style of every series, for kinds that draw one point for each x."""
        curves = self.answers.curves(self.positions)
        styles = Palette(self.tables).styles([curve.name for curve in curves], [curve.positions[0] for curve in curves])
        return [
            (self.label(curve.name, curve.positions), curve, style) for curve, style in zip(curves, styles, strict=True)
        ]

    def record(self, label: str, x: ArrayLike, y: ArrayLike | Estimate, **more: ArrayLike | None) -> None:
        """Keep the numbers of one series, for the figure's CSV file. An estimate is kept with its interval."""
        of_y = (
            dict(zip(columns.with_interval(columns.Y), y, strict=True)) if isinstance(y, Estimate) else {columns.Y: y}
        )
        others = {name: values for name, values in more.items() if values is not None}
        self.numbers.append(pd.DataFrame({columns.SERIES: label, columns.X: np.atleast_1d(x), **of_y, **others}))

    def draw_predicted(self, x: np.ndarray, y: np.ndarray, colour: ColorType) -> None:
        """Draw the values of the request's `predicted` formula as a dashed line."""
        shown = np.isfinite(y)
        if self.ax.get_yscale() == "log":
            shown &= y > 0
        if not shown.any():
            return
        dashed = LineOptions(linestyle="--", linewidth=thin_line())
        self.ax.plot(x, np.where(shown, y, np.nan), color=colour, zorder=1.9, **dashed)  # just under the series
        default = "predicted mean" if columns.predicted(columns.STEPS) in str(self.request.predicted) else "predicted"
        self.legend.add_mark(self.request.predicted_label or default, **dashed)

    def write_note(self, words: str, height: float = 0.6) -> None:
        """Write across the panel, to say why there is less to see than was asked for."""
        box = {"facecolor": paper(), "edgecolor": "none", "alpha": 0.85, "pad": 1}
        self.ax.text(
            0.5, height, words, transform=self.ax.transAxes, ha="center", va="center", color=GUIDE_COLOUR, bbox=box
        )

    def name_quantities(self, x: str, y: str, statistic: str = "") -> None:
        """Take these formulas for the labels of x and y, unless the request has labels of its own."""
        self.x_label = self.request.x_label or quantity(self.tables, x)
        self.y_label = self.request.y_label or f"{statistic} {quantity(self.tables, y)}".lstrip()

    def label_axes(self, x: str, y: str, statistic: str = "") -> None:
        """`name_quantities`, with x across and y up."""
        self.name_quantities(x, y, statistic)
        self.ax.set_xlabel(typeset(self.x_label))
        self.ax.set_ylabel(typeset(self.y_label))

    def scale_axes(self, x: np.ndarray, y: np.ndarray, *, y_is_swept: bool) -> None:
        """Choose the scales that suit these values, unless the request has scales of its own."""
        set_swept_scale(self.ax, self.ax.xaxis, x, self.request.x_scale)
        if y_is_swept:
            set_swept_scale(self.ax, self.ax.yaxis, y, self.request.y_scale)
        else:
            self.ax.set_yscale(scale_for(y, self.request.y_scale))
