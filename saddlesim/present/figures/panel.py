"""One set of axes, with the cells that it shows and the entries of its legend."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from saddlesim.analysis.curves import Answers, Curve
from saddlesim.analysis.grouping import series
from saddlesim.present.figures.labels import axis_label, caption, escaped
from saddlesim.present.figures.palette import Palette
from saddlesim.present.figures.style import GUIDE_COLOUR, LineOptions
from saddlesim.present.text_tables import WITH_LEAPS
from saddlesim.scenario.queries import FigureRequest
from saddlesim.scenario.section import Scale
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables


def scale_for(values: np.ndarray, chosen: Scale | None) -> Scale:
    """The scale that the user chose, or else a logarithmic one if every finite value is positive."""
    finite = values[np.isfinite(values)]
    if not (finite > 0).any():
        return "linear"  # a logarithmic axis would be empty
    if chosen:
        return chosen
    return "log" if (finite > 0).all() else "linear"


@dataclass
class LegendEntries:
    """What a panel's legend must explain: its series, and the kinds of line or mark that they share."""

    handles: dict[str, Line2D] = field(default_factory=dict)  # by label
    marks: set[str] = field(default_factory=set)  # the labels that are not those of series

    @property
    def series(self) -> set[str]:
        return set(self.handles) - self.marks

    def add_series(self, label: str, **style: Unpack[LineOptions]) -> None:
        self.handles[label] = Line2D([], [], **style)

    def add_mark(self, label: str, **style: Unpack[LineOptions]) -> None:
        style.setdefault("color", GUIDE_COLOUR)
        self.handles[label] = Line2D([], [], **style)
        self.marks.add(label)


@dataclass
class Panel:
    """What each kind of figure draws on."""

    ax: Axes
    request: FigureRequest
    answers: Answers
    positions: np.ndarray  # of the cells that it shows
    all_positions: np.ndarray  # of the cells in all panels of the same request
    legend: LegendEntries = field(default_factory=LegendEntries)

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

    def label(self, name: Mapping[str, object], position: int) -> str:
        """A series that is alone in its panel has no name, and is labelled with its optimizer."""
        return caption(name or {columns.OPTIMIZER: self.tables.cells[columns.OPTIMIZER].iloc[position]})

    def each_cell(self) -> Iterator[tuple[str, int, LineOptions]]:
        """The label, the position and the style of every cell, for kinds that draw one line for each."""
        parts = series(self.tables, self.positions)
        names = [name for name, _ in parts]
        positions = [cells[0] for _, cells in parts]
        styles = Palette(self.tables).styles(names, positions)
        for name, position, style in zip(names, positions, styles, strict=True):
            style["marker"] = ""
            label = self.label(name, position)
            if self.tables.leapt[position] and not self.tables.leapt[self.positions].all() and columns.LEAP not in name:
                label = f"{label}, {WITH_LEAPS}"
            yield label, position, style

    def styled_curves(self) -> list[tuple[str, Curve, LineOptions]]:
        """The label, the curve and the style of every series, for kinds that draw one point for each x."""
        curves = self.answers.curves(self.positions)
        styles = Palette(self.tables).styles([curve.name for curve in curves], [curve.positions[0] for curve in curves])
        return [
            (self.label(curve.name, curve.positions[0]), curve, style)
            for curve, style in zip(curves, styles, strict=True)
        ]

    def draw_predicted(self, x: np.ndarray, y: np.ndarray, colour: ColorType) -> None:
        """Draw the values of the request's `predicted` formula as a dashed line."""
        shown = np.isfinite(y)
        if self.ax.get_yscale() == "log":
            shown &= y > 0
        if not shown.any():
            return
        dashed = LineOptions(linestyle="--", linewidth=0.9)
        self.ax.plot(x, np.where(shown, y, np.nan), color=colour, zorder=1.9, **dashed)  # just under the series
        default = "predicted mean" if columns.predicted(columns.STEPS) in str(self.request.predicted) else "predicted"
        self.legend.add_mark(escaped(self.request.predicted_label or default), **dashed)

    def write_note(self, words: str) -> None:
        """Write across the middle of the panel, to say why there is little or nothing to see."""
        box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85}
        self.ax.text(
            0.5, 0.6, words, transform=self.ax.transAxes, ha="center", va="center", color=GUIDE_COLOUR, bbox=box
        )

    def label_axes(self, x: str, y: str, statistic: str | None = None) -> None:
        """Label the axes with these formulas, unless the request has labels of its own."""
        self.ax.set_xlabel(axis_label(self.request.x_label, x))
        self.ax.set_ylabel(axis_label(self.request.y_label, y, statistic))

    def scale_axes(self, x: np.ndarray, y: np.ndarray) -> None:
        """Choose the scales that suit these values, unless the request has scales of its own."""
        self.ax.set_xscale(scale_for(x, self.request.x_scale))
        self.ax.set_yscale(scale_for(y, self.request.y_scale))
