"""One set of axes, with the cells that it shows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from saddlesim.analysis.curves import Answers, series
from saddlesim.analysis.samples import of_cells
from saddlesim.present.figures.style import GUIDE, Palette, caption, symbols, text
from saddlesim.scenario.queries import Figure
from saddlesim.storage.tables import Tables


@dataclass
class Panel:
    ax: Axes
    figure: Figure
    answers: Answers
    palette: Palette
    positions: np.ndarray
    all_positions: np.ndarray  # those of every panel in its row
    legend: dict[str, Line2D] = field(default_factory=dict)
    _guides: set[str] = field(default_factory=set)

    @property
    def tables(self) -> Tables:
        return self.answers.tables

    @property
    def shows_time(self) -> bool:
        return self.answers.y in ("steps", *self.tables.milestones)

    def each_cell(self) -> Iterator[tuple[str, int, dict[str, Any]]]:
        """The caption, the position and the line style of every cell."""
        parts = series(self.tables, self.positions)
        for (name, (position,)), style in zip(
            parts, self.palette.styles([(name, part[0]) for name, part in parts]), strict=True
        ):
            yield self.caption(name, position), position, {**style, "marker": ""}

    def caption(self, name: dict[str, Any], position: int) -> str:
        return caption(name or {"optimizer": self.tables.cells["optimizer"].iloc[position]})

    def explain(self, label: str, **style: Any) -> None:
        """Add a series to the legend."""
        self.legend[label] = Line2D([], [], **style)

    def explain_mark(self, label: str, **style: Any) -> None:
        """Add a kind of line or mark to the legend, after the series."""
        self.explain(label, **{"color": GUIDE, **style})
        self._guides.add(label)

    def draw_predicted(self, x: np.ndarray, y: np.ndarray, colour: Any) -> None:
        shown = np.isfinite(y) & ((y > 0) | (self.ax.get_yscale() != "log"))
        if shown.any():
            self.ax.plot(x, np.where(shown, y, np.nan), color=colour, linestyle="--", linewidth=0.9, zorder=1.9)
            mean = " mean" * ("predicted_steps" in str(self.figure.predicted))
            self.explain_mark(text(self.figure.predicted_label or f"predicted{mean}"), linestyle="--", linewidth=0.9)

    def is_mark(self, label: str) -> bool:
        return label in self._guides

    def say(self, words: str) -> None:
        box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85}
        self.ax.text(0.5, 0.6, words, transform=self.ax.transAxes, ha="center", va="center", color=GUIDE, bbox=box)

    def label_axes(self, x: str, y: str, statistic: bool = False) -> None:
        prefix = f"{self.figure.statistic} " * statistic
        self.ax.set_xlabel(text(self.figure.x_label) if self.figure.x_label else symbols(x))
        self.ax.set_ylabel(text(self.figure.y_label) if self.figure.y_label else prefix + symbols(y))

    def scale_axes(self, x: np.ndarray, y: np.ndarray) -> None:
        """Logarithmic where the values allow it, unless the figure says otherwise."""
        for values, chosen, set_scale in (
            (x, self.figure.x_scale, self.ax.set_xscale),
            (y, self.figure.y_scale, self.ax.set_yscale),
        ):
            finite = values[np.isfinite(values)]
            positive = finite[finite > 0]
            wanted = chosen or ("log" if len(positive) == len(finite) else "linear")
            set_scale(wanted if len(positive) else "linear")

    def draw_lines(self) -> None:
        """The figure's vertical lines."""
        for label, formula in self.figure.lines.items():
            places = of_cells(self.tables, str(formula))[self.positions]
            for place in np.unique(places[np.isfinite(places)]):
                self.ax.axvline(place, color=GUIDE, linestyle="--", linewidth=0.8)
                self.ax.annotate(
                    text(label),
                    (place, 1),
                    xycoords=("data", "axes fraction"),
                    xytext=(0, 2),
                    textcoords="offset points",
                    ha="center",
                    fontsize=8,
                    color=GUIDE,
                )
